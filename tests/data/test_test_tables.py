import numpy as np
import pytest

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

TRAIN = text()
FEATURES = [row[:3] for row in ROWS]
NUMBERED = [[str(100 + i), *row] for i, row in enumerate(FEATURES)]
KINDS = [row[3] for row in ROWS]
ANSWERS = [[str(100 + i), kind] for i, kind in enumerate(KINDS)]


@pytest.mark.parametrize(
    "test",
    [
        text([row[::-1] for row in ROWS], HEADER[::-1]),
        text([[str(i), *row] for i, row in enumerate(ROWS)], ["ID", *HEADER]),
        text([[str(i), *row] for i, row in enumerate(ROWS)], None),
        text(header=[f" {name.upper()}" for name in HEADER], separator=";"),
        text(header=None),
        text(changed(2, str.upper)).encode("utf-16"),
    ],
    ids=["order", "id", "id, no header", "names", "no header", "case"],
)
def test_a_test_file_is_lined_up_with_the_training_file(tmp_path, test):
    problem = load(tmp_path, TRAIN, test=test)
    assert contents(problem.scored, problem.labels) == expected()
    assert len(problem.train) == 24


@pytest.mark.parametrize(
    "test",
    [
        text(FEATURES, HEADER[:3]),
        text(FEATURES, None),
        text(NUMBERED, None),
        text(changed(3, lambda _: "?")),
        text(changed(3, lambda _: "")),
    ],
    ids=["header", "no header", "id", "question marks", "empty"],
)
def test_without_labels_a_part_of_the_training_file_is_scored(tmp_path, test):
    problem = load(tmp_path, TRAIN, test=test)
    assert list(map(cells, problem.test.columns)) == expected()[:3]
    assert (len(problem.train), len(problem.scored)) == (18, 6)
    assert np.bincount(problem.scored.y).tolist() == [3, 3]


def test_a_test_file_of_one_row(tmp_path):
    for header in (HEADER, None):
        problem = load(tmp_path, TRAIN, test=text(ROWS[:1], header))
        assert contents(problem.scored, problem.labels) == expected(ROWS[:1])


def test_labels_spelled_differently_are_matched_and_named(tmp_path):
    problem = load(tmp_path, TRAIN, test=text(changed(3, "{}.".format)))
    assert contents(problem.scored, problem.labels) == expected()
    assert "spelled differently" in problem.notes[0]
    assert "'cat.' as 'cat'" in problem.notes[0]


def test_one_point_nought_is_one(tmp_path):
    train = text(changed(3, {"cat": "0", "dog": "1"}.get))
    problem = load(
        tmp_path, train, test=text(changed(3, {"cat": "0.0", "dog": "1.0"}.get))
    )
    assert problem.scored.y.tolist() == [0, 1] * 12


def test_other_labels_are_refused_but_a_rare_new_class_is_an_error(tmp_path):
    with pytest.raises(ValueError, match=r"line 3.*'hound' is none of the training"):
        load(tmp_path, TRAIN, test=TRAIN.replace("dog", "hound"))
    problem = load(tmp_path, TRAIN, test=text(with_cell(0, 3, "hen")))
    assert (problem.classes, problem.labels[problem.scored.y[0]]) == (
        ["cat", "dog"],
        "hen",
    )
    assert "count as errors" in problem.notes[0]


def test_new_categories_are_named(tmp_path):
    problem = load(tmp_path, TRAIN, test=text(with_cell(0, 2, "pink")))
    assert "'pink' was not seen" in problem.notes[0]


@pytest.mark.parametrize(
    ("test", "message"),
    [
        (
            text([row[1:] for row in ROWS], HEADER[1:]),
            "no column 'length'.*--drop length",
        ),
        (text([row[:2] for row in ROWS], None), "has 2 columns"),
        (text(with_cell(1, 1, "heavy")), "test.csv, line 3, column 'mass': 'heavy'"),
        (text(changed(2, "not {}".format)), "nor is any other cell"),
        (text(changed(0, "{} in".format)), "numbers in 'cm'"),
    ],
    ids=["column", "width", "word", "categories", "unit"],
)
def test_a_test_file_that_does_not_fit(tmp_path, test, message):
    with pytest.raises(ValueError, match=message):
        load(tmp_path, text(changed(0, "{} cm".format)), test=test)


@pytest.mark.parametrize(
    "answers",
    [
        "\n".join(KINDS),
        "\n".join(["y", *KINDS]),
        "\n".join(["the right answer", *KINDS]),
        text(ANSWERS, ["ID", "y"], ";"),
        text(ANSWERS[::-1], ["id", "kind"]),
        text([row[::-1] for row in ANSWERS[::-1]], ["guess", "ID"]),
        text(ANSWERS, None),
    ],
    ids=["bare", "y", "words", "ids", "reversed", "id last", "no header"],
)
def test_answers(tmp_path, answers):
    test = text(NUMBERED, ["ID", *HEADER[:3]])
    problem = load(tmp_path, TRAIN, test=test, answers=answers)
    assert contents(problem.scored, problem.labels) == expected()
    assert (problem.scored.id_name, problem.scored.ids[:2]) == ("ID", ["100", "101"])


def test_answers_with_spaces_in_them(tmp_path):
    answers = "\n".join(row[2] for row in ROWS)
    test = text([[*row[:2], row[3]] for row in ROWS], ["length", "mass", "kind"])
    problem = load(tmp_path, TRAIN, "colour", test, answers)
    assert contents(problem.scored, problem.labels)[-1] == expected()[2]


def test_answers_that_do_not_fit(tmp_path):
    test = text(NUMBERED, ["ID", *HEADER[:3]])
    for extra in (KINDS[:-1], [*KINDS, "cat"]):
        with pytest.raises(ValueError, match=f"{len(extra)} answers.* 24 rows"):
            load(tmp_path, TRAIN, test=test, answers="\n".join(extra))
    with pytest.raises(ValueError, match="no answer for '100'"):
        load(
            tmp_path,
            TRAIN,
            test=test,
            answers=text(changed(0, "9{}".format, ANSWERS), ["ID", "y"]),
        )
    with pytest.raises(ValueError, match="pass --test too"):
        load(tmp_path, TRAIN, answers="cat")
