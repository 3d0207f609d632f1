"""What every estimator promises, whatever its family."""

import copyreg
import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from IPython.lib.pretty import pretty
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import ensemble, metrics, multiclass, multioutput
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor
from sklearn.datasets import load_iris
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.model_selection import (
    GridSearchCV,
    TunedThresholdClassifierCV,
    cross_val_predict,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import shuffle
from sklearn.utils.estimator_checks import check_estimator

import mlbasics
from mlbasics import GradientBoostingRegressor, NotFittedError, RegressionTree
from mlbasics.core.estimator import Classifier, Estimator

KINDS = [
    kind
    for kind in map(vars(mlbasics).get, mlbasics.__all__)
    if isinstance(kind, type) and issubclass(kind, Estimator)
]
CLASSIFIERS = [kind for kind in KINDS if issubclass(kind, Classifier)]
X, Y = IRISES, _ = load_iris(return_X_y=True)

every_estimator = pytest.mark.parametrize("kind", KINDS)
every_classifier = pytest.mark.parametrize("kind", CLASSIFIERS)


def quick(kind):
    model = kind()
    if "n_estimators" in model.get_params():
        model.set_params(n_estimators=12, learning_rate=0.3)
    return model


def answers(model, X):
    return getattr(model, "class_scores", model.predict)(X)


@every_estimator
def test_every_check_of_scikit_learn_passes(kind):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* does not inherit from")
        # The checks train on random labels, which potentials rightly fail to learn.
        warnings.filterwarnings("ignore", category=mlbasics.ConvergenceWarning)
        warnings.filterwarnings("always", "A column-vector y")
        results = check_estimator(quick(kind), on_fail=None, on_skip=None)
    failed = {
        r["check_name"]: r["exception"] for r in results if r["status"] == "failed"
    }
    assert failed == {}
    assert sum(r["status"] == "passed" for r in results) > 40


@every_estimator
def test_pipelines_searches_and_cross_validation(kind):
    model = quick(kind)
    name, value = next(iter(model.get_params().items()))
    pipeline = make_pipeline(StandardScaler(), model)
    rows = np.random.default_rng(0).permutation(len(Y))
    scores = cross_val_score(pipeline, X[rows], Y[rows], cv=3, error_score="raise")
    assert scores.mean() > 0.8
    search = GridSearchCV(pipeline, {f"{kind.__name__.lower()}__{name}": [value]}, cv=3)
    assert search.fit(X[rows], Y[rows]).best_score_ == pytest.approx(scores.mean())


@every_classifier
@pytest.mark.parametrize("labels", [[1, 5, 7], ["a", "b", "c"], [-1.0, 0.0, 2.0]])
def test_labels_come_back_as_they_were_given(kind, labels):
    labels = np.array(labels)
    expected = labels[quick(kind).fit(X, Y).predict(X)]
    model = quick(kind).fit(X.tolist(), labels[Y].tolist())
    assert_array_equal(model.predict(X.tolist()), expected)
    assert_array_equal(labels[model.class_scores(X).argmax(axis=1)], expected)
    if hasattr(model, "predict_proba"):
        assert_allclose(model.predict_proba(X) @ np.ones(3), 1)


@every_classifier
@pytest.mark.parametrize("dtype", ["string", "category", object])
def test_data_frames(kind, dtype):
    frame = pd.DataFrame(X, columns=list("abcd"), index=range(150, 0, -1))
    labels = pd.Series(np.array(["x", "y", "z"])[Y], dtype=dtype)
    model = quick(kind).fit(frame, labels)
    assert model.score(frame, labels) == quick(kind).fit(X, Y).score(X, Y)
    with pytest.raises(ValueError, match="same columns in the same order"):
        model.predict(frame[list("bacd")])


@every_estimator
def test_a_fitted_model_owns_its_data_and_pickles(kind):
    own_X, own_y = X.copy(), Y.copy()
    model = quick(kind).fit(own_X, own_y)
    expected = answers(model, own_X)
    assert_array_equal(own_X, X)
    own_X[:], own_y[:] = 0, 0
    assert_array_equal(answers(pickle.loads(pickle.dumps(model)), X), expected)


@every_estimator
def test_a_second_fit_equals_a_fresh_one(kind):
    model = quick(kind).fit(pd.DataFrame(X[:100, :2], columns=["a", "b"]), Y[:100])
    assert_array_equal(answers(model.fit(X, Y), X), answers(quick(kind).fit(X, Y), X))
    assert not hasattr(model, "feature_names_in_")


@every_estimator
def test_a_refused_fit_loses_nothing(kind):
    model = quick(kind).fit(X, Y)
    expected = answers(model, X)
    with pytest.raises(ValueError, match="150"):
        model.fit(X[:, :2], Y[1:])
    assert_array_equal(answers(model, X), expected)


@every_estimator
@pytest.mark.parametrize("unit", [2.0**600, 2.0**-600])
def test_the_unit_of_the_features_changes_nothing(kind, unit):
    expected = quick(kind).fit(X, Y).predict(X)
    assert_allclose(quick(kind).fit(X * unit, Y).predict(X * unit), expected)


@every_estimator
def test_small_integers_do_not_wrap_round(kind):
    whole = np.round(X * 30).astype(np.uint8)
    expected = answers(quick(kind).fit(whole * 1.0, Y), whole * 1.0)
    assert_array_equal(answers(quick(kind).fit(whole, Y), whole), expected)


@every_estimator
def test_an_unfitted_model_says_so(kind):
    with pytest.raises(NotFittedError, match="call fit") as caught:
        kind().predict(X)
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), NotFittedError)


