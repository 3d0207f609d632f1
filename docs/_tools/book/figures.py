"""Save the figures that a page's code has left open, as a picture or a slider."""

import html
import io
from pathlib import Path, PurePosixPath
from typing import Self

import matplotlib.pyplot as plt

from book.markup import block, plain
from mlbasics.plots.style import COLOURS


class Figures:
    """The figures of one page, drawn in the book's style."""

    def __init__(self, page: str) -> None:
        self.page = PurePosixPath(page)
        self.images: dict[str, bytes] = {}
        self.count = 0

    def __enter__(self) -> Self:
        plt.switch_backend("svg")
        plt.style.use(["default", Path(__file__).with_name("book.mplstyle")])
        plt.rc("axes", prop_cycle=plt.cycler(color=COLOURS))
        plt.rc("figure", max_open_warning=0)
        return self

    def __exit__(self, *error: object) -> None:
        plt.close("all")

    def place(self, kind: str, alt: str, caption: str, start: str | None) -> str:
        """Return the Markdown of a figure, or of a slider over all open figures."""
        labels = plt.get_figlabels()
        if not alt or not caption:
            raise ValueError(f"A {kind} needs alt text after '|', and a caption.")
        if kind == "figure" and len(labels) != 1:
            raise ValueError(f"A figure needs one open figure, not {len(labels)}.")
        if kind == "slider" and (len(labels) < 2 or not all(labels)):
            raise ValueError("A slider needs several figures, each named by num='…'.")
        self.count += 1
        frames = [self._save(number, alt) for number in plt.get_fignums()]
        parts = [block("html | div.frames", "".join(frames))]
        if kind == "slider":
            parts.append(_control(labels, int(start or 0)))
        caption = f"**Figure {self.count}.** {caption}"
        parts.append(block("html | figcaption", caption))
        return block(f"html | figure#figure-{self.count}.book-{kind}", *parts)

    def check_all_placed(self) -> None:
        """Refuse a figure that was drawn but never shown."""
        if plt.get_fignums():
            raise ValueError("A figure is drawn, but no figure block places it.")

    def _save(self, number: int, alt: str) -> str:
        figure, image = plt.figure(number), io.BytesIO()
        figure.savefig(image, format="svg", metadata={"Date": None})
        plt.close(figure)
        path = self.page.with_name(f"{self.page.stem}-{len(self.images) + 1}.svg")
        self.images[str(path)] = image.getvalue()
        width, height = (round(110 * inches) for inches in figure.get_size_inches())
        alt = plain(f"{alt} {figure.get_label()}".strip())
        wide = " .wide" if figure.get_figwidth() > 7 else ""
        return f"![{alt}]({path.name}){{ width={width} height={height}{wide} }}"


def _control(labels: list[str], start: int) -> str:
    if start >= len(labels):
        raise ValueError(f"start={start} is beyond the slider's {len(labels)} frames.")
    names = "".join(f"<span>{plain(html.escape(label))}</span>" for label in labels)
    slider = f'<input type="range" max="{len(labels) - 1}" value="{start}">'
    return block("html | label.control", f"{slider}{names}")
