"""Write down the ways in which a class or function might be called, likeliest first.

A way is a few lines of Python that take `X`, `y`, `U` and the settings, and give
`answer`. The same lines are run, shown to the user, and offered as an adapter.
"""

import ast
import inspect
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple, get_origin

from mlbasics.oracle.recognition import roles
from mlbasics.oracle.recognition.code import Code
from mlbasics.oracle.recognition.roles import matches, role

TRAINS = (
    r".*(fit|train|learn|build|grow|create|descent|update|boost|optimi[sz]e|sgd|run).*"
)
PREDICTS = (
    r".*(predi[ck]|pred$|classif|infer|test|forward|response|vot|hypothes|call).*"
)
CHORES = (
    "plot|draw|show|visual|print|display|main|demo|load|read|save|write|download|^test_|"
    "accura|eval|cross|fold|loo|tune|search|experiment|compare|split|cost|loss|error|^_|"
    "hyperplane|boundar"
)
"""The names of functions that are never called, unless the user names one."""
MODE = re.compile("regr|classif")
RESERVED = {
    "X",
    "y",
    "U",
    "u",
    "x",
    "c",
    "n",
    "C",
    "fitted",
    "learnt",
    "answer",
    *roles.SETTINGS,
}
GUESS = 3.0
"""The cost of an argument for which neither a name nor the file speaks."""
BEAM = 300


class Choice(NamedTuple):
    """An argument, as text, and how unlikely it is. An empty one is left out."""

    text: str
    cost: float = 0
    guessed: bool = False


