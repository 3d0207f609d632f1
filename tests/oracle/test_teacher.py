"""A teacher's own tasks: the slips in them, their shrinking, and their hand-outs."""

import base64
import re
import textwrap
import zlib

import numpy as np
import pytest

from mlbasics.oracle import check_function
from mlbasics.oracle.cases import cases
from mlbasics.oracle.course import load_course
from mlbasics.oracle.frozen import freeze, thaw
from tests.oracle.zoo import student

HEAD = """\
import numpy as np
from mlbasics.oracle.course import builtin, task

def draw(rng, size):
    x = rng.normal(size=size + 3)
    return x, rng.integers(2, len(x)), rng.choice(["low", "high"])
"""
TASK = '''
@task(draw, cases=20, OPTIONS)
def extreme_mean(x, k, side):
    """Average the k lowest or highest numbers."""
    secret = np.sort(x)
    return np.mean(secret[:k] if side == "low" else secret[-k:])
'''


@pytest.fixture
def load(tmp_path):
    def load(options="", *edits, more="", encoding="utf-8"):
        text = HEAD + textwrap.dedent(more) + TASK.replace("OPTIONS", options)
        for old, new in edits:
            assert old in text
            text = text.replace(old, new)
        (tmp_path / "week.py").write_text(text, encoding)
        return load_course(tmp_path / "week.py").tasks

    return load


def extreme_mean(x, k, side):
    return sum(sorted(x, reverse=side == "high")[:k]) / k


def one_too_few(x, k, side):
    return extreme_mean(x, k - (side == "low"), side)


FULL = 'points=4, parts="side", mistakes={"k − 1 are taken": {"[:k]": "[: k - 1]"}}'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("frozen", [False, True])
def test_points_parts_and_mistakes(load, encoding, frozen):
    tasks = load(FULL, encoding=encoding)
    task = (thaw(freeze(tasks.values())) if frozen else tasks)["extreme_mean"]
    assert task.statement == "Average the k lowest or highest numbers."
    assert check_function(extreme_mean, task).points == 4
    assert check_function(lambda x, k, side: 0, task).points == 0
    verdict = check_function(one_too_few, task)
    assert (verdict.status, verdict.points, verdict.max_points) == ("failed", 2, 4)
    assert (verdict.mistake, verdict.coverage) == (
        "k − 1 are taken",
        "side = high (1 of 2)",
    )


def test_shrinking_keeps_what_the_drawn_cases_share(load, monkeypatch):
    monkeypatch.setattr("mlbasics.oracle.shrinking.SECONDS", 5)
    [task], seen = load().values(), []

    def wrong(x, k, side):
        seen.append((len(x), k, len(set(x))))
        return one_too_few(x, k, side)

    message = check_function(wrong, task).message
    assert re.search(r"x = np.array\(\[(-?\d\.\d(, )?){3}\]\)\n    k = 2\n", message)
    assert all(2 <= k < size == distinct for size, k, distinct in seen)


def test_a_hand_out_holds_no_reference_and_its_answers_earn_nothing(load):
    [task] = load(FULL).values()
    text = freeze([task])
    assert b"secret" not in zlib.decompress(base64.b64decode(text))
    handed = thaw(text)["extreme_mean"]
    known = {repr([*c.arguments.values()]): c.expected for c in cases(handed, 0, False)}

    def recites(x, k, side):
        return known.get(repr([x.tolist(), k, side]), 0)

    assert check_function(recites, handed)
    assert check_function(recites, task).points == 0


def test_a_hand_out_keeps_a_narrowed_task(load):
    more = 'TASKS = [builtin("sgd", 3, "natural logarithm", loss="logistic")]'
    tasks = load(more=more)
    handed = thaw(freeze(tasks.values()))["sgd"]
    assert (handed.statement, handed.points) == (tasks["sgd"].statement, 3)
    assert not check_function(student.sgd, handed)


@pytest.mark.parametrize(
    ("options", "more", "words"),
    [
        (
            "accepts=lambda answer, expected: abs(answer - expected) < 0.01",
            "",
            "with def",
        ),
        (
            "accepts=near",
            """
            def near(answer, x, k, side):
                return abs(answer - extreme_mean(x, k, side)) < 0.01
            """,
            "give away|accepts raised NameError",
        ),
    ],
)
def test_a_rule_that_cannot_be_handed_out_is_refused(load, options, more, words):
    with pytest.raises(ValueError, match=words):
        freeze(load(options, more=more).values())


def test_a_hand_out_refuses_a_rule_that_calls_another_reference(load):
    more = '''
    @task(lambda rng, size: rng.normal(size=size), cases=10)
    def total(x):
        """Add up."""
        return x.sum()

    def near(answer, expected):
        return abs(total(np.array([answer, -expected]))) < 0.01
    '''
    with pytest.raises(ValueError, match="accepts calls total, which a hand-out"):
        freeze(load("accepts=near", more=more).values())


def test_a_damaged_hand_out_is_refused():
    with pytest.raises(ValueError, match="damaged"):
        thaw("eJwr")


