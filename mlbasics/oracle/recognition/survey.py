"""Pick out the algorithms in a file, and bring each to a verdict."""

import ast
import contextlib
import inspect
import linecache
import re
import textwrap
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from mlbasics.oracle.recognition import calls, linear, metric, roles, trees
from mlbasics.oracle.recognition.binding import Search
from mlbasics.oracle.recognition.code import Code
from mlbasics.oracle.recognition.finding import RIGHT, UNKNOWN, WRONG, Finding
from mlbasics.oracle.recognition.judging import Family, Outcome, Subject
from mlbasics.oracle.recognition.running import Call, Runner
from mlbasics.oracle.settings import Settings
from mlbasics.oracle.verdict import printable
from mlbasics.oracle.worker import Reply, describe

FAMILIES = {f.name: f for f in trees.FAMILIES + metric.FAMILIES + linear.FAMILIES}
OTHER_METHODS = (
    "forest|bagg|bayes|means|cluster|mlp|neural|multi_?layer|network|linear_?reg|lasso|"
    "ridge|pca|lda|recommend"
)
TOOLS = "kd_?tree|ball_?tree|imput|scaler|encoder"
SCRIPTS = "^test_|(^|_)main"
PIECES = (
    "gradient$|dist|kernel$|sigmoid|gini|entropy|gain|score|prun|^(get|find)_?\\w*nei"
)
ALGORITHM = "|".join([OTHER_METHODS, *(family.named for family in FAMILIES.values())])
FOREIGN = (
    "It was not judged: it looks like none of the known families.\n"
    "Name it as FILE::NAME with its family in --as, or name only the others."
)
PLAIN_OPTION = (
    "True|False|'(uniform|distance|weighted|euclid.*|manhattan|gini|entropy|mse|l[12]|"
    "gauss.*|epan.*|triang.*|quartic|rectang.*|classif.*|regress.*)'"
)
PATIENCE = 8.0
"""The seconds after which no further option, and no further way, is begun."""
WAYS = 10
"""How many working calls may try to show that the code is right."""


class Hint(NamedTuple):
    """What the user says of the code: its family, and some of its arguments."""

    family: str
    arguments: dict[str, str]


def parse_hint(text: str) -> Hint:
    """Read the text of `--as`, such as `parzen,data=X,point=u,kernel='gaussian'`."""
    family, arguments = "", {}
    for item in filter(None, map(str.strip, text.split(","))):
        name, equals, value = map(str.strip, item.partition("="))
        if not equals and name.lower() in FAMILIES:
            family = name.lower()
        elif not (name.isidentifier() and value):
            raise ValueError(
                f"{item!r} is neither a family ({', '.join(FAMILIES)}) "
                "nor PARAMETER=VALUE."
            )
        elif value in ("X", "y", "U", "u", *roles.SETTINGS):
            arguments[name] = "U" if value == "u" else value
        else:
            try:
                arguments[name] = repr(ast.literal_eval(value))
            except (ValueError, SyntaxError):  # the shell has taken the quotes
                arguments[name] = repr(value)
    return Hint(family, arguments)


def recognise(
    thing: Any, hint: str = "", settings: Settings | None = None
) -> list[Finding]:
    """Judge a class, an instance or a function in this process, as in a notebook.

    Args:
        thing: The code. An instance stands for its class, with its own options.
        hint: Overrules a guess, as `--as` does.
        settings: The seed, and the time for one call.
    """
    family, arguments = parse_hint(hint)
    if not (isinstance(thing, type) or inspect.isroutine(thing)):
        chosen = getattr(thing, "__dict__", {}).items()
        arguments = {
            n: repr(v) for n, v in chosen if isinstance(v, str | bool)
        } | arguments
        thing = type(thing)
    member = vars(thing).get("__init__", thing) if isinstance(thing, type) else thing
    name = thing.__name__ if thing.__name__.isidentifier() else "function"
    code = Code(thing, name, getattr(inspect.unwrap(member), "__globals__", {}))
    examiner = Examiner(Hint(family, arguments), settings or Settings(), lambda: None)
    return examiner.survey([code], named=True)


