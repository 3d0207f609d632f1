"""Find the ways of calling that work, on data that any method gets right."""

import re
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from random import Random
from typing import Any

import numpy as np

from mlbasics.oracle.recognition.calls import APART, JOINED, LINEAR, Plan
from mlbasics.oracle.recognition.judging import Family
from mlbasics.oracle.recognition.running import (
    LABELS,
    NO_CLASS,
    Call,
    OutOfTime,
    Runner,
)
from mlbasics.oracle.task import Arguments
from mlbasics.oracle.worker import describe

ATTEMPTS = 1500
SECONDS = 6.0
PICKS: list[tuple[int | str, ...]] = [(), (0,), (1,), (-1,), (0, 0)]
FEATURES = {2: 0.0, 4: 2.2, 3: 3.0, 1: 3.0}
"""How unlikely it is that the code runs only with so many features."""


def easy_case(family: Family, features: int, classes: bool) -> tuple[Arguments, Any]:
    """Return far-apart clusters, and the answers that are due for them."""
    rng = Random(0)
    centres = [-2.0, 2.0] if classes else [-4.0, 0.5, 4.0]
    groups = [rng.randrange(len(centres)) for _ in range(24)] + [0, 1, 1, 0, -1, 0, 1]
    points = [
        [
            round(centres[g] * (1 - j % 2 / 2) + rng.gauss(0, 0.25), 3)
            for j in range(features)
        ]
        for g in groups
    ]
    y: list[float] = [g % 2 if classes else [1, 9, 5][g] + rng.random() for g in groups]
    if family.name == "adaboost":  # a stump without errors has no weight
        points[0], y[0] = [v + 0.01 for v in points[1]], 1 - y[1]
    return {"X": points[:24], "y": y[:24], "U": points[24:]} | family.easy, y[24:]


class Search:
    """The calls that answer the easy case well, likeliest first.

    Attributes:
        poor: Those that ran, and gave classes or numbers, but not the right ones.
        nearest: The call that got furthest, with what went wrong.
    """

    def __init__(self, runner: Runner, family: Family, plans: list[Plan]) -> None:
        self.runner, self.family, self.plans = runner, family, plans
        self.poor: list[Call] = []
        self.nearest: tuple[Call, str] | None = None

    def _calls(self) -> list[Call]:
        code, family, ranked = self.runner.code, self.family, []
        column = repr(code.label_column)
        kinds = {(): 0.0} if family.regression else {}
        kinds |= zip(LABELS, [0.1, 0.2 if family.soft else 2.5, 2.6, 2.7], strict=True)
        for plan in self.plans:
            forms = APART + LINEAR * family.linear if "y" in plan.given else JOINED
            forms = [form for form in forms if not form.needs or code.says(form.needs)]
            forms = [
                form._replace(text=form.text.replace("'label'", column))
                for form in forms
            ]
            for form, labels, single, n in product(
                forms, kinds, ("", "U", "U[:, None]"), FEATURES
            ):
                cost = (
                    plan.cost
                    + form.cost
                    + kinds[labels]
                    + len(single) / 6
                    + FEATURES[n]
                )
                if (n == 1 and family.linear) or (single == "U[:, None]" and form.text):
                    continue
                if not single or any("=U" in line for line in plan.lines):
                    ranked.append((cost, Call(plan, form, labels, single, n)))
        return [call for _, call in sorted(ranked, key=lambda pair: pair[0])[:ATTEMPTS]]

    def __iter__(self) -> Iterator[Call]:
        left, dead, found = SECONDS, set(), set()
        cases = {
            key: easy_case(self.family, *key)
            for key in product(FEATURES, (False, True))
        }
        for call in self._calls():
            lines, data = call.lines, (call.labels, call.features)
            if any((data, *lines[: i + 1]) in dead for i in range(len(lines))):
                continue
            if (call.plan, call.form, call.labels) in found:
                continue
            if left < 0:
                return
            arguments, due = cases[call.features, bool(call.labels)]
            start, fault = time.process_time(), ""
            try:
                answer = self.runner.run(call, arguments, 1.5)
            except OutOfTime:
                fault = "did not finish"
            except (Exception, SystemExit) as error:
                fault = describe(error)
            left -= time.process_time() - start
            if fault:
                dead.add((data, *lines[: lines.index(self.runner.line) + 1]))
            elif good := self._reading(call, answer, due) or self._inner(call, due):
                found.add((call.plan, call.form, call.labels))
                yield good
            else:
                fault = f"returned {' '.join(repr(answer).split()):.100} for {due}"
            if fault and not self.nearest and call.labels:
                self.nearest = call, fault

    def _reading(self, call: Call, answer: Any, due: list[float]) -> Call | None:
        """Find where in what was returned the right answers are, and in what form."""
        readings = ["labels", "columns"] if call.labels else ["labels"]
        readings[1:1] = (
            ["probabilities", "scores"] * bool(call.labels) * self.family.soft
        )
        poor = None
        keys = (
            [(key,) for key in answer if isinstance(key, str)]
            if isinstance(answer, dict)
            else []
        )
        for pick, reading in product([*PICKS, *keys], readings):
            way = replace(call, pick=pick, reading=reading)
            try:
                parts = answer if call.single else [answer]
                for i in pick:
                    parts = [part[i] for part in parts]
                raw = parts if call.single else parts[0]
                with np.errstate(all="ignore"):
                    values = way.read(raw, len(due))
                    if reading == "columns" and np.size(raw) != 2 * len(due):
                        continue
                    if reading == "probabilities" and not _bounded(raw):
                        continue
            except Exception:  # it may be anything at all
                continue
            if call.labels and NO_CLASS not in values:
                if np.sum(np.abs(values - due) < 0.5) >= len(due) - 1:
                    return way
                poor = poor or (None if pick or call.inner else way)
            elif not call.labels and self._follows(values, due):
                return way
        self.poor += [poor] if poor else []
        return None

    def _inner(self, call: Call, due: list[float]) -> Call | None:
        """Look for the answers inside a function that only scores or prints them."""
        for name, value in self.runner.inner.items():
            named = (
                re.search("pred|hat|result|answer", name.lower()) and not call.single
            )
            if named and (good := self._reading(replace(call, inner=name), value, due)):
                return good
        return None

    def _follows(self, values: Any, due: list[float]) -> bool:
        """Tell regression's answers. A classifier would return some of the targets."""
        targets = np.asarray(self.runner.names["targets"])
        old = [*targets, *range(len(targets))]  # or their numbers
        new = not np.isclose(values[:, None], old).any(axis=1).all()
        named = "regress" in self.runner.code.name.lower()
        varied = np.isfinite(values).all() and len(set(values)) > 2
        return bool(varied and (new or named) and np.corrcoef(values, due)[0, 1] > 0.8)


def _bounded(raw: Any) -> bool:
    """Tell probabilities, and the labels 0/1 or ±1, from scores."""
    values = np.asarray(raw, float)
    return bool(np.all((values >= 0) & (values <= 1)) or np.all(np.abs(values) == 1))
