"""What a task is: a reference, the cases to try, and the rule that judges an answer."""

import functools
import inspect
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from random import Random
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np

from mlbasics.oracle.answers import Answer, show
from mlbasics.oracle.parameters import CLASSES, SIGNS, USUAL, Parameter
from mlbasics.oracle.variants import Function, Variant, vary

Arguments: TypeAlias = dict[str, Any]
"""The arguments of one call, in order, as numbers, text and nested lists."""
Values: TypeAlias = Sequence[Any]
"""The same without their names."""

BOOK = "book"
"""The name of the convention that a task's own statement follows."""


@dataclass(frozen=True, eq=False)
class Case:
    """One input with a right answer.

    Attributes:
        trap: The numerical trap in it, if any.
        ordinary: Whether its numbers are off the grid on which arithmetic is exact.
    """

    arguments: Arguments
    expected: Any
    trap: str = ""
    ordinary: bool = False


class Objection(NamedTuple):
    """Why an answer is wrong."""

    expected: str
    returned: str
    mistake: str = ""


class Convention(NamedTuple):
    """Another textbook's way, which is no mistake.

    Attributes:
        meaning: How it differs from the statement.
        variant: How it differs from the reference.
        group: Conventions of one group exclude each other; the others combine.
        credit: Its share of the points, if it leaves out some of the work.
        part: The one part of the task that it changes, if it changes just one.
    """

    meaning: str
    variant: Variant
    group: str = ""
    credit: float = 1.0
    part: str = ""


def matches(answer: Any, expected: Any, tolerance: float) -> bool:
    """Compare within `tolerance`: relative for large numbers, absolute for small."""
    sides = (v if isinstance(v, tuple) else (v,) for v in (answer, expected))
    return all(
        np.all(np.abs(np.subtract(returned, due)) <= tolerance * (1 + np.abs(due)))
        for returned, due in zip(*sides, strict=True)
    )


@functools.lru_cache(maxsize=512)
def wants(rule: Function) -> list[str]:
    """Return the names of a function's parameters."""
    return list(inspect.signature(rule).parameters)