@every_estimator
@pytest.mark.parametrize(
    ("features", "cause"),
    [
        (X[:, :3], "X has 3 features"),
        (X[0], "Reshape your data"),
        ([[1, 2, 3, 4], [1, 2, np.nan, 4]], r"X\[1, 2\] is NaN"),
        ([[1, 2, 3, 4], [1, 2]], "rows of X differ in length"),
        ([[1, 2, 3, "four"]], "numbers only"),
        (np.ma.masked_equal([[1, 2, 3, 4]], 4), "masked"),
    ],
)
def test_bad_features_name_the_cause(kind, features, cause):
    with pytest.raises(ValueError, match=cause):
        quick(kind).fit(X[::5], Y[::5]).predict(features)


@every_classifier
@pytest.mark.parametrize(
    ("y", "cause"),
    [
        (["a"] * 150, "one class only"),
        (pd.Series(["a"] * 150), "one class only"),
        (X[:, 0], "looks continuous"),
        ([np.nan, *Y[1:]], r"y\[0\] is NaN"),
        ([*"ab" * 74, "a", np.nan], r"y\[149\] is nan"),
        ([*"ab" * 74, "a", None], r"y\[149\] is None"),
        (np.eye(3)[Y], "one answer for each of the 150 rows"),
    ],
)
def test_bad_labels_name_the_cause(kind, y, cause):
    with pytest.raises(ValueError, match=cause):
        kind().fit(X, y)


def test_text_is_not_scored_against_numbers():
    with pytest.raises(ValueError, match="text never equals a number"):
        mlbasics.KNNClassifier().fit(X, Y).score(X, Y.astype(str))


def test_r_squared_by_hand():
    tree = RegressionTree(max_depth=1).fit([[0], [1]], [0, 4])
    # The answers 0, 4, 4 miss by 1 + 1 + 1, and y spreads by 4 + 0 + 4.
    assert tree.score([[0], [1], [1]], [1, 3, 5]) == 1 - 3 / 8


def test_parameters_reach_a_model_inside():
    model = GradientBoostingRegressor()
    model.set_params(base_learner__max_depth=2, base_learner=RegressionTree())
    assert model.get_params()["base_learner__max_depth"] == 2
    assert repr(model) == (
        "GradientBoostingRegressor(base_learner=RegressionTree(max_depth=2))"
    )
    with pytest.raises(ValueError, match="no parameter 'depth'"):
        model.set_params(depth=2)


def test_a_second_base_class_hears_of_its_subclasses():
    class Named:
        def __init_subclass__(cls, name):
            cls.name = name

    class Tree(RegressionTree, Named, name="oak"):
        pass

    assert Tree.name == "oak"


@every_classifier
@pytest.mark.parametrize("two", [True, False])
def test_every_scorer_sees_the_answers_that_it_is_meant_for(kind, two):
    y = np.where(Y == 1, "yes", "no") if two else Y
    model = quick(kind).fit(X[::2], y[::2])
    U, v, a = X[1::2], y[1::2], model.predict(X[1::2])
    expected = {
        "accuracy": metrics.accuracy_score(v, a),
        "balanced_accuracy": metrics.balanced_accuracy_score(v, a),
        "f1_macro": metrics.f1_score(v, a, average="macro"),
        "matthews_corrcoef": metrics.matthews_corrcoef(v, a),
    }
    if hasattr(model, "predict_proba"):
        p = model.predict_proba(U)[:, 1] if two else model.predict_proba(U)
        expected["neg_log_loss"] = -metrics.log_loss(v, p)
        expected["roc_auc_ovr"] = metrics.roc_auc_score(v, p, multi_class="ovr")
        if two:
            expected["roc_auc"] = metrics.roc_auc_score(v, p)
    found = metrics.check_scoring(model, list(expected))(model, U, v)
    assert found == pytest.approx(expected)