def answer(
    modules: list[ModuleType],
    send: Callable[[Reply], None],
    only: str,
    hint: str,
    settings: Any,
) -> list[dict[str, str]]:
    """Judge a candidate's modules for the worker, with a sign of life every second."""
    last = time.monotonic()

    def beat() -> None:
        nonlocal last
        if time.monotonic() > last + 0.2:
            last = time.monotonic()
            send({"loading": ""})

    codes, broken = [], []
    for module in modules:
        _spare_the_data(module)
        _import_parts(module)
        broken += [] if only else _unreadable(module)
        for name in [only] if only else _definitions(module):
            try:
                thing = getattr(module, name, None)
            except Exception as error:
                text = f"Its definition {printable(describe(error))}."
                broken.append(Finding(name, UNKNOWN, message=text))
            else:
                codes += [Code(thing, name, vars(module))] if callable(thing) else []
    if only and not codes and not broken:
        broken = [Finding(only, UNKNOWN, message="There is no such class or function.")]
    examiner = Examiner(parse_hint(hint), Settings(**settings), beat)
    findings = examiner.survey(codes, named=bool(only))
    if any(finding.family for finding in findings) or not broken:
        whole = f"(?!.*({calls.CHORES})).*({ALGORITHM}|classif|model)"
        findings += [f for f in broken if re.match(whole, f.name.lower())]
    else:
        findings = broken[:3]
    return [asdict(finding) for finding in findings]


def _definitions(module: ModuleType) -> list[str]:
    nodes = vars(module).get("__nodes__", [])
    names = [n.name for n in nodes if isinstance(n, ast.FunctionDef | ast.ClassDef)]
    return [name for name in dict.fromkeys(names) if not re.search(SCRIPTS, name)]


def _unreadable(module: ModuleType) -> list[Finding]:
    """Report the definitions that were lost to a syntax error."""
    if not vars(module).get("__error__"):
        return []
    text = "".join(linecache.getlines(str(module.__file__)))
    names = dict.fromkeys(re.findall(r"(?m)^(?:class|def) +(\w+)", text))
    return [
        Finding(name, UNKNOWN, message="A syntax error keeps it from being read.")
        for name in names
        if name not in _definitions(module) and not re.search(SCRIPTS, name)
    ]


def _import_parts(module: ModuleType) -> None:
    """Load the kernels and distances that a file imports, as it may pass them on."""
    for statement in [*vars(module).get("__waiting__", [])]:
        for name in (
            statement.binds if isinstance(statement.node, ast.ImportFrom) else ()
        ):
            if re.search("|".join(roles.PARTS.values()), name.lower()):
                with contextlib.suppress(Exception):
                    getattr(module, name)


def _spare_the_data(module: ModuleType) -> None:
    """Never make the script's own data: a function that reads it is given ours."""
    waiting = vars(module).get("__waiting__", [])
    waiting[:] = [
        statement
        for statement in waiting
        if isinstance(
            statement.node, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
        )
        or not any(isinstance(node, ast.Call) for node in ast.walk(statement.node))
        or not any(
            roles.role(n, roles.DATA) for n in statement.binds | statement.changes
        )
    ]


