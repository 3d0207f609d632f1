import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_breast_cancer, load_digits, load_wine, make_blobs
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeRegressor

from mlbasics import RegressionTree
from mlbasics.boosting.estimators import GradientBoostingClassifier as Classifier
from mlbasics.boosting.estimators import GradientBoostingRegressor as Regressor
from mlbasics.core.errors import NotFittedError
from mlbasics.oracle.loops.boosting import boost_scores
from tests.boosting.samples import LeastSquares, noisy_classes, wave

REGRESSION_LOSSES = ["squared", "absolute", "huber"]


class Savage:
    def value(self, M):
        return 4 / (1 + np.exp(M)) ** 2

    def derivative(self, M):
        return -8 * np.exp(M) / (1 + np.exp(M)) ** 3


class Poisson:
    def value(self, f, y):
        return np.exp(f) - y * f

    def gradient(self, f, y):
        return np.exp(f) - y


@pytest.mark.parametrize(
    ("load", "most"), [(load_wine, 0.15), (load_breast_cancer, 0.15)]
)
def test_the_bound_on_alpha_keeps_probabilities_sane(load, most):
    X, U, y, v = train_test_split(*load(return_X_y=True), random_state=1)
    assert log_loss(v, Classifier(max_depth=3).fit(X, y).predict_proba(U)) < most


@pytest.mark.parametrize("options", [{}, {"leaves": "newton", "projections": 1}])
def test_log_loss_on_digits_is_near_scikit_learns(options):
    X, y = load_digits(n_class=5, return_X_y=True)
    X, U, y, v = train_test_split(X, y, random_state=0)
    peer = HistGradientBoostingClassifier(max_iter=30).fit(X, y).predict_proba(U)
    ours = Classifier(**options).fit(X, y).predict_proba(U)
    assert log_loss(v, ours) < 1.1 * log_loss(v, peer)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "options",
    [
        {"loss": "logistic"},
        {"loss": "exponential"},
        {"loss": "exponential", "leaves": "newton"},
        {"loss": "squared"},
        {"loss": "hinge"},
        {"loss": "sigmoid"},
        {"loss": Savage()},
        {"multiclass": "margin"},
        {"multiclass": "one_vs_rest"},
        {"subsample": 0.5},
        {"base_learner": DecisionTreeRegressor(max_depth=3), "subsample": 0.7},
        {"base_learner": RegressionTree(3)},
    ],
    ids=lambda options: "-".join(options),
)
def test_every_variant_learns_uneven_classes_and_lowers_the_risk(options, classes):
    X, y = make_blobs([300, 60, 40][:classes], cluster_std=0.5, random_state=0)
    X, U, y, v = train_test_split(X, y, random_state=0)
    model = Classifier(30, max_depth=3, **options).fit(X, y)
    assert model.score(U, v) > 0.93
    assert (np.diff(model.train_risk_) < 1e-9).all()


def test_classes_of_equal_size_are_learned():
    X, y = make_blobs(300, random_state=0)
    assert Classifier(20).fit(X, y).score(X, y) > 0.9


def test_the_scale_of_the_loss_does_not_matter():
    class Small(Savage):
        def derivative(self, M):
            return super().derivative(M) / 1024

    X, y = noisy_classes()
    ours, small = (Classifier(20, loss=L).fit(X, y) for L in (Savage(), Small()))
    assert_allclose(small.decision_function(X), ours.decision_function(X))


@pytest.mark.parametrize("classes", [2, 3])
def test_boosted_lines_converge_to_logistic_regression(classes):
    X, y = noisy_classes(200, classes)
    model = Classifier(60, 1, base_learner=LeastSquares()).fit(X, y)
    # Large features have small weights, on which the peer's penalty does not tell.
    peer = LogisticRegression(tol=1e-8, max_iter=1000).fit(300 * X, y)
    assert_allclose(model.predict_proba(X), peer.predict_proba(300 * X), atol=1e-3)
    assert not hasattr(model.base_learner, "w")
    assert not hasattr(model, "feature_importances_")