@every_estimator
def test_no_applicable_scorer_fails(kind):
    y = np.sign(Y) if kind in CLASSIFIERS else X[:, 0]
    model = quick(kind).fit(X[:, 1:], y)
    # A scorer applies if it serves scikit-learn's forest, and we have its method.
    peer = ensemble.RandomForestClassifier
    peer = (peer if kind in CLASSIFIERS else ensemble.RandomForestRegressor)(3)
    peer.fit(X[:, 1:], y)
    served = 0
    for name in metrics.get_scorer_names():
        scorer = metrics.get_scorer(name)
        with warnings.catch_warnings(action="ignore"):
            try:
                scorer(peer, X[:, 1:], y)
            except (ValueError, AttributeError):
                continue
            if any(hasattr(model, m) for m in np.atleast_1d(scorer._response_method)):
                assert np.isfinite(scorer(model, X[:, 1:], y)), name
                served += 1
    assert served > 15


# One feature alone cannot part the classes, and potentials rightly say so.
@pytest.mark.filterwarnings("ignore::mlbasics.ConvergenceWarning")
@every_classifier
def test_classifiers_inside_meta_estimators(kind):
    model, (X, y) = quick(kind), shuffle(IRISES, np.sign(Y), random_state=0)
    outer = [
        ensemble.StackingClassifier([("ours", model)], cv=2),
        ensemble.BaggingClassifier(model, n_estimators=3, random_state=0),
        ensemble.VotingClassifier([("ours", model)]),
        make_pipeline(
            SequentialFeatureSelector(model, n_features_to_select=1, cv=2), model
        ),
    ]
    if hasattr(model, "predict_proba"):
        outer += [
            ensemble.VotingClassifier([("ours", model)], voting="soft"),
            CalibratedClassifierCV(model, cv=2),
            TunedThresholdClassifierCV(model, cv=2),
            multiclass.OneVsRestClassifier(model),
            multiclass.OneVsOneClassifier(model),
        ]
        p = cross_val_predict(model, X, y, cv=2, method="predict_proba")
        assert np.mean(p.argmax(axis=1) == y) > 0.95
        effect = partial_dependence(model.fit(X, y), X, [2], grid_resolution=3)
        assert effect["average"].shape == (1, 3)
    for each in outer:
        assert each.fit(X, y).score(X, y) > 0.95, each


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in CLASSIFIERS])
def test_regressors_inside_meta_estimators(kind):
    model, (X, y) = quick(kind), shuffle(IRISES, IRISES[:, 2], random_state=0)
    for each in (
        ensemble.StackingRegressor([("ours", model)], cv=2),
        ensemble.BaggingRegressor(model, n_estimators=3, random_state=0),
        ensemble.AdaBoostRegressor(model, n_estimators=3, random_state=0),
        TransformedTargetRegressor(model, func=np.log, inverse_func=np.exp),
    ):
        assert each.fit(X, y).score(X, y) > 0.9, each
    assert multioutput.MultiOutputRegressor(model).fit(X, X).score(X, X) > 0.9
    importance = permutation_importance(model.fit(X, y), X, y, random_state=0)
    assert importance.importances_mean.argmax() == 2


@every_estimator
@pytest.mark.parametrize(
    "columns",
    [
        ["a", "b", 2019, 2020],
        [2017, 2018, 2019, 2020],
        [0, 1, 2, 3],
        pd.MultiIndex.from_product([["sepal", "petal"], ["length", "width"]]),
    ],
)
def test_reordered_columns_are_refused_whatever_their_names(kind, columns):
    frame = pd.DataFrame(X, columns=columns)
    model = quick(kind).fit(frame, Y)
    assert_array_equal(model.predict(pd.DataFrame(X)), model.predict(frame))
    with pytest.raises(ValueError, match="same columns in the same order"):
        model.predict(frame.iloc[:, [0, 1, 3, 2]])


@every_estimator
@pytest.mark.parametrize("stamp", [{}, {"pickled by": "0.0.1"}])
def test_a_pickle_of_another_version_is_refused(kind, stamp):
    class Old:
        def __reduce__(self):
            return copyreg._reconstructor, (kind, object, None), vars(kind()) | stamp

    with pytest.raises(ValueError, match="another version"):
        pickle.loads(pickle.dumps(Old()))


@every_estimator
def test_a_notebook_shows_a_fitted_model_in_a_few_lines(kind):
    model = quick(kind).fit(X, Y)
    lines = pretty(model).splitlines()
    assert lines[0] == repr(model)
    assert 1 < len(lines) < 40
    assert max(map(len, lines[1:])) < 100
