import numpy as np
import pytest

from mlbasics.core.margins import margins

SCORES = [[3, 1, 2], [-5, -1, -4], [0, 7, 2]]


@pytest.mark.equation("2.12")
@pytest.mark.parametrize("y", [[0, 1, 2], [1, 5, 7], ["a", "b", "c"]])
def test_margin_is_the_lead_over_the_best_rival(y):
    assert margins(SCORES, y).tolist() == [1, 3, -5]


def test_a_class_may_be_absent():
    assert margins(SCORES, [0, 0, 2]).tolist() == [1, -4, -5]
    assert margins(SCORES, [2, 2, 1], classes=[1, 2, 3]).tolist() == [-2, 3, -7]


def test_equal_scores_have_margin_zero():
    assert margins(np.zeros((2, 2)), [0, 1]).tolist() == [0, 0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((SCORES, ["a", "a", "c"]), "y holds 'a'"),
        ((SCORES, [0, 1]), "each of the 3 rows"),
        ((SCORES, [0, 1, 1], [0, 1]), "each of the 3 columns"),
        (([[1], [2]], [0, 0]), "two or more classes"),
    ],
)
def test_bad_input_names_the_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        margins(*arguments)