def test_a_poisson_loss_from_outside_fits_large_counts():
    X, log_mean = wave()
    counts = np.random.default_rng(0).poisson(1000 * np.exp(log_mean / 3))
    model = Regressor(loss=Poisson()).fit(X, counts)
    assert model.start_ == pytest.approx(np.log(counts.mean()))
    assert np.median(np.abs(np.exp(model.predict(X)) / counts - 1)) < 0.05


@pytest.mark.parametrize("options", [{}, {"leaves": "newton"}, {"loss": "exponential"}])
def test_a_separated_sample_gives_finite_scores(options):
    model = Classifier(60, 1, 1, **options).fit([[0], [1]], [0, 1])
    assert np.isfinite(model.decision_function([[0], [1]])).all()
    assert model.predict([[0], [1]]).tolist() == [0, 1]


@pytest.mark.parametrize("rotation", [None, "random"])
@pytest.mark.parametrize("values", [(0.3, 0.1 + 0.2), (8e11, 8e11 + 10), (0, 1e200)])
def test_a_threshold_lies_below_the_upper_value(values, rotation):
    X = np.array(values)[:, None]
    assert Classifier(5, rotation=rotation).fit(X, [0, 1]).predict(X).tolist() == [0, 1]


@pytest.mark.parametrize("labels", [[1, 5, 7], ["b", "c", "a"]])
def test_labels_come_back_as_they_were_given(labels):
    X = [[0], [1], [2]]
    model = Classifier(20).fit(X, labels)
    assert model.predict(X).tolist() == labels
    assert model.predict_proba(X).shape == (3, 3)


@pytest.mark.parametrize("loss", REGRESSION_LOSSES)
def test_predictions_include_the_start(loss):
    X, y = [[0], [1]], np.array([100.0, 104])
    model = Regressor(loss=loss).fit(X, y)
    assert_allclose(model.predict(X), y, atol=1e-3)
    risk = model.loss_.value(model.predict(X), y).mean()
    assert model.train_risk_[-1] == pytest.approx(risk)


@pytest.mark.parametrize("loss", REGRESSION_LOSSES)
@pytest.mark.parametrize(("unit", "origin"), [(1, 1e7), (1e-200, 0), (-1e200, 1e203)])
def test_units_and_origin_of_the_targets_do_not_matter(loss, unit, origin):
    (X, y), (U, v) = wave(), wave(seed=1)
    model = Regressor(40, max_depth=3, loss=loss)
    error = np.std(model.fit(X, y).predict(U) - v)
    moved = (model.fit(X, unit * y + origin).predict(U) - origin) / unit
    assert error < 0.35
    assert np.sqrt(np.mean((moved - v) ** 2)) == pytest.approx(error, rel=0.1)


@pytest.mark.parametrize("loss", ["absolute", "huber"])
def test_robust_losses_shrug_off_outliers(loss):
    (X, y), (U, v) = wave(), wave(seed=1)
    y[::20] += 1e6
    assert Regressor(max_depth=3, loss=loss).fit(X, y).score(U, v) > 0.9


def test_the_absolute_loss_leaves_a_much_repeated_median():
    X, y = wave()
    y = np.round(y / 2.5)
    error = np.abs(Regressor(loss="absolute").fit(X, y).predict(X) - y).mean()
    assert error < 0.7 * np.abs(y).mean()


