import numpy as np
import pandas as pd
import pytest

from mlbasics.data import Options, as_table, load_problem, read_table
from mlbasics.data.columns import read_column
from tests.data.tables import (
    ROWS,
    cells,
    changed,
    contents,
    expected,
    load,
    save,
    text,
    with_cell,
)


def column_of(values, **options):
    return read_column(as_table({"x": values}), 0, Options(**options), None)


def kinds(table, target=None, **options):
    problem = load_problem(table, target, options=Options(**options))
    return [column.kind for column in problem.columns]


@pytest.mark.parametrize("cell", ["", "NA", "n/a", "?", "NaN", "null", "#DIV/0!", "-"])
def test_missing_numbers(tmp_path, cell):
    length = load(tmp_path, text(with_cell(2, 0, cell))).table.columns[0]
    assert cells(length) == [*expected()[0][:2], None, *expected()[0][3:]]


def test_none_is_a_word_among_words():
    assert cells(column_of(["None", "cat", "?", "NA"])) == ["None", "cat", None, None]


@pytest.mark.parametrize("word", ["oops", "inf", "1_0", "12 kg", "1.2.3", "1e999"])
def test_a_stray_word_is_refused_and_the_named_options_settle_it(tmp_path, word):
    content = text(with_cell(5, 1, word))
    with pytest.raises(
        ValueError,
        match=f"line 7, column 'mass': '{word}'.*--missing.*--categories mass",
    ):
        load(tmp_path, content)
    assert cells(load(tmp_path, content, missing=word).columns[1])[5] is None
    assert cells(load(tmp_path, content, categories="mass").columns[1])[5] == word


def test_a_stray_word_among_flags_or_a_common_one_among_measurements():
    for values in (["0", "1"] * 20 + ["x"], [*map(str, range(20)), *["unknown"] * 30]):
        with pytest.raises(ValueError, match="column of numbers"):
            column_of(values)


@pytest.mark.parametrize(
    "forms", [("{}.5 kg", "{}00 g"), ("{}", "({})"), ("{},23,456",)]
)
def test_amounts_that_cannot_be_read_do_not_become_categories(forms):
    with pytest.raises(ValueError, match="column of numbers"):
        column_of([form.format(i) for i in range(1, 30) for form in forms])


def test_categories_that_look_partly_like_numbers():
    column = column_of(["2", "4", "more"] * 10)
    assert (column.kind, column.levels) == ("categories", ("2", "4", "more"))
    assert "'more'" in column.remark


@pytest.mark.parametrize("values", [["0", "1", "inf"], [0.5, 2, np.inf, -np.inf]])
def test_infinity_makes_no_categories(values):
    with pytest.raises(ValueError, match=r"'inf' stands in a column.*--missing inf"):
        column_of(values * 10)
    assert column_of(values * 10, missing=["inf", "-inf"]).kind == "numbers"


@pytest.mark.parametrize(
    "codes", [["A101", "A102", "A103"], ["221B", "104A"], ["C1234567", "B7654321"]]
)
def test_a_number_with_a_letter_is_no_hex_code(codes):
    assert column_of(codes * 5).kind == "categories"


def test_free_text_is_named_as_such():
    review = [f"I gave it {i % 150} stars, no more" for i in range(200)]
    problem = load_problem({"review": review, "x": X, "y": Y})
    assert problem.columns[0].remark == "free text"


def test_short_words_keep_their_case():
    assert column_of(["AA", "Aa", "aa"]).levels == ("AA", "Aa", "aa")


@pytest.mark.parametrize(
    ("values", "point", "comma"),
    [(["1,234", "5"], 1234, 1.234), (["1.234", "950"], 1.234, 1234)],
)
def test_a_mark_that_can_be_read_both_ways(values, point, comma):
    with pytest.raises(ValueError, match=f"'{values[0]}'.*thousands.*--decimal"):
        column_of(values)
    assert column_of(values, decimal="point").values[0] == point
    assert column_of(values, decimal="comma").values[0] == comma


@pytest.mark.parametrize(
    ("values", "numbers"),
    [
        (["1.234", "2.500"], [1.234, 2.5]),
        (["1,234", "0,125"], [1.234, 0.125]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["1.234", "1.234,5"], [1234, 1234.5]),
        (["−1,5", "1 000,25"], [-1.5, 1000.25]),
        (["5%", "-2.5%", "7%"], [5, -2.5, 7]),
        (["1e5", "2e10"], [1e5, 2e10]),
    ],
)
def test_marks_that_the_column_settles(values, numbers):
    assert cells(column_of(values)) == numbers


@pytest.mark.parametrize(
    "form",
    [
        "2016-05-{:02}",
        "{}/5/2016",
        "{}.05.16",
        "{} May 2016",
        "{:02}.сен",
        "{} сентября 2026 г.",
        "2016-05-01T10:{:02}:00Z",
    ],
)
def test_dates_are_left_out_and_named(form):
    column = column_of([form.format(day) for day in range(1, 20)])
    assert column.kind == "left out"
    assert "dates" in column.remark


