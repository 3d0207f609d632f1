import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.dummy import DummyClassifier

from mlbasics.boosting.voting import VotingClassifier

X, Y = [[0], [1], [2]], ["a", "b", "c"]
MEMBERS = [DummyClassifier(strategy="constant", constant=label) for label in "bbc"]


@pytest.mark.equation("4.1b", "4.1c")
@pytest.mark.parametrize(
    ("vote", "scores", "answer"),
    [("simple", [0, 2 / 3, 1 / 3], "b"), ([1, 1, 5], [0, 2, 5], "c")],
)
def test_votes_by_hand(vote, scores, answer):
    model = VotingClassifier(MEMBERS, vote).fit(X, Y)
    assert_allclose(model.class_scores([[7]]), [scores])
    assert model.predict([[7]]).tolist() == [answer]
    assert not hasattr(MEMBERS[0], "classes_")


@pytest.mark.equation("4.1a")
def test_any_corrective_operation_and_decision_rule():
    def last_with_a_vote(scores):
        return scores.shape[1] - 1 - scores[:, ::-1].argmax(axis=1)

    model = VotingClassifier(MEMBERS, lambda b: np.max(b, axis=0), last_with_a_vote)
    assert model.fit(X, Y).class_scores([[7]]).tolist() == [[0, 1, 1]]
    assert model.predict([[7]]).tolist() == ["c"]


@pytest.mark.parametrize(
    "setting",
    [
        {"base_algorithms": []},
        {"base_algorithms": [len]},
        {"vote": "loud"},
        {"vote": [1, 2]},
        {"vote": [1, -1, 1]},
        {"decide": "argmax"},
    ],
)
def test_a_bad_parameter_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        VotingClassifier(**setting).fit(X, Y)


@pytest.mark.parametrize("number", [-1, 3, 0.5])
def test_a_decision_that_is_no_class_number_is_refused(number):
    model = VotingClassifier(MEMBERS, decide=lambda F: np.full(len(F), number))
    with pytest.raises(ValueError, match="decide must return class numbers"):
        model.fit(X, Y).predict(X)
