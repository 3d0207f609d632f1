import csv
import json
import os
import pickle
import time

import numpy as np
import pandas as pd
import pytest
from sklearn import linear_model
from sklearn.datasets import load_wine
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.neighbors import KNeighborsClassifier

from mlbasics import GradientBoostingClassifier, KNNClassifier, SGDClassifier
from mlbasics.data import contest_table
from mlbasics.studies.comparison import (
    compare,
    pictures,
    prepare,
    recipes,
    save_comparison,
    study,
    tuning,
    workers,
)
from mlbasics.studies.comparison.parts import Judge
from mlbasics.studies.processes import worker_pool


def table(rows, seed, labels=("a", "b")):
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % 2
    return {
        "$x_": 3 * y + rng.normal(size=rows),
        "town": rng.choice(["p", "q", "r"], rows),
        "y": np.array(labels)[y],
    }


@pytest.fixture
def awkward():
    return compare(table(40, 0, ("=1+1", "$\\bad{$ 猫")))


def test_each_family_keeps_up_with_its_peer(monkeypatch):
    monkeypatch.setattr(tuning, "MOST_TREES", 30)
    result = compare(*load_wine(return_X_y=True))
    train, test, _ = result.features
    y, truth = result.problem.train.y, result.problem.scored.y
    peers = {
        "knn": KNeighborsClassifier(),
        "linear": LogisticRegression(),
        "boosting": HistGradientBoostingClassifier(max_iter=40),
    }
    for name, peer in peers.items():
        assert result.accuracy[name] >= peer.fit(train, y).score(test, truth) - 2.5 / 44
        assert result.accuracy[name] == pytest.approx(
            np.mean(result.predictions[name] == truth)
        )
    assert result.accuracy["majority"] == pytest.approx(np.mean(truth == 1))
    assert result.classes == [0, 1, 2]


def test_the_test_rows_change_no_choice_and_no_other_answer():
    test = table(30, 1)
    other = {**table(30, 2), "y": test["y"][::-1]}
    for name in ("$x_", "town"):
        other[name][:10] = test[name][:10]
    first, second = (compare(table(60, 0), test=rows) for rows in (test, other))
    assert first.settings == second.settings
    for name, predicted in first.predictions.items():
        assert predicted[:10].tolist() == second.predictions[name][:10].tolist()


def test_rows_without_labels_are_predicted():
    test = {"ID": ["far", "near"], "town": ["p", "new"], "$x_": [4.0, -1.0]}
    result = compare(table(40, 0), test=test)
    assert [p.tolist() for p in result.predictions.values()] == [["b", "a"]] * 3
    assert result.summary()["scored_on"] == "held-out"


def test_the_thesis_recipe_loses_the_linear_classifier_to_the_hex_codes():
    result = compare(contest_table(400), as_thesis=True)
    assert result.features.train.max() > 1e11
    assert result.settings["knn"] == {"k": 30, "columns": ["x8"]}
    assert result.accuracy["linear"] < 0.3 < 0.45 < result.accuracy["knn"]


@pytest.mark.parametrize("as_thesis", [False, True])
def test_the_smallest_table(as_thesis):
    result = compare(
        [[0.1, "a"], [0.2, "a"], [5.1, "b"], [5.2, "b"]], as_thesis=as_thesis
    )
    assert result.summary()["training_rows"] + result.summary()["scored_rows"] == 4


def test_saved_labels_stay_text(awkward, tmp_path):
    paths = save_comparison(awkward, tmp_path)
    assert sorted(paths) == sorted(tmp_path.glob("[!.]*"))
    assert sum(path.read_bytes().startswith(b"\x89PNG") for path in paths) == 8
    rows = list(csv.reader(paths[0].read_text("utf-8-sig").splitlines()))
    assert rows[0] == ["row", "true", "knn", "linear", "boosting"]
    assert all(row[1] == ("'=1+1", "$\\bad{$ 猫")[int(row[0]) % 2] for row in rows[1:])
    assert json.loads(paths[1].read_text())["rows"] == 40