class Step(NamedTuple):
    """One call: how its line starts, the file's name for it, and the function."""

    start: str
    name: str
    function: Any
    cost: float = 0

    @property
    def parameters(self) -> list[inspect.Parameter]:
        try:
            found = [*inspect.signature(self.function).parameters.values()]
        except (TypeError, ValueError):
            return []
        if any(p.kind == p.VAR_KEYWORD for p in found) and "boost" in self.name.lower():
            rest = inspect.Parameter(
                "max_depth", inspect.Parameter.KEYWORD_ONLY, default=3
            )
            found += [rest] * all("depth" not in p.name for p in found)  # for its trees
        found = [p for p in found if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        return found[bool(found) and "." in self.start and found[0].name == "self" :]


@dataclass(frozen=True)
class Plan:
    """Calls with all their arguments. The last one gives the answer.

    Attributes:
        lines: The calls.
        outer: The global variables to set first, each with its text.
        given: The texts of all the arguments.
        guessed: Whether some value was made up.
    """

    lines: tuple[str, ...]
    outer: tuple[tuple[str, str], ...]
    given: frozenset[str]
    cost: float
    guessed: bool


class Form(NamedTuple):
    """A way to hold the data. It is tried if the code has a word that it `needs`."""

    text: str
    cost: float
    needs: str = ""


PANDAS = "iloc|loc|values|columns|to_numpy|iterrows|itertuples|dataframe|df|apply"
ONES = "X, U = np.insert(X, 0, 1, axis=1), np.insert(U, 0, 1, axis=1)"
LISTS = "X, y, U = X.tolist(), y.tolist(), U.tolist()"
FRAMES = "X, U = pd.DataFrame(X), pd.DataFrame(U)"
ROWS = f"{LISTS}\nX = [[*x, c] for x, c in zip(X, y)]"
APART = [
    Form("", 0),
    Form("y = y[:, None]", 1),
    Form(LISTS, 1),
    Form(f"{FRAMES}\ny = pd.Series(y)", 1.5, PANDAS),
    Form(f"{FRAMES}\ny = pd.DataFrame(y)", 2.5, PANDAS),
]
LINEAR = [
    Form(ONES, 1.2),
    Form(f"{ONES}\ny = y[:, None]", 1.7),
    Form(f"{ONES}\n{LISTS}", 2.5),
    Form("X, y, U = X.T, y[None], U.T", 1.5),
    Form("y = np.eye(C)[y]", 2),
]
JOINED = [
    Form(f"{ROWS}\nU = [[*u, y[0]] for u in U]", 0),
    Form(ROWS, 0.2),
    Form("X, U = np.c_[X, y], np.c_[U, np.zeros(len(U))]", 0.4),
    Form("X = np.c_[X, y]", 0.6),
    Form("X = list(zip(X, y.tolist()))", 1),
    Form("X, U = list(zip(X, y.tolist())), [(u, y[0]) for u in U]", 1.5),
    Form("X = {c: X[y == c].tolist() for c in y.tolist()}", 1.5),
    Form("X, U = np.c_[y, X], np.c_[np.zeros(len(U)), U]", 2),
    *(
        Form(
            f"{FRAMES}\nX, U = X.add_prefix('x'), U.add_prefix('x')\n{labels}",
            1,
            PANDAS,
        )
        for labels in ("X['label'] = y", "X['label'], U['label'] = y, y[0]")
    ),
]
"""For code that takes no labels apart from the objects."""

WEIGHTS = [
    "U @ np.ravel({0})",
    "U @ np.ravel({0})[1:] + np.ravel({0})[0]",
    "U @ np.ravel({0})[:-1] + np.ravel({0})[-1]",
]
LINEAR_ANSWERS = [
    "U @ np.ravel(learnt[0]) + np.ravel(learnt[1]).item()",
    "U @ np.ravel(learnt[0]) - np.ravel(learnt[1]).item()",
    "U @ np.ravel(learnt[1]) + np.ravel(learnt[0]).item()",
    *(text.format(w) for w in ("learnt", "learnt[0]", "learnt[1]") for text in WEIGHTS),
]
"""How to predict for a function that only returns the weights."""


def alias(name: str) -> str:
    """Return the name by which the lines call something of the user's."""
    return name + "_" * (name in RESERVED)


def pipelines(code: Code, predictor: str = "") -> Iterator[list[Step]]:
    """Yield the calls that might lead from the data to the answers."""
    thing, name = code.thing, alias(code.name)
    if not isinstance(thing, type):
        yield [Step(name, code.name, thing)]
        others = {n: f for n, f in code.names.items() if inspect.isfunction(f)}
        others = {n: f for n, f in others.items() if f is not thing}
        for other in _predictors(others):
            last = Step(alias(other), other, others[other], 0.5)
            yield [Step(f"learnt = {name}", code.name, thing), last]
        return
    methods = dict(inspect.getmembers(thing, inspect.isroutine))
    methods = {n: f for n, f in methods.items() if n[:2] != "__" or n == "__call__"}
    first = Step(f"fitted = {name}", code.name, thing)
    trainers = [n for n in methods if matches(TRAINS, n) and not n.startswith("_")]
    trainers = [n for n in trainers if n in ("fit", "train")] or trainers
    public = [
        n
        for n in methods
        if not re.search(CHORES, n) and inspect.isfunction(methods[n])
    ]
    trainers = trainers or public[:4]
    for method in (
        [predictor] if predictor else _predictors(methods) or public[::-1][:4]
    ):
        answer = Step(f"fitted.{method}", method, methods[method])
        for fit in trainers:
            if fit != method:
                yield [first, Step(f"learnt = fitted.{fit}", fit, methods[fit]), answer]
        yield [first, answer._replace(cost=2 * bool(trainers))]


def _predictors(functions: dict[str, Any]) -> list[str]:
    names = [n for n in functions if matches(PREDICTS, n) and "plot" not in n]
    return [n for n in names if n in ("predict", "classify")] or sorted(
        names, key=lambda n: ("pred" not in n.lower(), "prob" in n, len(n))
    )[:4]


def plans(
    code: Code,
    settings: list[str],
    fixed: dict[str, str],
    predictor: str = "",
    linear: bool = False,
) -> list[Plan]:
    """Return the likeliest plans, for a family with these settings.

    `fixed` has the arguments that the user, or an option under trial, has settled.
    """
    wanted = {name: roles.SETTINGS[name] for name in settings}
    found: list[Plan] = []
    lines = [*pipelines(code, predictor)]
    for steps in lines:
        found += _bind(code, steps, wanted, fixed)
    if linear and not isinstance(code.thing, type):
        first = Step(f"learnt = {alias(code.name)}", code.name, code.thing)
        trainers = [
            p for p in _bind(code, [first], wanted, fixed) if p.given & {"y", *wanted}
        ]
        for plan, text in product(trainers[:4], LINEAR_ANSWERS):
            cost, given = plan.cost + 1 + 4 * (len(lines) > 1), plan.given | {"U"}
            found.append(Plan((*plan.lines, text), plan.outer, given, cost, True))
    elif linear:
        found += [
            _epochs(p) for p in found if len(p.lines) == 3 and "rounds" not in p.given
        ]
    return sorted(found, key=lambda plan: plan.cost)[:60]


def _epochs(plan: Plan) -> Plan:
    """Write the loop for a class that learns from one object at a time."""
    first, step, last = plan.lines
    step = re.sub(r"=y\b", "=c", re.sub(r"=X\b", "=x", step.removeprefix("learnt = ")))
    loop = f"for x, c in [*zip(X, y)] * rounds: {step}"
    return Plan(
        (first, loop, last), plan.outer, plan.given | {"rounds"}, plan.cost + 1, True
    )


def _bind(
    code: Code, steps: list[Step], wanted: dict[str, str], fixed: dict[str, str]
) -> list[Plan]:
    """Search the choices for each parameter in turn, keeping the cheapest."""
    slots = [
        (s, p.name, _choices(code, steps, s, place, wanted, fixed))
        for s, step in enumerate(steps)
        for place, p in enumerate(step.parameters)
    ]
    for name in code.outer:
        known = fixed.get(name) or role(name, wanted) or role(name, roles.DATA)
        if known in RESERVED:
            again = [Choice("", 0.5)] * (known in wanted)
            slots.append((-1, name, [Choice(known), *again, Choice("U", 2)]))
    beam: list[tuple[float, tuple[Choice, ...]]] = [(sum(s.cost for s in steps), ())]
    for s, _, choices in slots:
        beam = sorted(
            (cost + choice.cost, (*chosen, choice))
            for cost, chosen in beam
            for choice in choices
            if not re.fullmatch(r"[XyUkh]|rounds|rate|depth|learnt.*", choice.text)
            or all(
                c.text != choice.text
                for c, slot in zip(chosen, slots, strict=False)
                if slot[0] == s
            )
        )[:BEAM]
    found, answers = [], not steps[-1].start.startswith("learnt")
    for cost, chosen in beam:
        rows = [
            (s, n, c.text.strip()) for (s, n, _), c in zip(slots, chosen, strict=True)
        ]
        given = frozenset(re.sub(r".*=depth\)", "depth", text) for *_, text in rows)
        needs_learnt = len(steps) == 2 and steps[0].start.startswith("learnt")
        if (
            "X" not in given
            or len({s for s, _, text in rows if text == "U"}) != answers
            or (needs_learnt and not code.outer and "learnt" not in " ".join(given))
        ):
            continue
        lines = []
        for s, step in enumerate(steps):
            arguments = (f"{name}={text}" for i, name, text in rows if i == s and text)
            lines.append(f"{step.start}({', '.join(arguments)})")
        if not any(text.startswith("learnt") for text in given) and answers:
            lines = [line.removeprefix("learnt = ") for line in lines]
        outer = tuple((name, text) for s, name, text in rows if s < 0 and text)
        cost += 1.5 * ("y" not in given)
        found.append(
            Plan((*lines,), outer, given, cost, any(c.guessed for c in chosen))
        )
    return found


def _choices(
    code: Code,
    steps: list[Step],
    s: int,
    place: int,
    wanted: dict[str, str],
    fixed: dict[str, str],
) -> list[Choice]:
    """List what one parameter might be given."""
    step, names = steps[s], [p.name for p in steps[s].parameters]
    parameter = step.parameters[place]
    name, default = parameter.name, parameter.default
    required, last = default is parameter.empty, s == len(steps) - 1
    if name in fixed:
        return [Choice(fixed[name])]
    passed = code.passed(step.name, place, name)
    words = [w for node in passed for w in re.findall(r"^\w+", ast.unparse(node))]
    setting = role(name, wanted)
    rivals = [n for n in names if n != name and role(n, wanted) == setting]
    if rivals and matches("alpha|[tmnr]|(cur.*)?depth|steps?|batch.*|sigma", name):
        setting = ""  # the rival's name is the plainer
    if setting == "depth" and (default == 0 or name.startswith(("cur", "min"))):
        setting = ""
    trained = bool(s) and steps[s - 1].start.startswith("learnt")
    if (
        trained
        and required
        and matches(
            "(tree|model|estimator|classifier|stump|clf|learner|.*nei[gh]+bou?r)s?",
            name,
        )
    ):
        setting = ""
    numeric = required or default is None or type(default) in (int, float)
    constants = [text for key, text in roles.CONSTANTS.items() if matches(key, name)]
    if not required and numeric and (setting or constants):
        return [Choice(setting or constants[0]), Choice("", 4)]
    sizes = [
        t
        for key, t in roles.NEEDED.items()
        if matches(key, name) and t in (["n"], ["C"])
    ]
    if type(default) is int and (sizes or matches("(max|n|num)feat(ure)?s", name)):
        return [Choice(sizes[0][0] if sizes else "n"), Choice("", 1)]
    if "depth" in wanted and matches(
        "(base|tree|model|estimator).*(params|args)", name
    ):
        return [Choice("dict(max_depth=depth)"), Choice("", 1)]
    if not required and default is not None:
        return [Choice("")]

    choices = [Choice(text) for text in [setting or "".join(constants[:1])] if text]
    if trained and not setting:
        returned = _returned(code, steps[s - 1].function)
        cost: float = 0 if matches(roles.LEARNT, name) or name in returned else 2
        cost += 1.5 * (not required)
        choices.append(Choice("learnt", cost + bool(returned)))
        choices += [Choice(f"learnt{i}[{name!r}]", cost + 1.2) for i in ("", "[0]")]
        for i in range(len(returned) or 2):
            choices.append(
                Choice(f"learnt[{i}]", cost + (returned[i : i + 1] != [name]))
            )
    for cost, word in [(0, name), *((1, word) for word in words[:2])]:
        kind = role(word, roles.DATA) if not setting or name in "tT" else ""
        spare = 0 if required else 2
        trains = not last or len(steps) == 1
        choices += {
            "X": [Choice("X", cost + (not trains) / 2), Choice("U", cost + trains / 2)],
            "y": [Choice("y", cost + 0.1), Choice("y[:1].repeat(len(U))", cost + 1)],
            "U": [Choice("U", cost), Choice("X ", cost + 1 + spare)],
            "spare X": [Choice("X ", cost + spare), Choice("U", cost + 2)],
            "spare y": [
                Choice("y ", cost + spare + last),
                Choice("np.resize(y, len(U))", cost + spare + (not last)),
            ],
        }.get(kind, [])
        if cost and (other := role(word, wanted)):
            choices.append(Choice(other, 1))
    if not required:
        return [Choice("", 0.3), *choices]

    for node in passed:
        text = ast.unparse(node)
        if isinstance(node, ast.Constant) or callable(code.names.get(text)):
            choices.append(Choice(alias(text), 1.2))
    choices += [Choice(repr(text), 1.3) for text in code.choices(name)[:3]]
    for key, pattern in roles.PARTS.items():
        if re.search(key, name.lower()) and not setting:
            own = [n for n in code.names if re.search(pattern, n.lower())]
            own = [n for n in own if not get_origin(code.names[n])]  # a type alias
            own.sort(key=lambda n: "eucl" not in n.lower())
            for i, part in enumerate(n for n in own if callable(code.names[n])):
                call = "()" * isinstance(code.names[part], type)
                choices.append(Choice(alias(part) + call, 0.3 + i / 5))
    for key, texts in roles.NEEDED.items():
        if matches(key, name):
            cost = 1.5 if choices else 0.2
            if "ada" in code.name.lower():
                texts = [text.replace("Regressor", "Classifier") for text in texts]
            texts = [text.replace("label", code.label_column) for text in texts]
            choices += [Choice(text, cost + i / 5) for i, text in enumerate(texts)]
    if not choices or min(choice.cost for choice in choices) > 1:
        choices += [Choice(text, GUESS) for text in ("X", "y", "U")]
        choices += [Choice(text, GUESS, True) for text in wanted]
        choices += [Choice(text, GUESS + 1, True) for text in ("1", "0.01", "None")]
    if placed := _by_position(steps, s, wanted).get(name):
        choices.append(Choice(placed, 1))
    cheapest = {c.text: c for c in sorted(choices, key=lambda c: -c.cost)}
    return [*cheapest.values()]


def _by_position(steps: list[Step], s: int, wanted: dict[str, str]) -> dict[str, str]:
    """Deal the data that no name asks for to the names that say nothing, in order."""
    known = [*roles.NEEDED, *roles.CONSTANTS, roles.LEARNT]

    def free(step: Step) -> list[str]:
        names = [p.name for p in step.parameters if p.default is p.empty]
        return [
            name
            for name in names
            if not role(name, wanted)
            if role(name, roles.DATA)
            or len(name) == 1
            or not any(matches(key, name) for key in known)
        ]

    due = ["X", "y"] * (s == len(steps) - 2)
    if s == len(steps) - 1:
        due = ["U"] if any(map(free, steps[:s])) else ["X", "y", "U"]
    kinds = {name: role(name, roles.DATA) for name in free(steps[s])}
    for kind in kinds.values():
        kind = "U" if kind == "X" and kind not in due else kind
        due = [text for text in due if text != kind]
    mute = [name for name, kind in kinds.items() if not kind]
    return dict(zip(mute, due, strict=False))


def _returned(code: Code, function: Any) -> list[str]:
    """Return the names in the tuple that a function returns, if it does."""
    for node in code.nodes:
        if isinstance(node, ast.FunctionDef) and node.name == function.__name__:
            for part in ast.walk(node):
                if isinstance(part, ast.Return) and isinstance(part.value, ast.Tuple):
                    texts = map(ast.unparse, part.value.elts)
                    return [re.sub(r".*\((\w+)\)$", r"\1", text) for text in texts]
    return []


def options(code: Code) -> list[dict[str, str]]:
    """Return the other values of each parameter that chooses among ways to work."""
    found: list[dict[str, str]] = []
    for step in next(pipelines(code), []):
        for p in step.parameters:
            if re.search(
                "verb|plot|print|show|debug|return|log|warm|copy|prog", p.name
            ):
                continue
            if isinstance(p.default, bool):
                found.append({p.name: repr(not p.default)})
            elif isinstance(p.default, str | None) or p.default is p.empty:
                others = code.choices(p.name, p.default)
                found += [{p.name: repr(v)} for v in others if v != p.default]
    # Regression may need a criterion or a loss of its own.
    modes = [o for o in found if MODE.search(str(o))]
    return found + [mode | o for mode in modes for o in found if not mode.keys() & o]
