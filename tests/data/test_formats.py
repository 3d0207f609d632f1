"""Quotes, escapes, workbooks, and formats that only look like tables."""

import datetime

import openpyxl
import pytest

from mlbasics.data import load_problem, read_table
from tests.data.tables import HEADER, ROWS, contents, expected, load, save, text


def towns(count, **odd):
    names = [odd.get(f"row{i}", f"town {i % 3}") for i in range(count)]
    return names, [[str(i % 7), name, "ab"[i % 2]] for i, name in enumerate(names)]


@pytest.mark.parametrize("first", [3, 400])
def test_two_cells_that_begin_with_a_quote_swallow_no_rows(tmp_path, first):
    names, rows = towns(500, **{f"row{first}": '"big', f"row{first + 11}": '"small'})
    table = read_table(save(tmp_path, text(rows, ["n", "name", "y"], "\t")))
    assert table.cells(1) == names


def test_a_stray_quote_among_quoted_cells_swallows_no_rows(tmp_path):
    quoted = {f"row{i}": '"a,b"' for i in range(0, 60, 2)}
    _, rows = towns(60, **quoted | {"row11": '"big', "row12": "x", "row13": 'end"'})
    with pytest.raises(ValueError, match="line 13: a quote is never closed"):
        read_table(save(tmp_path, text(rows, ["n", "name", "y"])))


@pytest.mark.parametrize("separator", [",", " ", "\t"])
@pytest.mark.parametrize("place", [3, 400])
def test_the_escape_of_r(tmp_path, separator, place):
    names, rows = towns(500, **{f"row{place}": f'the "old"{separator} mill'})
    rows = [
        [f'"{i + 1}"', n, '"{}"'.format(name.replace('"', '\\"')), f'"{y}"']
        for i, (n, name, y) in enumerate(rows)
    ]
    table = read_table(save(tmp_path, text(rows, ['"n"', '"name"', '"y"'], separator)))
    assert (table.names, table.cells(2)) == (["", "n", "name", "y"], names)


def test_a_quoted_cell_far_down_the_file(tmp_path):
    _, rows = towns(500, row450='"a, ""b"""')
    assert read_table(save(tmp_path, text(rows, None))).cells(1)[450] == 'a, "b"'


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Pets"], [], [*HEADER, "seen"]]:
        book.active.append(row)
    for i, (length, mass, *words) in enumerate(ROWS):
        day = datetime.date(2016, 5, i + 1)
        book.active.append([float(length), int(mass), *words, day])
    book.create_sheet("Notes")
    book.save(tmp_path / "pets.xlsx")
    problem = load_problem(tmp_path / "pets.xlsx", "kind")
    assert contents(problem.table, problem.labels) == expected()
    assert "dates" in problem.columns[-1].remark
    assert "first sheet" in problem.notes[0]
    assert "line 1 ('Pets')" in problem.notes[1]


def test_a_workbook_has_no_thousands_separators(tmp_path):
    book = openpyxl.Workbook()
    for row in [["x", "y"], *[[1.234, "a"], [950, "b"]] * 2]:
        book.active.append(row)
    book.save(tmp_path / "x.xlsx")
    assert load_problem(tmp_path / "x.xlsx").columns[0].values[0] == 1.234


BODY = "1.5\tred\tcat\n2.5\tblue\tdog\n" * 9


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("ARFF", "% pets\n%\n\n@RELATION p\n@attribute x real\n@data\n" + "1,a\n" * 9),
        ("Orange", "x\tc\ty\ncontinuous\tred blue\td\n\t\tclass\n" + BODY),
        ("Orange", "x\tc\ty\nc\td\td\n\t\t\n" + BODY),
        ("Orange", "C#x\tmD#c\tcD#y\n" + BODY),
        ("LibSVM", "+1 1:0.5 2:1 3:0\n-1 1:0.25 2:3 3:1\n" * 9),
        ("LibSVM", "2 13:1 57:-1e-3\n1\n1 40:1 \n" * 9),
        ("JSON Lines", '{"x": 1.5, "y": "cat"}\n{"x": 2.5, "y": "dog"}\n' * 9),
        ("JSON", '[\n {"x": 1.5, "y": "cat"},\n {"x": 2.5, "y": "dog"}\n]\n'),
        ("HTML or XML", "<!DOCTYPE html>\n<p>Not found, sorry</p>\n"),
    ],
)
def test_another_format_is_refused_by_its_name(tmp_path, name, content):
    with pytest.raises(ValueError, match=f"in the {name} format"):
        load(tmp_path, content.replace("\n", "\r\n"))


@pytest.mark.parametrize(
    "content",
    [
        "1 10:30 11:45\n2 12:15 13:00\n" * 9,
        "x\tc\ty\n" + "dark red\tc\td\nblue\tc\tt\n" * 9,
        "\t".join("abcdefghijklmnopqrstuvwxyz")
        + "\n"
        + ("a b c d\t" * 25 + "e f\n") * 18,
        "[m],[kg]\n" + "1,2\n" * 18,
    ],
)
def test_tables_that_resemble_another_format(tmp_path, content):
    assert len(read_table(save(tmp_path, content))) == 18
