import numpy as np
import pytest
from sklearn.feature_selection import f_classif

from mlbasics.data import (
    Options,
    contest_table,
    encode,
    encode_as_thesis,
    load_problem,
)
from mlbasics.data.association import correlation_ratio
from mlbasics.data.encoder import (
    category_indicators,
    class_shares,
    fill_missing,
    hex_number,
)
from mlbasics.data.options import LIMITS


def encoded(train, test, how=encode):
    problem = load_problem(train, test=test)
    return how(problem.train, problem.test)


@pytest.mark.equation("6.1a")
def test_hex_number():
    assert hex_number("1f") == 16 + 15
    assert hex_number("00000012e4") == 4096 + 2 * 256 + 14 * 16 + 4


@pytest.mark.equation("6.1b")
def test_missing_cells_take_the_training_mean():
    filled = fill_missing(np.array([np.nan, 100]), np.array([1, np.nan, 5]))
    assert filled.tolist() == [3, 100]
    assert fill_missing(np.array([np.nan]), np.array([1e308, 1e308])) == 1e308


@pytest.mark.equation("6.1c")
def test_indicators():
    table = category_indicators(np.array([2, 0, 7]), np.array([0, 2]))
    assert table.tolist() == [[0, 1], [1, 0], [0, 0]]


@pytest.mark.equation("6.1d")
def test_class_shares():
    known_x, known_y = np.array([0] * 5 + [1]), np.array([1] * 5 + [0])
    shares = class_shares(np.array([0, 9]), known_x, known_y, np.array([0.5, 0.5]))
    np.testing.assert_allclose(shares, [[10 / 25, 15 / 25], [0.5, 0.5]])


@pytest.mark.equation("6.2a")
def test_correlation_ratio():
    rng = np.random.default_rng(0)
    y = rng.integers(4, size=200)
    X = rng.normal(size=(200, 3)) + np.outer(y % 2, [0, 1, 5])
    F = f_classif(X, y)[0]
    np.testing.assert_allclose(correlation_ratio(X, y) ** 2, 3 * F / (3 * F + 196))
    pearson = np.abs(np.corrcoef(X.T, y % 2)[-1, :3])
    np.testing.assert_allclose(correlation_ratio(X, y % 2), pearson)


def test_by_hand():
    train = {"a": [1, None, 5, 3], "b": ["u", "v", "u", None], "y": [0, 0, 1, 1]}
    features = encoded(train, {"a": [None, 7], "b": ["v", "new"], "y": [0, 1]})
    np.testing.assert_allclose(features.test, [[0, 0, 0, 1], [4 / 2**0.5, 0, 0, 0]])
    assert features.owner.tolist() == [0, 1, 1, 1]


def test_as_thesis_by_hand():
    train = {
        "a": ["000a", "001e", None, "000a", "001e"],
        "b": list("uvuvv"),
        "y": [0, 0, 1, 1, 1],
    }
    test = {"a": ["00ff", "?"], "b": ["v", "new"], "y": [0, 1]}
    features = encoded(train, test, encode_as_thesis)
    assert features.train[:, 0].tolist() == [10, 30, 20, 10, 30]
    np.testing.assert_allclose(features.test, [[255, 1], [20, 0.6]])


def test_a_column_known_only_in_held_out_rows_is_no_trouble():
    table = {"a": np.arange(40) % 7, "b": np.full(40, np.nan), "y": np.arange(40) % 2}
    held = [int(i) for i in load_problem(table).scored.ids]
    table["b"][held[:2]] = 1, 2
    problem = load_problem(table)
    for how in (encode, encode_as_thesis):
        assert np.isfinite(how(problem.train, problem.scored).test).all()


def test_many_categories_take_few_features_and_do_not_leak_the_label():
    rng = np.random.default_rng(0)
    table = {
        "c": [f"town {n}" for n in rng.integers(1500, size=3000)],
        "y": rng.integers(2, size=3000),
    }
    features = encoded(table, table)
    assert features.train.shape == (3000, 2)
    assert correlation_ratio(features.train, table["y"]).max() < 0.06
    # With each row's own label counted, as here, noise would pass for a strong feature.
    assert correlation_ratio(features.test, table["y"]).min() > 0.5


@pytest.mark.parametrize("how", [encode, encode_as_thesis])
def test_nothing_is_learned_from_test_rows(how):
    train = contest_table(300)
    first, second = (encoded(train, contest_table(50, seed), how) for seed in (1, 2))
    np.testing.assert_array_equal(first.train, second.train)


def test_the_encoded_size_is_limited(monkeypatch):
    monkeypatch.setitem(LIMITS, "cells once its categories are encoded", 10_000)
    with pytest.raises(ValueError, match="over the limit"):
        encoded(contest_table(100), contest_table(10))


def test_the_generated_table_has_the_contest_form():
    table = contest_table(2000)
    assert table.names == [f"x{j}" for j in range(62)] + ["y"]
    problem = load_problem(table, options=Options())
    assert problem.classes == list("0123456")
    hashed = [
        j for j, column in enumerate(problem.columns) if column.kind == "hex codes"
    ]
    assert hashed == [0, 1, 2, 3, 4, 5, 9, 10, 11, 12, *range(14, 23)]
    assert {len(cell) for j in hashed for cell in table.cells(j)} == {0, 10}
    assert set(table.cells(6) + table.cells(7)) <= {"0", "1", ""}
    features = encode(problem.train, problem.scored)
    assert (
        features.owner[correlation_ratio(features.train, problem.train.y).argmax()] == 8
    )
    assert len(set(table.cells(8))) < 100