class Examiner:
    """Judges pieces of code under one hint and one set of settings."""

    def __init__(
        self, hint: Hint, settings: Settings, beat: Callable[[], None]
    ) -> None:
        self.hint, self.settings, self.beat = hint, settings, beat

    def survey(self, codes: list[Code], named: bool) -> list[Finding]:
        """Judge the outermost algorithms. What they use is judged through them."""
        settled: list[tuple[Code, Finding]] = []
        unsettled: list[tuple[Code, Finding]] = []
        for code in sorted(codes, key=lambda code: -len(code.parts)):
            if any(code.thing in other.parts for other, _ in settled):
                continue
            findings = []
            for family, sure in self._families(code, named):
                findings.append(self._with_options(code, family, sure))
                if findings[-1].verdict != UNKNOWN:
                    settled.append((code, findings[-1]))
                    break
            else:
                other = Finding(code.name, UNKNOWN, message=FOREIGN)
                unsettled.append((code, findings[0] if findings else other))
        for code, finding in sorted(unsettled, key=lambda pair: not pair[1].call):
            text = " ".join(found.call for _, found in settled)
            called = re.findall(r"(?<![\w.])\w+\b(?!=)", text)
            users = [c for c, _ in settled]
            users += [c for c in codes if calls.alias(c.name) in called]
            used = any(code.thing in other.parts for other in users)
            wraps = any(other.thing in code.parts for other, _ in settled)
            likely = (finding.call and not wraps) or (finding.family and not settled)
            if not used and (likely or _is_algorithm(code, wraps)):
                settled.append((code, finding))
        settled.sort(key=lambda pair: codes.index(pair[0]))
        findings = [finding for _, finding in settled]
        return findings if any(f.family for f in findings) else [_nothing(codes, named)]

    def _families(self, code: Code, named: bool) -> list[tuple[Family, bool]]:
        """Return the likeliest families, each with whether a name vouches for it."""
        name, file = (
            code.name.lower(),
            Path(code.names.get("__file__") or "").stem.lower(),
        )
        chore = not isinstance(code.thing, type) and re.search(calls.CHORES, name)
        foreign = re.search(f"{OTHER_METHODS}|{TOOLS}", name)
        if not named and (chore or foreign):
            return []
        if self.hint.family:
            return [(FAMILIES[self.hint.family], True)]
        scores = {
            family.name: 8 * bool(re.search(family.named, name))
            + 2 * bool(re.search(family.named, file))
            + 2 * bool(code.says(f".*({family.named}).*"))
            + min(2 * code.says(family.words), 3)
            for family in FAMILIES.values()
        }
        if re.search("boost|gbm|gbdt", name):  # its trees are only its parts
            scores["tree"] = 0
            if code.says("sample_weights?") and not code.says(".*(resid|grad).*"):
                scores["adaboost"] = max(scores["adaboost"], scores["boosting"])
        ranked = sorted(scores, key=lambda n: -scores[n])
        best = scores[ranked[0]]
        kept = [n for n in ranked[:2] if scores[n] >= max(best - 2, 2 - named)]
        if not kept and not foreign and (named or _is_algorithm(code, False)):
            kept = ["knn", "tree"]  # judged by every answer, so no other method passes
        sure = best >= 4 and not foreign
        return [(FAMILIES[n], sure and scores[n] == best) for n in kept]

    def _with_options(self, code: Code, family: Family, sure: bool) -> Finding:
        """Judge the code as it comes, then with each of its other options."""
        given = self.hint.arguments
        finding = self._judge(code, family, sure, given)
        if finding.verdict == WRONG or not finding.call:
            return finding
        others: list[tuple[dict[str, str], str]] = [
            (option, "")
            for option in islice(calls.options(code), 10)
            if not option.keys() & given.keys()
            and not any(f"{n}={v}" in finding.call for n, v in option.items())
        ]
        if family.name == "boosting" and {"predict", "predict_proba"} <= {
            *dir(code.thing)
        }:
            others.insert(0, ({}, "predict_proba"))
        tried, deadline = [], time.process_time() + PATIENCE
        for option, method in others:
            if time.process_time() > deadline:
                break
            plain = all(re.fullmatch(PLAIN_OPTION, v, re.I) for v in option.values())
            # These may change the objective, or need other options to go with them.
            plain &= not (option and (family.linear or calls.MODE.search(str(option))))
            other = self._judge(code, family, sure and plain, given | option, method)
            if other.verdict == WRONG or (method and other.call and not other):
                return other
            text = ", ".join(f"{n}={v}" for n, v in option.items()) or method
            tried.append(
                f"With {text}: {other.verdict}" + f", {other.variant}" * bool(other)
            )
        return replace(
            finding, message="\n".join(filter(None, [finding.message, *tried]))
        )

    def _judge(
        self,
        code: Code,
        family: Family,
        sure: bool,
        fixed: dict[str, str],
        method: str = "",
    ) -> Finding:
        """Right under any way of calling it; wrong only under every way that works."""
        plans = calls.plans(code, [*family.easy], fixed, method, family.linear)
        runner = Runner(code, self.beat)
        search = Search(runner, family, plans)
        outcomes: list[tuple[Call, Outcome]] = []
        judged: list[tuple[Subject, Outcome]] = []
        deadline = time.process_time() + PATIENCE
        for call in islice(self._ways(search, outcomes), WAYS):
            doubted = any(o.verdict == UNKNOWN for _, o in outcomes)
            if doubted and time.process_time() > deadline:
                break
            subject = Subject(runner, call, self.settings)
            same = (outcome for other, outcome in judged if subject.repeats(other))
            outcome = next(same, None) or family.judge(subject)
            judged.append((subject, outcome))
            if outcome.verdict == RIGHT:
                return _finding(code, family, call, outcome)
            outcomes.append((call, outcome))
            if outcome.mistake and "feature" not in outcome.mistake:
                break  # it explains all; but a lost feature may be the call's fault
        if not outcomes:
            nearest, fault = search.nearest or (None, "")
            text = f"No way to call it was found. The likeliest {printable(fault)}."
            text = text if nearest else "It takes nothing that could be the data."
            return Finding(
                code.name,
                UNKNOWN,
                family.name,
                message=_adapter(text, code, family, nearest),
            )
        outcomes = [pair for pair in outcomes if not pair[1].idle] or outcomes
        call, outcome = outcomes[0]
        alike = [(c, o) for c, o in outcomes if bool(c.labels) == bool(call.labels)]
        call, outcome = min(
            alike,  # a named mistake vouches for its call
            key=lambda p: (
                not p[1].mistake,
                p[1].verdict == WRONG,
                p[0].reading != "labels",
            ),
        )
        strained = call.pick or call.inner or call.form.cost >= 2
        guessed = call.plan.guessed or not sure or (strained and not outcome.mistake)
        if outcome.verdict == WRONG and guessed:
            text = "It fails, but on a guess. Say what it is, or takes, with --as."
            outcome = Outcome(UNKNOWN, message=text)
        if outcome.verdict == UNKNOWN:
            outcome = outcome._replace(
                message=_adapter(outcome.message, code, family, call)
            )
        return _finding(code, family, call, outcome)

    def _ways(
        self, search: Search, judged: list[tuple[Call, Outcome]]
    ) -> Iterator[Call]:
        """Yield the working calls; failing any, plain calls that answer badly."""
        code = search.runner.code
        for call in search:
            first = next((c for c, outcome in judged if not outcome.idle), call)
            # A column of ones would make up for a bias that is trained wrongly.
            if (
                calls.ONES in call.form.text
                and first is not call
                and linear.trains_a_bias(code)
            ):
                continue
            # Nor may a less likely plan, or fewer settings, stand in for the first.
            likely = call.plan.cost <= first.plan.cost + 1
            lost = (first.plan.given - call.plan.given) & {*roles.SETTINGS}
            fresh = sum(c.plan == call.plan for c, _ in judged) < 6
            if likely and fresh and not lost and call.features == first.features:
                yield call
        if not judged:
            for call in search.poor:
                text = " ".join(call.plan.lines)
                plain = "fitted" not in text or re.search(
                    r"\.(fit|train)\(.*\.pred", text
                )
                if plain and call.plan.cost < 1 and call.features == 2:
                    yield call