def test_a_dict_defaults_a_starter_and_a_function_as_a_mistake(load):
    [task] = load(
        'starter="return Mean(k).of(x)", mistakes={"all": lambda a, b, c, d: a.mean()}',
        ("(x, k, side):", "(x, k, side, scale=2.0):"),
        ("return np.mean", "return scale * np.mean"),
        ("return x, rng.integers(2, len(x)), ", "return dict(k=2, x=x, side="),
        ('"high"])', '"high"]))'),
    ).values()
    assert task.stub.endswith('"""\n    return Mean(k).of(x)\n')
    assert check_function(lambda x, k, side, s: s * extreme_mean(x, k, side), task)
    assert check_function(lambda x, *_: np.mean(x), task).mistake == "all"


@pytest.mark.parametrize(
    ("options", "edit", "words"),
    [
        ("points=-1", None, "points must be a number"),
        ('points="2"', None, "points must be a number"),
        ("examples=[([1.0], 1)]", None, "an example must be a tuple or a dict"),
        ("point=2", None, "unexpected keyword argument 'point'"),
        ('parts="sides"', None, "'sides' is none of x, k, side"),
        ('parts="x"', None, "x cannot give the parts"),
        ("valid=lambda n: True", None, "'n' is none of"),
        ("valid=lambda k: k < 0", None, "valid refuses all"),
        ("accepts=lambda answer: True", None, "returning 0 would earn"),
        ("accepts=lambda answer: False", None, "accepts refuses the expected answer"),
        ('mistakes={"m": {"median": "mean"}}', None, "'median', which is not in"),
        (
            'mistakes={"m": {"np.mean": "np.average"}}',
            None,
            "no case shows the mistake",
        ),
        ('mistakes={"m": {"np.mean": "np.meen"}}', None, "'m' raised AttributeError"),
        ('mistakes={"m": {"np.mean(": "np.mean(("}}', None, "'m' raised SyntaxError"),
        ('mistakes={"m": "np.median"}', None, "'m' must be a function, or"),
        ('mistakes=["m"]', None, "must be a dict"),
        ("", ('"""Average the k lowest or highest numbers."""', ""), "docstring"),
        ("", ("@task(draw, cases=20, )", "@task"), r"Write @task\(draw\)"),
        ("", ("draw(rng, size)", "draw(size)"), r"draw\(rng, size\)"),
        ("", ("return x, rng", "return rng"), "missing a required argument: 'side'"),
        ("", ("return x, ", "return [x, x[1:]], "), "x has rows of different lengths"),
        ("", ("return x, ", "return np.sum, "), "x must be a number, text or an array"),
        (
            "",
            ("rng.normal(", "np.random.normal("),
            "must take all its chances from rng",
        ),
        ("", ("np.sort(x)", "np.sort(x)[99]"), r"raised IndexError.*line 11"),
        ("", ("np.sort(x)", "np.log(x)"), "returns NaN or infinity for x = "),
        ("", ("np.sort(x)", "x + np.random.rand()"), "two answers to one case"),
        ("", ("np.sort(x)", "0 * x"), "returning 0 would earn"),
        ("", ("return np.mean", "np.mean"), "must be numbers, not None"),
        ("", ("secret = ", "secret = = "), "SyntaxError.*line 11"),
        ("", ("import numpy", "TASKS = []\nimport numpy"), "sets no task"),
        ("", ("import numpy", "TASKS = ['sgd']\nimport numpy"), "'sgd' in TASKS is no"),
    ],
)
def test_a_slip_gets_a_clear_error(load, options, edit, words):
    with pytest.raises(ValueError, match=words) as error:
        load(options, *filter(None, [edit]))
    assert "week.py" in str(error.value)


@pytest.mark.parametrize(
    ("listed", "words"),
    [
        ('builtin("knn_predit")', "the nearest is knn_predict"),
        ('builtin("linear")', "is several tasks"),
        ('builtin("sgd", loss="log")', "no 'log' for loss; it has 'logistic'"),
        ('builtin("sgd", kernel="gaussian")', "no 'kernel' to narrow; it has 'loss'"),
        ('builtin("sgd", convention="nats")', "'natural logarithm'"),
        ('builtin("parzen_scores", convention=["labels", "shares"])', "exclude each"),
        ('builtin("margins", classes=40)', "too few cases"),
        ('builtin("sgd"), builtin("sgd")', "two tasks named sgd"),
    ],
)
def test_a_slip_in_a_built_in_task(load, listed, words):
    with pytest.raises(ValueError, match=words):
        load(more=f"TASKS = [{listed}]")


def test_missing_values_can_be_pasted(load):
    [task] = load(
        "",
        ("    return x, ", "    x[0] = np.nan\n    return x, "),
        ("np.sort(x)", "np.sort(np.nan_to_num(x))"),
    ).values()
    assert "x = np.array([np.nan, " in check_function(extreme_mean, task).message


def test_an_example_is_in_every_check_and_in_the_hand_out(load):
    [task] = load('examples=[([1e-9, 2e-9, 5.0], 1, "low")]').values()

    def no_single_one(x, k, side):
        return extreme_mean(x, k, side) * (k - 1) / (k - 1)

    for judged, seed in [(task, 0), (task, 9), (*thaw(freeze([task])).values(), 0)]:
        assert cases(judged, seed, False)[0].arguments["x"] == [1e-9, 2e-9, 5.0]
        assert "k = 1\n" in check_function(no_single_one, judged, seed=seed).message
