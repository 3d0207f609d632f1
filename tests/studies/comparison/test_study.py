import csv
import json

import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from mlbasics.data import contest_table
from mlbasics.studies.comparison import compare, pictures, save_comparison, tuning


def table(rows, seed, labels=("a", "b")):
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % 2
    return {
        "$x_": 3 * y + rng.normal(size=rows),
        "town": rng.choice(["p", "q", "r"], rows),
        "y": np.array(labels)[y],
    }


@pytest.fixture(autouse=True)
def few_trees(monkeypatch):
    monkeypatch.setattr(tuning, "MOST_TREES", 10)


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
    assert sorted(paths) == sorted(tmp_path.iterdir())
    assert sum(path.read_bytes().startswith(b"\x89PNG") for path in paths) == 8
    rows = list(csv.reader(paths[0].read_text("utf-8-sig").splitlines()))
    assert rows[0] == ["row", "true", "knn", "linear", "boosting"]
    assert all(row[1] == ("'=1+1", "$\\bad{$ 猫")[int(row[0]) % 2] for row in rows[1:])
    assert json.loads(paths[1].read_text())["rows"] == 40


def test_an_interruption_leaves_the_folder_as_it_was(awkward, tmp_path, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    (tmp_path / "predictions.csv").write_text("old")
    monkeypatch.setattr(pictures, "plot_loo", interrupt)
    with pytest.raises(KeyboardInterrupt):
        save_comparison(awkward, tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
