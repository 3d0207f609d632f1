"""Code that covers a part is judged on it, and wrong code does not pass as partial."""

import numpy as np
import pytest

from mlbasics.oracle import TASKS, Settings, check_function
from mlbasics.oracle.cases import cases
from mlbasics.oracle.course import builtin
from mlbasics.oracle.judge import judge
from mlbasics.oracle.worker import reply_to
from tests.oracle.zoo import conventional, student, wrong_metric
from tests.oracle.zoo.student import KERNELS, one_hot, rho

FOUR = "kernel = triangular, gaussian, epanechnikov, rectangular (4 of 5)"


@pytest.fixture(autouse=True)
def _no_shrinking(monkeypatch):
    monkeypatch.setattr("mlbasics.oracle.shrinking.SECONDS", 0)


def outcome(function, task):
    verdict = check_function(function, task)
    return verdict.status, pytest.approx(verdict.credit), verdict.coverage


def but_the_quartic(instead, others=student.parzen_scores):
    return lambda *a: instead() if a[-1] == "quartic" else others(*a)


def not_yet():
    raise NotImplementedError


def own_error():
    raise ValueError("unknown kernel")


@pytest.mark.parametrize(
    "refusal", [not_yet, own_error, lambda: {}["quartic"], lambda: None]
)
def test_a_refused_part_is_left_out(refusal):
    assert outcome(but_the_quartic(refusal), "parzen_scores") == ("passed", 0.8, FOUR)


@pytest.mark.parametrize(
    "bug", [lambda: 1 / 0, lambda: max(np.ones(2), 0), lambda: {}["h"], lambda: 0]
)
def test_a_bug_in_a_part_is_no_refusal(bug):
    assert outcome(but_the_quartic(bug), "parzen_scores") == ("failed", 0.8, FOUR)


def test_a_refusal_does_not_excuse_the_rest():
    function = but_the_quartic(not_yet, wrong_metric.class_densities)
    verdict = check_function(function, "parzen_scores")
    assert (verdict.status, verdict.credit) == ("failed", 0)
    assert "mean over its class" in verdict.mistake


def test_refusing_the_hard_cases_of_a_part_fails():
    def parzen_scores(X, y, U, h, kernel):
        assert len(X) < 20
        return student.parzen_scores(X, y, U, h, kernel)

    assert not check_function(parzen_scores)


def test_an_ignored_option_is_one_part():
    euclidean = outcome(lambda X, U, p: rho(U, X), "minkowski_table")
    assert euclidean == ("passed", 0.2, "p = 2.0 (1 of 5)")
    no_root = outcome(lambda X, U, p: rho(U, X) ** 2, "minkowski_table")
    assert no_root == ("failed", 0, "")
    misused = outcome(lambda X, U, p: rho(U, X) ** (2 / p), "minkowski_table")
    assert misused == ("failed", 0.2, "p = 2.0 (1 of 5)")


def test_one_loss_may_follow_a_convention():
    verdict = check_function(
        lambda *a: conventional.nats_and_halves(*a[:-1], "logistic"), "sgd"
    )
    assert verdict.headline == (
        "sgd passed, but covers only loss = logistic (1 of 6), by the convention "
        '"natural logarithm"'
    )


def test_one_part_gets_as_many_cases_as_the_whole():
    calls = []

    def sgd(*arguments):
        assert arguments[-1] == "hinge"
        calls.append(repr(arguments))
        return student.sgd(*arguments)

    assert check_function(sgd)
    assert len(set(calls)) >= TASKS["sgd"].count


def two_counters(X, y, U, k):
    return np.eye(2)[y][rho(U, X).argsort(axis=1)[:, :k]].sum(axis=1).argmax(axis=1)


def in_the_plane(X, y, U, k):
    (a, b), (c, d) = X.T, U.T
    return student.knn_predict(np.c_[a, b], y, np.c_[c, d], k)


def both_limits(X, y, U, k):
    assert X.shape[1] == 2
    return two_counters(X, y, U, k)


