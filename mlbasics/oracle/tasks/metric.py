"""What the metric tasks share: mistakes in the distance, and numerical traps for it."""

from collections.abc import Iterator
from random import Random

from mlbasics.oracle.samples import scaled
from mlbasics.oracle.task import Arguments, Case, Task

CANCELS = "far from the origin, x² − 2xu + u² cancels; subtract the points first"
OVERFLOWS = "the squares overflow; divide the differences by the largest first"
UNDERFLOWS = "the squares underflow; divide the differences by the largest first"
FAR = 2.0**40


def _distance(formula: str) -> dict[str, str]:
    """Replace the distance by `formula`, a function of the differences d."""
    d = "[a - b for a, b in zip(x, u)]"
    return {"dist(": f"(lambda x, u: (lambda d: {formula})({d}))("}


DISTANCE_MISTAKES = {
    "the distance is Manhattan, not Euclidean": _distance("sum(map(abs, d))"),
    "the distance is the largest difference": _distance("max(map(abs, d))"),
    "the differences are added up before they are squared": _distance("abs(sum(d))"),
}
NO_ROOT = {"the distance lacks its square root": _distance("sum(v * v for v in d)")}


class MetricTask(Task):
    """A task on distances. Its second level is the same sample, moved or stretched."""

    def traps(self, rng: Random) -> Iterator[Case]:
        for number in range(12):
            arguments = self.draw_case(rng, number).arguments
            for trap, moved in [
                (CANCELS, _moved(arguments, 1, FAR)),
                (CANCELS, self._beside_a_far_copy(arguments)),
                # Powers of two keep every tie as it was.
                (OVERFLOWS, _moved(arguments, 2.0**664)),
                (UNDERFLOWS, _moved(arguments, 2.0**-664)),
            ]:
                if self.is_valid(moved):
                    yield self.case(list(moved.values()), trap)

    def _beside_a_far_copy(self, arguments: Arguments) -> Arguments:
        """Double the sample, so that no shift brings all of it near the origin."""
        doubled = dict(arguments)
        for name, parameter in self.parameters.items():
            if name in {"X", "U"}:
                doubled[name] = doubled[name] + scaled(doubled[name], 1, FAR)
            elif parameter.axes == ("ℓ",):
                doubled[name] = doubled[name] * 2
        return doubled


def _moved(arguments: Arguments, factor: float, offset: float = 0) -> Arguments:
    moved = dict(arguments)
    for name in moved.keys() & {"X", "U"}:
        moved[name] = scaled(moved[name], factor, offset)
    if "h" in moved:
        h = moved["h"]
        moved["h"] = scaled([h], factor)[0] if isinstance(h, list) else factor * h
    return moved
