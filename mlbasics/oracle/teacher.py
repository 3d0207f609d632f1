"""Make a task of a teacher's reference function, and catch the slips in it."""

import functools
import inspect
import numbers
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from random import Random
from typing import Any

import numpy as np

from mlbasics.oracle.answers import read_answer, show
from mlbasics.oracle.coverage import shares
from mlbasics.oracle.domain import infer_parameters, infer_typical
from mlbasics.oracle.task import (
    Arguments,
    Case,
    Convention,
    Task,
    Values,
    matches,
    wants,
)
from mlbasics.oracle.trial import read_trial
from mlbasics.oracle.variants import Function, Variant, sources, vary
from mlbasics.oracle.worker import describe

LARGEST = 20
"""The size of the last case."""
ATTEMPTS = 500
MOST_PARTS = 12
TOLERANCE = 1e-6

_signature = functools.lru_cache(inspect.signature)


def task(
    draw: Callable[[np.random.Generator, int], Any],
    *,
    points: float = 1,
    parts: str | Iterable[str] = (),
    mistakes: Mapping[str, Variant] | None = None,
    conventions: Mapping[str, Variant] | None = None,
    examples: Iterable[Any] = (),
    valid: Callable[..., bool] | None = None,
    accepts: Callable[..., bool] | None = None,
    tolerance: float = 0,
    cases: int = 60,
    starter: str = "raise NotImplementedError",
) -> Callable[[Function], Task]:
    """Make a task of the function below. Its docstring is the statement.

    Args:
        draw: `draw(rng, size)` returns the arguments of one case, as a tuple or a
            dict. `rng` is a NumPy generator, and `size` grows from 1 to 20.
        points: What the task is worth.
        parts: The argument, or arguments, each of whose values earns an equal share.
        mistakes: Known mistakes by name: a wrong function, or `{"old": "new"}` words
            to replace in the reference and its helpers.
        conventions: Other ways that pass, given in the same forms.
        examples: Cases that every check and the hand-out include, each as `draw` would
            return it. List the rare ones here, such as a denominator of 0.
        valid: Tells which drawn cases to keep. It takes the arguments that it names.
        accepts: Judges an answer where several are right. It takes what it names of
            `answer`, `expected` and the arguments. A hand-out includes its source.
        tolerance: How far a number may be from the expected one, if more than 10⁻⁶.
        cases: How many cases to draw.
        starter: The body of the function that students get.
    """
    try:
        inspect.signature(draw).bind("rng", "size")
    except TypeError:
        raise ValueError(
            "Write @task(draw), where draw(rng, size) draws a case."
        ) from None

    def make(reference: Function) -> Task:
        try:
            check_points(points)
            if not inspect.isfunction(reference) or not inspect.getdoc(reference):
                raise ValueError(
                    "it must be a function whose docstring is the statement"
                )
            if not (isinstance(cases, int) and cases >= 10 and 0 <= tolerance < 1):
                raise ValueError("cases must be 10 or more, and tolerance from 0 to 1")
            for rule, more in [(valid, []), (accepts, ["answer", "expected"])]:
                _known(wants(rule) if rule else [], [*more, *wants(reference)])
            names = [parts] if isinstance(parts, str) else list(parts)
            _known(names, wants(reference))
            drawing = Drawing(draw, reference, valid, cases)
            drawn = [drawing(Random(number), number) for number in range(cases)]
            if repr(drawing(Random(0), 0)) != repr(drawn[0]):
                raise ValueError("draw must take all its chances from rng")
            fixed = [drawing.named(given, "an example must be") for given in examples]
            drawn += fixed
            solve = _on_lists(reference, "the reference")
            made = _assemble(solve, drawing, drawn, names)
            made = replace(
                made,
                points=points,
                examples=[([*a.values()], solve(*a.values())) for a in fixed],
                starter=inspect.cleandoc(starter),
                accepts=Rule(accepts, tolerance),
                mistakes=_variants(reference, mistakes or {}),
                conventions={
                    name: Convention(name, variant, "own")
                    for name, variant in _variants(reference, conventions or {}).items()
                },
            )
            _try_out(made, [made.case([*arguments.values()]) for arguments in drawn])
        except ValueError as error:
            name = getattr(reference, "__name__", reference)
            raise ValueError(f"task {name}: {error}.") from None
        return made

    return make