def breaks_on_twelve_classes(X, y, U, k):
    return np.eye(10)[y][rho(U, X).argsort(axis=1)[:, :k]].sum(axis=1).argmax(axis=1)


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (two_counters, ("passed", 0.5, "two classes")),
        (in_the_plane, ("passed", 0.5, "two features")),
        (both_limits, ("passed", 0.25, "two classes; two features")),
        (wrong_metric.median_label, ("failed", 0.5, "two classes")),
        (lambda X, y, U, k: two_counters(X, y, U, k + 1), ("failed", 0, "")),
        (breaks_on_twelve_classes, ("failed", 0, "")),
    ],
)
def test_limits_of_size(function, expected):
    assert outcome(function, "knn_predict") == expected


def test_a_part_that_hangs_costs_only_itself():
    hung = []

    def ask(case):
        if case.arguments["kernel"] != "quartic":
            return [reply_to(student.parzen_scores, case.arguments)]
        hung.append(case)
        return [{"fault": "did not finish", "fatal": True}]

    verdict = judge(TASKS["parzen_scores"], ask, Settings())
    assert (verdict.status, verdict.coverage, len(hung)) == ("failed", FOUR, 1)
    assert "did not finish" in verdict.headline


@pytest.mark.parametrize("Q", [0, np.nan, None])
def test_each_result_of_a_pair_earns_its_share(Q):
    assert outcome(lambda *a: (student.sgd(*a)[0], Q), "sgd") == ("failed", 0.5, "")


def test_a_narrowed_task_offers_no_convention_of_another_part():
    statement = builtin("sgd", loss="logistic").statement
    assert "natural logarithm" in statement
    assert "half square" not in statement


@pytest.mark.parametrize(
    "function",
    [
        wrong_metric.gaussian_without_the_half,
        wrong_metric.clips_after_squaring,
        wrong_metric.class_densities,
        wrong_metric.product_of_kernels,
        lambda X, y, U, h, kernel: KERNELS[kernel](rho(U, X) ** 2 / h) @ one_hot(y),
        lambda X, y, U, h, kernel: np.zeros((len(U), 1)),
    ],
)
def test_the_labels_of_wrong_scores_fail(function):
    verdict = check_function(lambda *a: function(*a).argmax(axis=1), "parzen_scores")
    assert (verdict.status, verdict.convention) == ("failed", "labels")


def test_a_counterexample_is_none_that_a_convention_explains(monkeypatch):
    monkeypatch.setattr("mlbasics.oracle.shrinking.SECONDS", 5)

    def knn_loo(X, y, max_k):  # shares, and wrong from four objects on
        return student.knn_loo(X, y, max_k) / len(X) + 0.01 * (len(X) > 3)

    labels = check_function(knn_loo).message.split("y = np.array([")[1].split("]")[0]
    assert len(labels.split(",")) == 4


def test_a_narrowed_task_has_only_its_own_cases_and_says_so():
    task = builtin("parzen_scores", points=4, kernel=["gaussian", "quartic"], classes=2)
    drawn = [case.arguments for case in cases(task, 0, True)]
    assert len(drawn) >= task.count
    assert {(a["kernel"], max(a["y"])) for a in drawn} == {
        ("gaussian", 1),
        ("quartic", 1),
    }
    assert "triangular" not in task.statement
    assert "2 classes" in task.statement
    assert check_function(student.parzen_scores, task).points == 4
    assert check_function(but_the_quartic(not_yet), task).points == 2


def test_a_required_convention_is_the_only_one_that_passes():
    nats = builtin("margin_loss", loss="logistic", convention="natural logarithm")
    bits = builtin("margin_loss", loss="logistic", convention="book")
    assert "ln(1 + exp(−M))" in nats.statement
    assert check_function(conventional.natural_logarithm, nats).credit == 1
    for function, task, found in [
        (student.margin_loss, nats, "book"),
        (conventional.natural_logarithm, bits, "natural logarithm"),
    ]:
        verdict = check_function(function, task)
        assert (verdict.status, verdict.convention, verdict.mistake) == (
            "failed",
            found,
            "",
        )


def test_a_convention_does_not_excuse_a_trap():
    verdict = check_function(conventional.natural_logarithm, "margin_loss", traps=True)
    assert "overflows" in verdict.message
    assert not verdict