@pytest.mark.parametrize("loss", REGRESSION_LOSSES)
@pytest.mark.parametrize("value", [0, -7.5])
def test_constant_targets_are_reproduced(loss, value):
    X = wave(30)[0]
    assert_allclose(Regressor(5, loss=loss).fit(X, [value] * 30).predict(X), value)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    "options",
    [
        {"max_depth": 8, "min_samples_leaf": 1},
        {"subsample": 0.5, "projections": 2, "leaves": "newton"},
        {"rotation": "random"},
        {"rotation": "random", "base_learner": LeastSquares()},
    ],
    ids=["deep", "options", "rotated", "rotated lines"],
)
def test_stages_risks_and_predictions_agree(options, classes):
    X, U, y, v = train_test_split(*noisy_classes(1800, classes), random_state=0)
    model = Classifier(12, **options).fit(X, y, validation=(U, v))
    for objects, labels, risk in (
        (X, y, model.train_risk_),
        (U, v, model.validation_risk_),
    ):
        bits = log_loss(labels, model.predict_proba(objects)) / np.log(2)
        assert risk[-1] == pytest.approx(bits)
        staged = [log_loss(labels, p) for p in model.staged_predict_proba(objects)]
        assert_allclose(risk[-12:] * np.log(2), staged)
    stages = list(model.staged_decision_function(U))
    assert len(stages) == len(model.estimators_) == 12
    assert_array_equal(list(model.staged_predict(U))[-1], model.predict(U))
    assert_allclose(pickle.loads(pickle.dumps(model)).decision_function(U), stages[-1])
    shorter = Classifier(5, **options).fit(X, y)
    assert_allclose(shorter.decision_function(U), stages[4])


def test_scikit_learn_can_tell_staged_probabilities_by_name():
    assert Classifier().staged_predict_proba.__name__ == "staged_predict_proba"


def test_progress_wraps_the_rounds():
    seen = []

    def progress(rounds):
        for k in rounds:
            yield k
            seen.append((k, len(rounds)))

    Regressor(3, progress=progress).fit(*wave())
    assert seen == [(0, 3), (1, 3), (2, 3)]


def test_many_trees_vote_as_they_do_one_by_one():
    X, y = wave(100)
    model = Regressor(140, max_depth=2).fit(X, y)
    terms = zip(model.alphas_, model.estimators_, strict=True)
    f = model.start_ + 0.1 * sum(alpha * b.predict(X) for alpha, b in terms)
    assert_allclose(model.predict(X), f)


def test_a_loss_without_probabilities_has_no_staged_ones():
    assert not hasattr(Classifier(loss="hinge"), "staged_predict_proba")


def test_patience_keeps_the_rounds_up_to_the_least_validation_risk():
    X, U, y, v = train_test_split(*noisy_classes(200), random_state=0)
    calls = []
    model = Classifier(500, 0.5, patience=7)
    model.fit(X, y, validation=(U, v), on_round=lambda: calls.append(1))
    risk = model.validation_risk_
    assert model.n_estimators_ == risk.argmin() + 1 == len(model.alphas_)
    assert len(calls) == len(risk) == model.n_estimators_ + 7
    assert log_loss(v, model.predict_proba(U)) / np.log(2) == pytest.approx(risk.min())


def test_a_base_learner_sees_only_its_subsample():
    class Counting(LeastSquares):
        def fit(self, X, y):
            super().fit(X, y)
            self.seen = frozenset(X[:, 0])

    model = Regressor(3, subsample=0.25, base_learner=Counting()).fit(*wave())
    assert [len(line.seen) for line in model.estimators_] == [100] * 3
    assert len({line.seen for line in model.estimators_}) == 3


@pytest.mark.equation("4.9b")
@pytest.mark.parametrize(
    "options", [{"max_depth": 1}, {"base_learner": RegressionTree(1)}]
)
def test_importances_count_the_splits(options):
    X, y = wave()
    model = Regressor(30, **options).fit(X, y)
    assert model.split_counts_.sum() == 30
    assert model.split_counts_[2] == 0
    assert_allclose(model.feature_importances_, model.split_counts_ / 30)


def test_rounds_without_weight_add_no_importance():
    model = Classifier(100, 1, 1, loss="hinge").fit(*noisy_classes())
    assert model.split_counts_.sum() == np.count_nonzero(model.alphas_) < 100


