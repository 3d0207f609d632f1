"""What a learner reads."""

import sys

import numpy as np
import pytest

from mlbasics.oracle import check_function
from tests.oracle.zoo import student, subtle, wrong_metric, wrong_training


def test_a_wrong_answer_is_shrunk_named_and_placed():
    verdict = check_function(wrong_metric.tests_on_the_training_sample, "knn_loo")
    assert str(verdict).splitlines() == [
        "knn_loo gave a wrong answer",
        "  Smallest failing input found:",
        "    X = np.array([[0.0], [4.0]])",
        "    y = np.array([0, 1])",
        "    max_k = 1",
        "    knn_loo(X, y, max_k)",
        "  Expected:       [2]",
        "  Returned:       [0]",
        "  Also right:     any rule for equal distances or equal votes",
        "  Likely mistake: the object votes for itself",
        "  Formula:        LOO(k) = Σ_i [a(x_i; the sample without x_i, k) ≠ y_i]",
        "  In the book:    equation 2.5, page metric/loo",
    ]


@pytest.mark.parametrize(
    ("task", "function"),
    [
        ("parzen_scores", wrong_metric.product_of_kernels),
        ("potential_charges", wrong_metric.only_a_negative_margin_is_an_error),
        ("rotated_boost_scores", wrong_training.transposed_rotation),
    ],
)
def test_the_input_can_be_pasted_and_gives_what_was_returned(task, function):
    message = check_function(function, task).message
    lines = message.split("  Expected:")[0].splitlines()
    returned = message.split("Returned:")[1].splitlines()
    *statements, call = [line[4:] for line in lines[2:]]
    names = {"np": np, task: function}
    exec("\n".join(statements), names)
    np.testing.assert_allclose(eval(call, names), eval(returned[0]), rtol=1e-6)


def test_an_unknown_mistake_gets_no_name():
    verdict = check_function(
        lambda scores, y: student.margins(scores, y) + 1, "margins"
    )
    assert (verdict.status, verdict.mistake) == ("failed", "")


@pytest.mark.parametrize("seed", [1, 2])
def test_a_slight_error_is_not_named_after_a_mistake_that_changes_nothing(seed):
    def variable_parzen_scores(X, y, U, k, kernel):
        D = student.rho(U, X)
        near, D = student.one_hot(y)[D.argsort()[:, :k]], np.sort(D)
        weights = student.KERNELS[kernel](D[:, :k] / (D[:, [k]] + 1e-5))
        return np.einsum("mk,mkc->mc", weights, near)

    verdict = check_function(variable_parzen_scores, seed=seed)
    assert (verdict.status, verdict.mistake) == ("failed", "")


def test_a_mistake_is_not_named_beside_an_input_that_it_does_not_explain():
    def knn_loo(X, y, max_k):
        errors = wrong_metric.tests_on_the_training_sample(X, y, max_k)
        return np.add(errors, 7 * (len(X) == 2))

    verdict = check_function(knn_loo)
    assert "Returned:       [7]" in verdict.message
    assert verdict.mistake == ""


def test_an_array_of_one_number_stands_for_the_number():
    assert check_function(lambda *a: [student.line_search(*a)], "line_search").passed


@pytest.mark.parametrize(
    ("task", "function", "words"),
    [
        ("margins", lambda scores, y: None, "returned None"),
        ("margins", lambda scores, y: y[:, None], "shape (2, 1), expected shape (2,)"),
        ("margins", lambda scores, y: y * np.nan, "returned NaN"),
        ("margins", lambda scores, y: y + np.inf, "returned infinity"),
        ("margins", lambda scores, y: y.astype(str), "not numbers"),
        ("margins", lambda scores, y: y + 1j, "not numbers"),
        ("margins", lambda scores, y: iter(y), "not numbers"),
        ("margins", lambda scores, y: [[1], [1, 2]], "different lengths"),
        ("margins", lambda scores, y: np.zeros((999, 999)), "shape (999, 999)"),
        ("margins", lambda scores, y: y.fill(0), "changed its argument y"),
        ("margins", lambda scores: 0, "TypeError"),
        (
            "margins",
            lambda scores, y: 1 / 0,
            "ZeroDivisionError: division by zero (line",
        ),
        ("margins", lambda scores, y: sys.exit("\x1b[2J"), r"called exit('\x1b[2J')"),
        ("sgd", lambda *a: np.append(*student.sgd(*a)), "not a pair: (1,), a number"),
        ("margin_loss", lambda loss, M: 0.5, "not a pair"),
        ("margin_loss", lambda loss, M: (M, 0), "one number as result 2"),
        ("line_search", lambda *_: [1, 1], "shape (2,), expected one number"),
        ("line_search", lambda *_: 1e308, "wrong answer"),
        ("parzen_scores", lambda *a: -student.parzen_scores(*a), "wrong answer"),
        ("parzen_scores", lambda *a: 0 * student.parzen_scores(*a), "wrong answer"),
        ("random_rotation", lambda n, seed: np.eye(n), "wrong answer"),
    ],
)
def test_a_malformed_answer_gets_one_clear_line(task, function, words):
    verdict = check_function(function, task)
    assert verdict.status == "failed"
    assert words in verdict.headline
    assert "Expected:" in verdict.message
    assert "Traceback" not in verdict.message


def test_only_a_passed_verdict_is_true():
    def stub(scores, y):
        raise NotImplementedError

    functions = student.margins, wrong_metric.second_best_as_rival, stub
    assert [bool(check_function(f, "margins")) for f in functions] == [
        True,
        False,
        False,
    ]


def test_a_notebook_shows_the_message_as_text():
    def margins(scores, y):
        raise TypeError("<script>alert(1)</script> & co")

    verdict = check_function(margins)
    assert repr(verdict) == verdict.message
    page = verdict._repr_html_()
    assert "<script>" not in page
    assert "&lt;script&gt;alert(1)&lt;/script&gt; &amp; co" in page
    assert "(0 of 1)" in page


def test_a_fault_of_rounding_gets_a_hint():
    verdict = check_function(subtle.root_of_a_negative_number, "knn_predict")
    assert "can fall below 0" in " ".join(verdict.message.split())


@pytest.mark.parametrize(
    ("task", "function"),
    [
        ("knn_predict", wrong_metric.makes_k_odd),
        ("knn_predict", subtle.k_stays_below_the_size),
        ("knn_predict", subtle.counts_in_bytes),
        ("random_rotation", subtle.exponential_of_a_skew_matrix),
    ],
)
def test_a_mistake_that_only_fits_the_failures_is_not_named(task, function):
    verdict = check_function(function, task)
    assert (verdict.status, verdict.mistake) == ("failed", "")


def test_an_unknown_task_is_refused():
    with pytest.raises(ValueError, match="no task '<lambda>'"):
        check_function(lambda: 0)