def test_an_interruption_leaves_the_folder_as_it_was(awkward, tmp_path, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(pictures, "draw_all", lambda _: [])
    save_comparison(compare(table(20, 0)), tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    monkeypatch.setattr(pictures, "draw_all", interrupt)
    with pytest.raises(KeyboardInterrupt):
        save_comparison(awkward, tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("as_thesis", [False, True])
@pytest.mark.parametrize("labelled", [False, True])
def test_new_rows_are_predicted_as_a_test_table_is(
    tmp_path, monkeypatch, as_thesis, labelled
):
    train, new = (pd.DataFrame(contest_table(n, n).rows()) for n in (150, 30))
    train.to_csv(tmp_path / "train.csv", index=False, header=False)
    new = new[1:].set_axis(new.iloc[0], axis=1).iloc[:, [*range(9), 62][: 9 + labelled]]
    new.to_csv(tmp_path / "new.csv", index=False)
    result = compare(
        tmp_path / "train.csv", test=new, as_thesis=as_thesis, drop=range(9, 62)
    )
    for model in (GradientBoostingClassifier, KNNClassifier, SGDClassifier):
        monkeypatch.setattr(model, "fit", None)
    for rows in (tmp_path / "new.csv", new.iloc[:, ::-1]):
        np.testing.assert_equal(result.predict(rows), result.predictions)
    one = pickle.loads(pickle.dumps(result)).predict(new[:1])
    assert one == {name: labels[:1] for name, labels in result.predictions.items()}
    with pytest.raises(ValueError, match="no column 'x8'"):
        result.predict(new.drop(columns="x8"))


def test_a_rare_class_is_found_and_shown():
    y = (np.arange(4020) % 201 == 0) * 1
    X, U = np.random.default_rng(0).normal(size=(2, 4020, 1)) + 3 * y[:, None]
    result = compare(X, y, test=U, answers=y)
    truth = result.problem.scored.y
    for name, labels in result.predictions.items():
        score = balanced_accuracy_score(truth, labels)
        assert result.balanced_accuracy[name] == pytest.approx(score)
        assert score > 0.75
    assert result.balanced_accuracy["majority"] == 0.5
    assert "aim at balanced accuracy" in str(result)


def test_the_thesis_recipe_has_the_settings_of_the_appendices(monkeypatch):
    monkeypatch.undo()
    recipe = recipes.ThesisRecipe(np.eye(2), np.arange(2), Judge.plain(np.arange(2)))
    trees = recipe.boosting(None).model
    assert (trees.n_estimators, trees.max_depth) == (1900, 10)
    assert (trees.learning_rate, trees.subsample) == (0.01, 0.5)


def test_appendix_2_takes_the_steps_of_scikit_learn():
    X, y = load_wine(return_X_y=True)
    X, y = (X[::3] - X.mean(axis=0)) / X.std(axis=0), y[::3]
    peer = linear_model.SGDClassifier(max_iter=5, tol=None, shuffle=False).fit(X, y)
    ours = recipes.appendix_sgd(len(y)).set_params(
        order=lambda y, *_: np.arange(len(y))
    )
    np.testing.assert_allclose(ours.fit(X, y).coef_, peer.coef_, rtol=1e-6)


def test_the_measure_can_be_overruled():
    y = (np.arange(200) % 10 == 0) * 1
    result = compare(
        np.random.default_rng(0).normal(size=(200, 1)), y, measure="accuracy"
    )
    assert not result.predictions["linear"].any()
    assert "balanced" in str(result)


@pytest.mark.parametrize(("oblique", "rotation"), [(True, "chosen"), (False, None)])
def test_rotations_are_kept_where_they_help(oblique, rotation):
    X = np.random.default_rng(0).uniform(-1, 1, size=(400, 4))
    y = X.sum(axis=1) > 0 if oblique else (X[:, 0] > 0) & (X[:, 1] > 0)
    result = compare(X, y)
    assert result.settings["boosting"]["rotation"] == rotation
    assert result.outcomes["boosting"].model.rotation == rotation


def test_the_cores_change_no_result_and_lose_no_job():
    prepared, parent = prepare(table(80, 0)), os.getpid()

    def slow(_):
        time.sleep(0.3)

    with worker_pool(1) as pool:
        pool.submit(workers.silent).result()  # a process that is not ready takes no job
        two = workers.Workers(pool, 1)
        assert two.run([slow, lambda _: os.getpid()], "", 1, 1)[1] != parent
        shared = study.run_study(prepared, False, False, 0, two)
        with pytest.raises(ValueError, match="many"):
            two.run([slow, lambda _: int("many")], "", 1, 1)
        dying = [slow, lambda _: os.getpid() == parent or os._exit(1)]
        assert two.run(dying, "", 1, 1) == [None, True]
    for result in (compare(table(80, 0), n_jobs=n) for n in (1, 2)):
        assert result.settings == shared.settings
        np.testing.assert_equal(result.predictions, shared.predictions)
        ours, theirs = (r.outcomes["boosting"].plan.evidence for r in (result, shared))
        np.testing.assert_equal(ours.risks, theirs.risks)
