import numpy as np
import pytest

from mlbasics.metric.classifier import level
from mlbasics.metric.knn import KNNClassifier
from tests.metric.literal import column


@pytest.mark.equation("2.15")
@pytest.mark.parametrize(
    ("X", "expected"),
    [(column(1, -2, 2), [8, 3, 3]), (column(1, -1, 1), [14 / 3] * 3)],
)
def test_tied_objects_share_the_weights_of_their_ranks(X, expected):
    model = KNNClassifier(3, [8, 4, 2]).fit(X, list("abc"))
    np.testing.assert_allclose(model.gamma([[0]]), [expected])


@pytest.mark.parametrize("unit", [1e-30, 1, 1e30])
@pytest.mark.parametrize("sign", [1, -1])
def test_only_rounding_is_levelled_whatever_the_size_and_sign(unit, sign):
    scores = unit * (sign + np.array([[0, 1e-15], [0, 1e-9]]))
    assert level(scores).argmax(axis=1).tolist() == [0, 1]
    assert level(scores).tolist() == [[scores[0, 1]] * 2, scores[1].tolist()]


def test_among_scores_of_zero_the_first_class_wins():
    assert level(np.array([[0.0, 0, 0], [-1, 0, 0]])).argmax(1).tolist() == [0, 1]