def test_hex_codes_are_not_floats_in_either_file(tmp_path):
    codes = ["12e4567890", "0012345678", "00ab12cd34"]
    column = read_column(
        read_table(save(tmp_path, "\n".join(["x", *codes]))), 0, Options(), None
    )
    assert (column.kind, cells(column)) == ("hex codes", codes)
    train = text([[code, y] for code in codes for y in "abab"], ["x", "y"])
    problem = load(tmp_path, train, test="x\n12e4567890\n0012345678\n")
    assert cells(problem.test.columns[0]) == codes[:2]


RNG = np.random.default_rng(0)
Y = np.repeat([0, 1], 100)
X = RNG.normal(size=200)
LONG = RNG.choice(10**6, 200, replace=False) + 10**5


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("id", LONG),
        ("PassengerId", LONG),
        ("user_id", LONG),
        ("№", LONG),
        ("", np.arange(200)),
        ("animal", RNG.permutation(200) + 1),
        ("name", [f"pet {i}" for i in range(200)]),
    ],
)
def test_row_ids_are_left_out(name, values):
    assert kinds({name: values, "x": X, "y": Y}) == ["left out", "numbers"]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("income", LONG),
        ("paid", np.sort(LONG)),
        ("year", np.arange(1820, 2020)),
        ("index", X),
        ("rank", (X + 5 * Y).argsort().argsort()),
        ("store_id", LONG % 5),
    ],
)
def test_features_are_not_taken_for_ids(name, values):
    assert kinds({name: values, "x": X, "y": Y}) == ["numbers", "numbers"]


def test_long_numbers_without_a_name_are_ids_only_if_they_say_nothing():
    assert kinds(np.column_stack([LONG, X, Y]))[0] == "left out"
    assert kinds(np.column_stack([LONG, X, LONG > 600_000]))[0] == "numbers"
    assert (
        kinds(np.column_stack([LONG, X, abs(LONG - 600_000) > 250_000]))[0] == "numbers"
    )


def test_options_keep_and_drop_columns():
    table = {"id": LONG, "x": X, "same": np.ones(200), "y": Y}
    assert kinds(table, numbers="id", drop=1) == ["numbers", "left out", "left out"]
    with pytest.raises(ValueError, match="no column to learn from"):
        kinds(table, drop="x")


def test_tables_in_memory_read_as_the_file_does():
    columns = dict(zip("abcd", expected(), strict=True))
    frame = pd.DataFrame(columns)
    forms = [(columns, None), (frame, "d"), (ROWS, 3), (np.array(ROWS), -1)]
    forms += [(frame.convert_dtypes(), None), (frame[["a", "b", "c"]], frame["d"])]
    forms += [(frame[["a", "b", "c"]], frame[["d"]])]
    for table, target in forms:
        problem = load_problem(table, target)
        assert contents(problem.table, problem.labels) == expected()


def test_missing_cells_in_memory():
    frame = pd.DataFrame(
        {"a": [1, None, 3, 5], "b": ["u", None, "v", "u"], "y": [0, 1] * 2}
    )
    for form in (frame, frame.convert_dtypes(), frame.to_dict("list")):
        a, b = map(cells, load_problem(form).columns)
        assert (a, b) == ([1, None, 3, 5], ["u", None, "v", "u"])


@pytest.mark.parametrize(
    ("table", "target"),
    [
        ([[1, 2], [3]], None),
        ({"a": [1], "b": [1, 2]}, None),
        ([], None),
        (5, None),
        (ROWS, [0, 1]),
    ],
)
def test_misshapen_tables_in_memory(table, target):
    with pytest.raises(ValueError, match=r"length|shape|2 labels for 24 rows"):
        load_problem(table, target)


@pytest.mark.parametrize(
    ("rows", "target", "message"),
    [
        (ROWS, "length", "looks continuous.*--target"),
        (changed(3, lambda _: "cat"), None, "one class only, 'cat'"),
        (
            with_cell(7, 3, "hen"),
            None,
            "line 9, column 'kind': the class 'hen' has one row",
        ),
        (ROWS, "knd", "no column 'knd'.*'kind'"),
        (ROWS, 4, "index from 0 to 3"),
    ],
)
def test_bad_targets(tmp_path, rows, target, message):
    with pytest.raises(ValueError, match=message):
        load(tmp_path, text(rows), target)


@pytest.mark.parametrize("name", ["Y", "label", "Class", "target"])
def test_the_default_target_is_known_by_name_wherever_it_stands(name):
    assert load_problem({name: Y, "pixel0": X, "pixel1": LONG % 3}).target == name


def test_a_coordinate_called_y_is_not_the_target():
    assert load_problem({"label": Y, "x": X, "y": X[::-1]}).target == "label"


def test_numeric_labels_sort_as_numbers_and_have_one_spelling():
    labels = ["10", "2", "2.0", "1e1", "-1", "-1.00"]
    assert load_problem({"x": X[:6], "y": labels}).classes == ["-1", "2", "10"]


def test_rows_without_a_label_are_left_out_and_named(tmp_path):
    problem = load(tmp_path, text(with_cell(3, 3, "?")))
    assert (len(problem.table), len(problem.train) + len(problem.scored)) == (24, 23)
    assert "line 5" in problem.notes[0]