def _is_algorithm(code: Code, wraps: bool) -> bool:
    """Tell a whole algorithm, which may not go unmentioned, from a part or a script."""
    name = code.name.lower()
    if isinstance(code.thing, type):
        methods = [n for n, _ in inspect.getmembers(code.thing, inspect.isfunction)]
        methods = [n for n in methods if not n.startswith("_")]
        signs = [
            re.search(ALGORITHM, name) and not re.search(f"{TOOLS}|node", name),
            any(roles.matches(calls.TRAINS, n) for n in methods),
            any(roles.matches(calls.PREDICTS, n) for n in methods),
        ]
        return sum(map(bool, signs)) >= 2 and not inspect.isabstract(code.thing)
    takes = [p.name for p in calls.Step("", name, code.thing).parameters]
    if "self" in takes or re.search(f"{calls.CHORES}|{TOOLS}|{PIECES}", name):
        return False
    if re.search(ALGORITHM, name):
        return len(takes) >= 2
    typical = any(code.says(family.words) >= 2 for family in FAMILIES.values())
    named = re.search("classif|predict|fit|train", name)
    return len(takes) >= 3 and not wraps and bool(named or typical)


def _finding(code: Code, family: Family, call: Call, outcome: Outcome) -> Finding:
    labels = ", ".join(map(repr, call.labels)) + ", …" * (len(call.labels) > 2)
    first = f"# y: the classes {labels}" if labels else "# y: numbers"
    first += f"; the answer: {call.reading}" * (call.reading != "labels")
    first += f"; the answer: its variable {call.inner}" * bool(call.inner)
    text = "\n".join([first, *call.lines])
    verdict, variant, message, mistake, _ = outcome
    return Finding(code.name, verdict, family.name, text, variant, message, mistake)


def _adapter(text: str, code: Code | None, family: Family, call: Call | None) -> str:
    """Add the lines that would settle the matter, filled in as far as is known."""
    *lines, last = call.lines if call else [f"{code.name if code else 'model'}(...)"]
    body = [
        "# Call your code in its plainest form; return an answer for each row of U."
    ]
    body += [*lines, f"return {last.removeprefix('answer = ')}"]
    head = f"def {family.name}_adapter({', '.join(['X', 'y', 'U', *family.easy])}):"
    adapter = "\n".join([head, *(f"    {line}" for line in body)])
    return (
        f"{text}\nTo settle it, add this to the file and correct it:\n"
        + textwrap.indent(adapter, "  ")
    )


def _nothing(codes: list[Code], named: bool) -> Finding:
    text = (
        f"No class or function here looks like a known family: {', '.join(FAMILIES)}.\n"
        "Name the family with --as. A top-level script is never run."
    )
    code = codes[0] if named and codes else None
    message = _adapter(text, code, FAMILIES["knn"], None)
    return Finding(code.name if code else "candidate", UNKNOWN, message=message)