def test_a_second_fit_equals_a_fresh_one_and_the_seed_matters():
    X, y = noisy_classes(100, 3)
    settings = {"n_estimators": 5, "subsample": 0.5, "rotation": "random"}
    again = Classifier(**settings).fit(*noisy_classes(features=5)).fit(X, y)
    scores = again.decision_function(X)
    assert_array_equal(Classifier(**settings).fit(X, y).decision_function(X), scores)
    other = Classifier(**settings, random_state=1).fit(X, y)
    assert not np.allclose(other.decision_function(X), scores)


@pytest.mark.parametrize(
    "setting",
    [
        {"n_estimators": 0},
        {"learning_rate": -1},
        {"max_depth": 2.5},
        {"subsample": 1.5},
        {"loss": "cubic"},
        {"loss": "perceptron"},
        {"base_learner": LeastSquares},
        {"base_learner": LeastSquares(), "leaves": "newton"},
        {"base_learner": LogisticRegression()},
        {"rotation": "left"},
        {"rotation": lambda Z, g, rng: np.eye(7)},
        {"rotation": lambda Z, g, rng: np.full((3, 3), np.nan)},
        {"leaves": "green"},
        {"projections": 0},
        {"min_samples_leaf": 0},
        {"max_bins": 1},
        {"start": "one"},
        {"max_alpha": 0},
        {"tolerance": 0},
        {"patience": 3},
        {"scale": "yes"},
        {"random_state": -1},
        {"line_search": "armijo"},
        {"progress": True},
    ],
    ids=lambda setting: next(iter(setting)),
)
@pytest.mark.parametrize("booster", [Classifier, Regressor])
def test_a_bad_parameter_is_named(booster, setting):
    model = booster(**setting)
    with pytest.raises(ValueError, match=next(iter(setting))):
        model.fit(*noisy_classes())
    with pytest.raises(NotFittedError):
        model.staged_predict([[0, 0, 0]])


def test_other_faults_are_named():
    X, y = noisy_classes()
    with pytest.raises(ValueError, match="curvature"):
        Classifier(loss="hinge", leaves="newton").fit(X, y)
    with pytest.raises(ValueError, match="curvature"):
        Regressor(loss="absolute", leaves="newton").fit(X, y)
    with pytest.raises(ValueError, match="pair"):
        Classifier().fit(X, y, validation=X)
    with pytest.raises(ValueError, match="the classes are"):
        Classifier().fit(X, y, validation=(X, y + 5))
    with pytest.raises(ValueError, match="NaN"):
        Classifier(1).fit(X, y).predict([[0, np.nan, 0]])


def test_a_gradient_of_the_wrong_shape_is_refused():
    class Summed(Poisson):
        def gradient(self, f, y):
            return np.sum(f - y)

    with pytest.raises(ValueError, match=r"shapes \(3,\) and \(3,\), .* and \(\)"):
        Regressor(loss=Summed()).fit(*wave())


@pytest.mark.parametrize(
    ("count", "rare", "leaf"), [(100, 50, 10), (100, 7, 7), (100, 2, 5), (900, 450, 20)]
)
def test_the_default_leaf_is_large_but_leaves_room_for_a_rare_class(count, rare, leaf):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(count, 3)), rng.permutation(count) < rare
    default = Classifier(5).fit(X, y).decision_function(X)
    for size in (leaf - 1, leaf, leaf + 1):
        f = Classifier(5, min_samples_leaf=size).fit(X, y).decision_function(X)
        assert np.array_equal(f, default) == (size == leaf)


def test_the_default_search_follows_the_exponential_loss_to_its_minimum():
    X = [[-1, 6], [-4, 0], [2, 1], [0, -1], [5, -4], [-5, -2], [-1, -4]]
    y = [-1, -1, -1, 1, -1, 1, -1]
    model = Classifier(3, 1, 1, loss="exponential", start="zero", max_alpha=np.inf)
    expected = boost_scores(X, y, 3, 1, "exponential")
    assert_allclose(model.fit(X, y).decision_function(X), expected, rtol=1e-3)
