"""Tables that could be misread in silence, and the options that settle them."""

import numpy as np
import pytest

from mlbasics.data import load_problem
from tests.data.tables import (
    HEADER,
    ROWS,
    cells,
    changed,
    contents,
    expected,
    load,
    text,
    with_cell,
)

REGIONS = changed(3, {"cat": "EU", "dog": "AS"}.get, ROWS[:8]) + changed(
    3, lambda _: "NA", ROWS[8:]
)


def test_a_common_missing_word_in_the_target_may_be_a_class(tmp_path):
    with pytest.raises(ValueError, match=r"'NA', in 16.*--categories kind.*missing NA"):
        load(tmp_path, text(REGIONS), "kind")
    problem = load(tmp_path, text(REGIONS), missing="NA")
    assert len(problem.train) + len(problem.scored) == 8


@pytest.mark.parametrize(
    ("test", "answers"),
    [
        (text(REGIONS), None),
        (
            text([row[:3] for row in REGIONS], HEADER[:3]),
            "\n".join(row[3] for row in REGIONS),
        ),
    ],
    ids=["test", "answers"],
)
def test_categories_keeps_a_class_called_na(tmp_path, test, answers):
    problem = load(tmp_path, text(REGIONS), None, test, answers, categories="kind")
    assert problem.classes == ["AS", "EU", "NA"]
    assert contents(problem.scored, problem.labels) == expected(REGIONS)


def test_categories_keeps_na_in_a_feature(tmp_path):
    rows = changed(2, {"red": "NA", "dark blue": "", "green": "EU"}.get)
    problem = load(tmp_path, text(rows), test=text(rows), categories="colour")
    for sample in (problem.train, problem.scored):
        assert cells(sample.columns[2]) == ["NA", None, "EU"] * 8


@pytest.mark.parametrize("labels", [["0", "1", "NA"], ["a", "b", np.nan]])
def test_labels_that_are_surely_missing(labels):
    problem = load_problem({"x": np.sqrt(range(24)), "y": labels * 8})
    assert problem.classes == labels[:2]


def test_a_mostly_empty_column_is_the_target_only_by_name(tmp_path):
    content = text(ROWS[:4] + changed(3, lambda _: "", ROWS[4:]))
    with pytest.raises(ValueError, match=r"no label in 20 of 24 rows.*--target"):
        load(tmp_path, content)
    assert load(tmp_path, content, "kind").classes == ["cat", "dog"]


def test_the_target_cannot_be_dropped(tmp_path):
    with pytest.raises(ValueError, match="--drop names the target, column 'kind'"):
        load(tmp_path, text(), drop="Kind")


@pytest.mark.parametrize("form", ["{} mm", "{}%", "${}"])
def test_a_unit_in_the_test_file_alone(tmp_path, form):
    with pytest.raises(
        ValueError, match=r"test.csv, line 2, column 'length'.*of numbers, "
    ):
        load(tmp_path, text(), test=text(changed(0, form.format)))


def test_ignored_test_columns_are_named_but_an_id_is_not(tmp_path):
    rows = [[str(i), *row] for i, row in enumerate(ROWS)]
    test = text(rows, ["id", *HEADER[:3], "outcome"])
    (note,) = load(tmp_path, text(), test=test).notes
    assert "column(s) 'outcome' ignored" in note


def test_each_skip_says_how_many_lines_it_took(tmp_path):
    notes = load(tmp_path, text(), skip=["1", "see"]).notes
    assert "--skip 1 left out 3 line(s)" in notes[0]  # 1.50, 1.87 and 10.01
    assert "--skip see left out 0 line(s)" in notes[1]


def test_a_subtotal_is_offered_a_skip(tmp_path):
    content = text([*ROWS[:9], ["Subtotal", "9000", "", ""], *ROWS[9:]])
    with pytest.raises(ValueError, match=r"line 11.*--skip Subtotal"):
        load(tmp_path, content)
    problem = load(tmp_path, content, skip="Subtotal")
    assert contents(problem.table, problem.labels) == expected()


def test_stray_words_are_named_at_once(tmp_path):
    rows = with_cell(2, 1, "heavy")
    rows[5][1] = "light"
    with pytest.raises(ValueError, match=r"--missing heavy --missing light.*--drop"):
        load(tmp_path, text(rows))


def test_a_number_that_became_a_date_is_a_stray_word(tmp_path):
    with pytest.raises(ValueError, match=r"'05.май' stands in a column of numbers"):
        load(tmp_path, text(with_cell(2, 0, "05.май")))


RNG = np.random.default_rng(0)
STEPS = np.cumsum(RNG.integers(1, 12, 120))


def drawn(low, high):
    return RNG.choice(high - low, 120, replace=False) + low


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("student", 20_260_000 + STEPS, "left out"),
        ("student", 310_000 + STEPS, "left out"),
        ("card", np.sort(drawn(10**7, 10**8)), "left out"),
        ("Номер зачётки", drawn(1, 10**6), "left out"),
        ("Код", drawn(1, 10**6), "left out"),
        ("Account number", drawn(10**5, 10**6), "left out"),
        ("Ticket No.", STEPS, "left out"),
        ("Reynolds number", np.sort(drawn(500, 10**6)), "numbers"),
        ("No of visits", STEPS, "numbers"),
        ("Код региона", STEPS % 7, "numbers"),
        ("year", 1200 + STEPS, "numbers"),
        ("price", np.sort(drawn(10**6, 10**7)), "numbers"),
        ("frequency", 10_000 + 100 * np.arange(120), "numbers"),
    ],
)
def test_serial_numbers_in_a_table_sorted_by_class(name, values, kind):
    table = {name: values, "x": np.sqrt(STEPS % 9), "y": np.repeat([0, 1], 60)}
    assert load_problem(table).columns[0].kind == kind