def check_points(points: Any) -> None:
    """Refuse points that are no number from 0 up."""
    if not (isinstance(points, numbers.Real) and 0 <= float(points) < np.inf):
        raise ValueError(f"points must be a number from 0 up, not {points!r}")


def _known(names: Iterable[str], known: list[str]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"{name!r} is none of {', '.join(known)}")


def _call(what: str, function: Function, /, *values: Any, **named: Any) -> Any:
    """Call a teacher's function; any error becomes a `ValueError` that points to it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return function(*values, **named)
    except Exception as error:
        raise ValueError(f"{what} {describe(error)}") from None


def _arrays(named: Mapping[str, Any], names: Iterable[str]) -> Arguments:
    def array(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(array, value))
        return np.array(value)[()] if isinstance(value, list | np.ndarray) else value

    return {name: array(named[name]) for name in names}


def _listed(value: Any, what: str, kinds: str) -> Any:
    """Turn an array into nested lists, which any process and any language can read."""
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{what} has rows of different lengths") from None
    if array.dtype.kind not in kinds and not (value is None and "U" in kinds):
        allowed = "a number, text or an array" if "U" in kinds else "numbers"
        raise ValueError(f"{what} must be {allowed}, not {value!r:.60}")
    return array.tolist()


def _on_lists(function: Function, what: str) -> Function:
    """Wrap a function on arrays, so that it takes and returns lists."""

    @functools.wraps(function)
    def solve(*values: Any) -> Any:
        named = dict(zip(wants(function), values, strict=True))
        result = _call(what, function, **_arrays(named, named))
        several = isinstance(result, tuple)
        results = [
            _listed(r, f"the result of {what}", "biuf")
            for r in (result if several else [result])
        ]
        if not all(np.isfinite(r).all() for r in results):
            raise ValueError(
                f"{what} returns NaN or infinity for {_brief(named)}; draw no such "
                "case, or drop it with valid="
            )
        return tuple(results) if several else results[0]

    return solve


def _brief(arguments: Arguments) -> str:
    return ", ".join(f"{name} = {show(value):.80}" for name, value in arguments.items())


@dataclass(frozen=True)
class Drawing:
    """Draws the valid cases of a teacher's task, with the parts in turn."""

    draw: Function
    reference: Function
    valid: Function | None
    count: int

    def __call__(self, rng: Random, number: int, **part: Any) -> Arguments:
        generator = np.random.default_rng(rng.getrandbits(64))
        size, kept = 1 + number * LARGEST // self.count, None
        for attempt in range(ATTEMPTS):
            # The smallest sizes may have no valid case.
            given = _call(
                "draw(rng, size)", self.draw, generator, size + attempt // 100
            )
            arguments = self.named(given, "draw must return")
            if self.keeps(arguments):
                kept = arguments
                if all(arguments[name] == value for name, value in part.items()):
                    break
        if kept is None:
            raise ValueError(f"valid refuses all of {ATTEMPTS} cases of size {size}")
        return kept

    def keeps(self, arguments: Arguments) -> bool:
        """Apply the teacher's rule for valid cases, if there is one."""
        rule = self.valid
        return not rule or bool(_call("valid", rule, **_arrays(arguments, wants(rule))))

    def named(self, given: Any, demand: str) -> Arguments:
        """Name the arguments of one case, and turn them into lists."""
        signature = _signature(self.reference)
        try:
            if isinstance(given, Mapping):
                bound = signature.bind(**given)
            else:
                bound = signature.bind(
                    *(given if isinstance(given, tuple) else [given])
                )
        except TypeError as error:
            raise ValueError(
                f"{demand} a tuple or a dict of {signature}: {error}"
            ) from None
        bound.apply_defaults()
        return {
            n: _listed(v, f"the argument {n}", "biufU")
            for n, v in bound.arguments.items()
        }


