"""One progress bar for the whole study, on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

from tqdm import tqdm

DELAY = 1
"""The seconds of work after which the bar appears."""

Tick: TypeAlias = Callable[[], object]
"""Called after each step of some long work."""


def silent() -> None:
    """Show no progress."""


class Progress:
    """A bar of 100 points, which each stage advances by its share."""

    def __init__(self, bar: "tqdm[Any]") -> None:
        self.bar = bar
        self.reached = 0.0

    def stage(self, name: str, points: float, steps: int) -> Tick:
        """Begin a stage of at most `steps` steps, which share its `points`."""
        self.bar.set_description_str(name, refresh=False)
        # The stage before may have ended early; catch up with its end.
        self.bar.update(min(self.reached, 100) - self.bar.n)
        self.reached += points
        end = min(self.reached, 100)
        return lambda: self.bar.update(min(points / steps, end - self.bar.n))


@contextmanager
def progress_bar(shown: bool) -> Iterator[Progress]:
    """Open a bar that appears only if the work takes a while."""
    with tqdm(
        total=100,
        disable=not shown,
        delay=DELAY,
        mininterval=0.25,
        miniters=0,
        leave=False,
        bar_format="{percentage:3.0f}%|{bar:30}| {elapsed} {desc}",
    ) as bar:
        yield Progress(bar)
