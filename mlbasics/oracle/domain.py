"""Learn from a teacher's drawn cases what a smaller case may look like."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from mlbasics.oracle.parameters import Parameter
from mlbasics.oracle.task import Arguments, matches
from mlbasics.oracle.variants import Function


def infer_parameters(drawn: list[Arguments]) -> dict[str, Parameter]:
    """Name the axes. Those that always have one length are cut together."""
    lengths: dict[tuple[int, ...], str] = {}
    parameters = {}
    for name in drawn[0]:
        shapes = [np.shape(arguments[name]) for arguments in drawn]
        if len(set(map(len, shapes))) > 1:
            raise ValueError(f"{name} must have the same number of axes in every case")
        own = zip(*shapes, strict=True)
        axes = tuple(lengths.setdefault(n, f"axis {len(lengths)}") for n in own)
        parameters[name] = Parameter(axes, "")
    for name, parameter in parameters.items():
        arrays = [np.array(arguments[name]) for arguments in drawn]
        if parameter.axes and all(a.dtype.kind == "i" and a.size for a in arrays):
            ends = np.array([a.max() + 1 for a in arrays])
            for length, axis in lengths.items():
                reach = np.all(ends <= length) and np.mean(ends == length) > 0.4
                # Indices that lie along their own axis are a permutation, or labels.
                if reach and len(set(length)) > 1 and parameter.axes != (axis,):
                    parameters[name] = parameter._replace(points_to=axis)
    return parameters


def infer_typical(
    drawn: list[Arguments], solve: Function
) -> Callable[[Arguments], bool]:
    """Return a test for all that the drawn cases have in common.

    So a width stays positive, k stays below ℓ, both classes stay, and no tie appears.
    """
    inexact = [name for name in drawn[0] if not all(_whole(a[name]) for a in drawn)]
    common = set.intersection(*(set(_traits(arguments)) for arguments in drawn))

    def steady(arguments: Arguments) -> bool:
        """Tell whether a slight nudge leaves the answer as it is."""
        rng, answer = np.random.default_rng(0), solve(*arguments.values())
        noise = {
            name: rng.normal(0, 1e-10, np.shape(arguments[name])) for name in inexact
        }
        for sign in (1, -1):
            nudged = {n: (arguments[n] + sign * noise[n]).tolist() for n in inexact}
            if not matches(solve(*(arguments | nudged).values()), answer, 1e-6):
                return False
        return True

    def tolerant(arguments: Arguments) -> bool:
        try:
            return steady(arguments)
        except ValueError:
            return False

    untied = all(map(tolerant, drawn[:12]))
    return lambda a: common <= set(_traits(a)) and (not untied or tolerant(a))


def _whole(value: Any) -> bool:
    array = np.asarray(value)
    return array.dtype.kind != "f" or bool(np.all(array == array.round()))


def _traits(arguments: Arguments) -> Iterator[tuple[Any, ...]]:
    """Yield the facts about a case that a formula may rest on."""
    arrays = {name: np.asarray(value) for name, value in arguments.items()}
    arrays = {
        name: a for name, a in arrays.items() if a.dtype.kind in "biuf" and a.size
    }
    sizes = {(n, i): size for n, a in arrays.items() for i, size in enumerate(a.shape)}
    sizes |= {(n, -1): a.item() for n, a in arrays.items() if not a.ndim}
    yield from (
        ("<", i, j)
        for i in sizes
        for j in sizes
        if sizes[i] < sizes[j] and -1 in (i[1], j[1])
    )
    yield from (
        ("≤", i, j)
        for i in sizes
        for j in sizes
        if sizes[i] <= sizes[j] and -1 in (i[1], j[1])
    )
    for name, a in arrays.items():
        values = np.unique(a)
        facts = {
            "positive": a.min() > 0,
            "not negative": a.min() >= 0,
            "above 1": a.min() > 1,
            "below 1": a.max() < 1,
            "varied": len(values) > 1,
            "no gaps": np.array_equal(values, range(len(values))),
            "a permutation": np.array_equal(values, range(a.size)),
            "sorted": a.ndim == 1 and np.all(a[1:] >= a[:-1]),
            "shares": a.ndim and np.allclose(a.sum(axis=-1), 1),
            "several rows": a.ndim and len(a) > 1,
            "distinct rows": a.ndim and len(np.unique(a, axis=0)) == len(a),
            "no constant column": a.ndim == 2 and np.all(a.min(0) < a.max(0)),
        }
        yield name, "columns", a.shape[1] if a.ndim == 2 else None
        yield from ((name, fact) for fact, holds in facts.items() if holds)