@dataclass(frozen=True, eq=False)
class Task:
    """A function that a candidate may define.

    The rules `valid` and `accepts` take what they name: any of the task's arguments,
    all of them as `arguments`, or the `task` itself; `accepts` also the `answer`, the
    `expected` one, the `tolerance` and the case's `trap`.

    Attributes:
        loop: The reference, on lists. It gives the task its name.
        draw: Draws arguments. Its second argument runs up from 0, and sets the size.
        notes: What the statement adds to the formula, or to a teacher's first line.
        equations: The equations that the loop form writes out.
        uses: Further equations that the task exercises, such as the kernels'.
        page: The page of the book, such as `metric/loo`.
        parameters: The arguments, but for those that have their usual meaning.
        freedom: What the formula leaves open, and the task therefore accepts.
        count: How many cases to draw.
        examples: Arguments with their answers, worked by hand.
        ordinary: Moves drawn arguments off the grid, for some further cases.
        traps: Yields the cases of the second level, where naive arithmetic breaks.
        valid: Tells whether the formula has one answer here, up to its `freedom`.
        typical: Tells if a shrunk case is like the drawn ones; None bars shrinking.
        accepts: Judges an answer that has the right shape and is finite.
        resembles: Tells whether two answers are the same, for naming a mistake.
        mistakes: Known mistakes by name.
        ties: Other ways to settle ties, with which a mistake may come.
        conventions: Other textbooks' ways by name.
        follows: The conventions that apply in place of the statement's own.
        strict: Whether it refuses any other convention.
        limits: The number of `classes` or `features` to which it is narrowed.
        starter: The body of the empty function in a hand-out.
    """

    loop: Function
    draw: Callable[[Random, int], Values]
    _: KW_ONLY
    summary: str
    formula: str = ""
    notes: str = ""
    equations: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    page: str = ""
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    returns: str = ""
    freedom: str = ""
    count: int = 48
    examples: Sequence[tuple[Values, Any]] = ()
    ordinary: Callable[[Random, Arguments], Arguments] | None = None
    traps: Callable[["Task", Random], Iterable[Case]] = lambda task, rng: ()
    valid: Callable[..., bool] = lambda: True
    typical: Callable[[Arguments], bool] | None = lambda arguments: True
    accepts: Callable[..., bool] = matches
    resembles: Callable[[Answer, Answer, float], bool] = matches
    mistakes: Mapping[str, Variant] = field(default_factory=dict)
    ties: Sequence[Variant] = ()
    conventions: Mapping[str, Convention] = field(default_factory=dict)
    follows: tuple[str, ...] = ()
    strict: bool = False
    limits: Mapping[str, int] = field(default_factory=dict)
    points: float = 1.0
    starter: str = "raise NotImplementedError"

    def __post_init__(self) -> None:
        own = inspect.signature(self.loop).parameters.values()
        named = {p.name: USUAL.get(p.name) for p in own if p.default is p.empty}
        known = named | dict(self.parameters)
        object.__setattr__(self, "parameters", {n: p for n, p in known.items() if p})

    def __call__(self, *values: Any, **named: Any) -> Any:
        """Call a teacher's reference, so that one task can build on another."""
        return inspect.unwrap(self.loop)(*values, **named)

    def __repr__(self) -> str:
        return f"<task {self.signature}>"

    @property
    def name(self) -> str:
        return self.loop.__name__

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"

    @property
    def checks(self) -> tuple[str, ...]:
        return self.equations + self.uses

    @property
    def chapter(self) -> str:
        return self.page.partition("/")[0]

    @property
    def place(self) -> str:
        """Where the book has the formula, if it has."""
        numbers = self.equations or self.uses
        plural = "s" * (len(numbers) > 1)
        return self.page and f"equation{plural} {', '.join(numbers)}, page {self.page}"

    @property
    def statement(self) -> str:
        """All that a student must know, as plain text."""
        if not self.page:  # a teacher's own words
            also = ", ".join(self.conventions)
            text = f"{self.summary}\n{self.notes}".strip()
            return text + f"\n\nAlso right: {also}." * bool(also)
        ways = [f"{self.conventions[name].meaning}." for name in self.follows]
        others = [
            f'  "{name}": {way.meaning}'
            + f" ({way.credit:.0%} of the points)" * (way.credit < 1)
            for name, way in self.conventions.items()
        ]
        closing = {
            "Unlike the above, here": " ".join(ways),
            "Only for": ", ".join(f"{n} {what}" for what, n in self.limits.items()),
            "Also right": self.freedom,
        }
        others = ["Other conventions that pass:", *others] if others else []
        paragraphs = [
            [self.summary],
            [
                *filter(None, [self.formula, self.notes]),
                f"In the book: {self.place}.",
            ],
            [line for n, p in self.parameters.items() for line in p.describe(n)],
            [f"Returns {self.returns}."]
            + [f"{key}: {text.rstrip('.')}." for key, text in closing.items() if text]
            + others * (not self.strict),
        ]
        return "\n\n".join(
            "\n".join(textwrap.fill(line, 84, subsequent_indent="    ") for line in p)
            for p in paragraphs
        )

    @property
    def stub(self) -> str:
        """The function to fill in, with the statement as its docstring."""
        text = self.statement.replace('"""', "'''")
        raw = "r" * ("\\" in text)
        body = f'{raw}"""{text}\n"""\n{self.starter}\n'
        return f"def {self.signature}:\n" + textwrap.indent(body, "    ")

    @property
    def parts(self) -> dict[str, list[Any]]:
        """The arguments that divide the task, each with its values."""
        return {n: list(p.options) for n, p in self.parameters.items() if p.options}

    def sizes(self, arguments: Arguments) -> dict[str, int]:
        """Count the classes and the features, where the task has them."""
        sizes = {}
        if self.parameters.get("y") == CLASSES:
            sizes["classes"] = len(set(arguments["y"]))
        if self.parameters.get("X") == USUAL["X"]:
            sizes["features"] = len(arguments["X"][0])
        return sizes

    def narrow(self, convention: Any = (), **only: Any) -> Self:
        """Keep some values of an argument, a number of classes or of features.

        A `convention`, or several, then become the only way that passes.
        """
        parameters, limits = dict(self.parameters), dict(self.limits)
        sizes = self.sizes({"X": [[]], "y": []})
        for name, wanted in only.items():
            self._offers(name, [*self.parts, *sizes], "to narrow")
            if name in sizes:
                limits[name] = wanted
                continue
            values = wanted if isinstance(wanted, list | tuple | set) else [wanted]
            for value in values or [None]:
                self._offers(value, self.parts[name], f"for {name}")
            kept = {v: t for v, t in parameters[name].options.items() if v in values}
            parameters[name] = parameters[name]._replace(options=kept)
        options = {value for p in parameters.values() for value in p.options}
        ways = {
            name: way
            for name, way in self.conventions.items()
            if way.part in {"", *options} or name in self.follows
        }
        task = replace(self, parameters=parameters, limits=limits, conventions=ways)
        names = [convention] if isinstance(convention, str) else list(convention)
        for name in names:
            self._offers(name, [BOOK, *ways], "as a convention")
        follows = tuple(name for name in self.conventions if name in names)
        groups = {self.conventions[name].group or name for name in follows}
        if len(groups) < len(follows):
            raise ValueError(f"The conventions {names} exclude each other.")
        return replace(task, follows=follows, strict=True) if names else task

    def _offers(self, value: Any, options: list[Any], role: str) -> None:
        if value not in options:
            raise ValueError(
                f"{self.name} has no {value!r} {role}; it has "
                f"{', '.join(map(repr, options)) or 'nothing'}."
            )

    def covers(self, arguments: Arguments) -> bool:
        """Tell whether the arguments are among those that the task is narrowed to."""
        return self.limits.items() <= self.sizes(arguments).items() and all(
            arguments[name] in values for name, values in self.parts.items()
        )

    def reference(self, *variants: Variant) -> Function:
        """Return the loop form under the conventions that apply, and these variants."""
        ways = (self.conventions[name].variant for name in self.follows)
        return vary(self.loop, *variants, *ways)

    def case(self, values: Values, trap: str = "", expected: Any = None) -> Case:
        """Make a case; the reference gives the answer unless it is `expected`."""
        arguments = dict(zip(self.parameters, values, strict=True))
        if expected is None:
            expected = self.reference()(*values)
        return Case(arguments, expected, trap)

    def is_valid(self, arguments: Arguments) -> bool:
        """Tell whether there are two classes or more, and the task's rule holds."""
        if self.parameters.get("y") in (CLASSES, SIGNS) and len({*arguments["y"]}) < 2:
            return False
        return self._ask(self.valid, arguments)

    def restate(self, case: Case, /, **changes: Any) -> Case | None:
        """Work out a case anew, with these changes; None if it then has no answer."""
        arguments = case.arguments | changes
        try:
            if self.is_valid(arguments):
                expected = self.reference()(*arguments.values())
                return replace(case, arguments=arguments, expected=expected)
        except (ArithmeticError, LookupError, ValueError):
            pass
        return None

    def calls(self, case: Case) -> list[Arguments]:
        """Return the calls that the case takes: one, unless the function is random."""
        return [case.arguments]

    def objection(
        self, case: Case, answers: list[Answer], tolerance: float
    ) -> Objection | None:
        """Say what is wrong with the answers to the case's calls, if anything is."""
        [answer], expected = answers, case.expected
        given = answer if isinstance(expected, tuple) else answer[0]
        more = {"expected": expected, "tolerance": tolerance, "trap": case.trap}
        if self._ask(self.accepts, case.arguments, answer=given, **more):
            return None
        return Objection(show(expected), show(given))

    def _ask(self, rule: Function, arguments: Arguments, /, **more: Any) -> bool:
        known = arguments | more | {"task": self, "arguments": arguments}
        return bool(rule(*(known[name] for name in wants(rule))))
