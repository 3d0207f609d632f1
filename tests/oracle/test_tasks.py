"""The tasks agree with themselves, with hand calculation and with the book."""

import ast
import hashlib
import itertools
import random
import re
import sys
from pathlib import Path

import numpy as np
import pytest

import mlbasics
from mlbasics.oracle import TASKS, Settings, check_function, loop_form, tasks_for
from mlbasics.oracle.answers import read_answer
from mlbasics.oracle.cases import cases
from mlbasics.oracle.exchange import VERSION, export_cases
from mlbasics.oracle.task import matches
from mlbasics.oracle.ties import possible_winners, tied_groups
from mlbasics.oracle.variants import sources
from tests.oracle.trials import trials
from tests.oracle.zoo import student

PACKAGE = Path(mlbasics.__file__).parent
each_task = pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)


def on_lists(loop):
    return lambda *arguments: loop(*(np.asarray(a).tolist() for a in arguments))


@each_task
def test_loop_form_gives_the_examples_and_passes(task):
    for values, by_hand in task.examples:
        answer = read_answer(task.loop(*values), by_hand)
        assert matches(answer, by_hand, 1e-7)
    if len(task.calls(cases(task, 0, False)[0])) == 1:
        for case in cases(task, 0, False):  # the rule itself takes the expected answer
            answer = read_answer(case.expected, case.expected)
            assert not task.objection(case, [answer], Settings.tolerance)
    assert check_function(on_lists(task.loop), task.name).passed


@each_task
def test_shrinking_stays_where_the_formula_has_an_answer(task):
    def never_right(*arguments):
        right = on_lists(task.loop)(*arguments)
        parts = right if isinstance(right, tuple) else [right]
        wrong = [np.add(part, 1000) * (1 + np.abs(part)) for part in parts]
        return wrong if isinstance(right, tuple) else wrong[0]

    verdict = check_function(never_right, task.name)
    assert verdict.message.startswith(f"{task.name} gave a wrong answer")


@each_task
def test_every_known_mistake_is_caught(task):
    source = "".join(sources(task.loop).values())
    for name, edits in task.mistakes.items():
        assert any(words in source for words in edits), name
        loop = on_lists(task.reference(edits))
        assert any(trial.objection for trial in trials(task, loop, 0)), name


def test_loop_forms_import_neither_numpy_nor_the_library():
    imported = {
        node.module if isinstance(node, ast.ImportFrom) else node.names[0].name
        for file in (PACKAGE / "oracle" / "loops").glob("*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Import | ast.ImportFrom)
    }
    outside = {
        name for name in imported if not name.startswith("mlbasics.oracle.loops")
    }
    assert {name.partition(".")[0] for name in outside} <= sys.stdlib_module_names


def test_tasks_point_to_equations_and_pages_that_exist():
    source = "".join(file.read_text("utf-8") for file in PACKAGE.rglob("*.py"))
    contents = (Path(__file__).parents[2] / "mkdocs.yml").read_text("utf-8")
    numbers = set(re.findall(r"\\tag\{(.+?)\}", source))
    for task in TASKS.values():
        assert set(task.checks) <= numbers
        assert f" {task.page}.md" in contents


def test_the_book_finds_tasks_and_loop_forms_by_number():
    assert [task.name for task in tasks_for("4.7")] == ["line_search", "boost_scores"]
    assert loop_form("2.5").__name__ == "knn_loo"
    assert (tasks_for("7.1"), loop_form("7.1")) == ([], None)


@each_task
def test_no_argument_can_be_cut_to_whole_numbers_unnoticed(task):
    loop = on_lists(task.loop)

    def cutting(place):
        return lambda *a: loop(*a[:place], np.trunc(a[place]), *a[place + 1 :])

    for place, (name, value) in enumerate(cases(task, 0, False)[-1].arguments.items()):
        if name != "y" and np.asarray(value).dtype.kind == "f":
            assert any(t.fault for t in trials(task, cutting(place), 0)), name


def test_a_seed_gives_fresh_cases():
    one, two = (cases(TASKS["sgd"], seed, False)[-1].arguments for seed in (0, 1))
    assert one != two


def test_the_version_of_the_export_stands_for_one_set_of_cases():
    # Answers are matched to cases by position, so other cases need another version.
    tasks = export_cases(list(TASKS.values()), Settings())
    inputs = "".join(re.findall(r'"cases": \[.*?\}\]', tasks))
    assert (VERSION, hashlib.sha256(inputs.encode()).hexdigest()[:12]) == (
        4,
        "66bee0fa16b3",
    )


def test_possible_winners_are_those_of_some_order_of_the_rows():
    rng = random.Random(0)
    for _ in range(100):
        X = [[float(rng.randint(0, 2))] for _ in range(5)]
        y, k, winners = rng.choices(range(3), k=5), rng.randint(1, 5), set()
        for rows in itertools.permutations(range(5)):
            votes = [y[i] for i in sorted(rows, key=X.__getitem__)[:k]]
            most = max(map(votes.count, votes))
            winners |= {c for c in votes if votes.count(c) == most}
        assert possible_winners(tied_groups(X, y, [0.0]), k) == winners


@pytest.mark.parametrize(
    ("function", "trap"),
    [
        (student.knn_predict, "flow"),
        (student.parzen_scores, "underflows"),
        (student.margin_loss, "overflows"),
        (student.sgd, "overflows"),
        (student.best_stump, "midpoint"),
    ],
)
def test_a_first_solution_meets_the_traps_only_on_the_second_level(function, trap):
    assert re.search(
        f"Numerical trap: .*{trap}", check_function(function, traps=True).message
    )


@each_task
def test_a_statement_explains_every_argument_and_symbol(task):
    statement = task.statement
    for name in task.parameters:
        assert re.search(rf"^{name}\b.*: \w", statement, re.MULTILINE)
    assert re.search("^Returns ", statement, re.MULTILINE)
    if "y" in task.parameters:
        signs = set(cases(task, 0, False)[-1].arguments["y"]) == {-1, 1}
        assert ("−1 or +1" if signs else "0..C−1") in statement
    if (
        task.chapter == "metric"
        and "X" in task.parameters
        and "p" not in task.parameters
    ):
        assert "Euclidean" in statement
    names = {}
    exec(task.stub, names)
    assert check_function(names[task.name]).status == "not attempted"


@each_task
def test_returning_zeros_earns_nothing(task, monkeypatch):
    monkeypatch.setattr("mlbasics.oracle.shrinking.SECONDS", 0)

    def zeros(*arguments):
        right = on_lists(task.loop)(*arguments)
        return (
            [*map(np.zeros_like, right)]
            if type(right) is tuple
            else np.zeros_like(right)
        )

    verdict = check_function(zeros, task)
    assert (verdict.status, verdict.points) == ("failed", 0)