@dataclass(frozen=True)
class Rule:
    """Judges an answer by a teacher's `accepts`, or else by comparing numbers."""

    accepts: Function | None
    tolerance: float

    def __call__(
        self, answer: Any, expected: Any, tolerance: float, arguments: Arguments
    ) -> bool:
        if not self.accepts:
            return matches(answer, expected, max(tolerance, self.tolerance))
        known = arguments | {"answer": answer, "expected": expected}
        try:
            return bool(
                _call("accepts", self.accepts, **_arrays(known, wants(self.accepts)))
            )
        except ValueError:  # an absurd answer may be no index, say
            if matches(answer, expected, 0):
                raise
            return False


def _assemble(
    solve: Function, drawing: Drawing, drawn: list[Arguments], parts: list[str]
) -> Task:
    parameters = infer_parameters(drawn)
    for name in parts:
        values = (
            [] if parameters[name].axes else sorted({a[name] for a in drawn}, key=str)
        )
        if not 0 < len(values) <= MOST_PARTS:
            raise ValueError(
                f"{name} cannot give the parts: it must be a name or a number that "
                f"takes at most {MOST_PARTS} values"
            )
        parameters[name] = parameters[name]._replace(options=dict.fromkeys(values, ""))
    kinds = sorted({tuple(a[name] for name in parts) for a in drawn}, key=str)

    def draw(rng: Random, number: int) -> Values:
        part = dict(zip(parts, kinds[number % len(kinds)], strict=True))
        return [*drawing(rng, number, **part).values()]

    typical = functools.cache(lambda: infer_typical(drawn, solve))  # only if needed
    summary, _, notes = (inspect.getdoc(solve) or "").partition("\n")
    return Task(
        solve,
        draw,
        summary=summary,
        notes=notes,
        parameters=parameters,
        count=drawing.count,
        valid=drawing.keeps,
        typical=lambda arguments: typical()(arguments),
    )


def _variants(reference: Function, given: Mapping[str, Variant]) -> dict[str, Function]:
    if not isinstance(given, Mapping):
        raise ValueError("mistakes and conventions must be a dict of names")
    variants = {}
    for name, variant in given.items():
        if isinstance(variant, Mapping):
            source = "".join(sources(reference).values())
            for old in variant:
                if old not in source:
                    raise ValueError(
                        f"{name!r} replaces {old!r}, which is not in the reference"
                    )
            function = _call(repr(name), vary, reference, variant)
        elif callable(variant):
            function = functools.wraps(reference)(
                lambda f=variant, /, **named: f(*named.values())
            )
        else:
            raise ValueError(f'{name!r} must be a function, or {{"old": "new"}}')
        variants[name] = _on_lists(function, repr(name))
    return variants


def _try_out(made: Task, cases: list[Case]) -> None:
    """See that the reference passes, and that zeros and each known mistake do not."""

    def passes(case: Case, function: Function) -> bool:
        value = function(*case.arguments.values())
        return not read_trial(made, case, [{"value": value}], TOLERANCE).fault

    for case in cases[:: len(cases) // 10]:
        again = read_answer(made.loop(*case.arguments.values()), case.expected)
        if not matches(again, case.expected, TOLERANCE):
            raise ValueError(
                "the reference gives two answers to one case; make whatever it "
                "draws an argument"
            )
        if made.objection(case, [again], TOLERANCE):
            raise ValueError(
                f"accepts refuses the expected answer for {_brief(case.arguments)}"
            )

    def zeros(expected: Any) -> Any:
        return (
            [*map(zeros, expected)]
            if isinstance(expected, tuple)
            else np.zeros(np.shape(expected))
        )

    idle = [
        read_trial(made, c, [{"value": zeros(c.expected)}], TOLERANCE) for c in cases
    ]
    if any(shares(made, idle, TOLERANCE).values()):
        raise ValueError("returning 0 would earn points; draw cases with other answers")
    for name, mistake in made.mistakes.items():
        errors = []
        for case in cases:
            try:
                if not passes(case, made.reference(mistake)):
                    break
            except ValueError as error:
                errors.append(str(error))
        else:
            unseen = f"no case shows the mistake {name!r}; draw some that do"
            raise ValueError(errors[0] if len(errors) == len(cases) else unseen)
