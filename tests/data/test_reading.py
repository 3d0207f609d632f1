import io
import zipfile

import numpy as np
import pytest

from mlbasics.data import Options, read_table
from mlbasics.data.options import LIMITS
from tests.data.tables import (
    HEADER,
    ROWS,
    changed,
    contents,
    expected,
    load,
    save,
    text,
    with_cell,
)

CLEAN = text()
LINES = CLEAN.splitlines(keepends=True)
BARE = text(header=None)
QUOTED = [[f'"{cell}"' for cell in row] for row in ROWS]
COMMAS = changed(0, lambda cell: cell.replace(".", ","))
THOUSANDS = changed(1, lambda cell: f"{int(cell):,}")

UNTIDY = {
    "semicolons": text(separator=";"),
    "tabs": text(separator="\t"),
    "pipes": text(separator=" | "),
    "comma and space": text(separator=", "),
    "runs of spaces": text(QUOTED, separator="   "),
    "spaces and tabs": text(QUOTED, separator=" \t").replace("\n", " \n  "),
    "quotes": text(QUOTED),
    "single quotes": text([[f"'{cell}'" for cell in row] for row in ROWS]),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a bom": CLEAN.encode("utf-16-le"),
    "no header": BARE,
    "title": "Pets of the street\n" + CLEAN,
    "title with a comma": "Pets, 2016\n\n" + CLEAN,
    "title as wide as the table": "Pets, cats, dogs, 2016\n\n" + CLEAN,
    "padded title": "Pets,,,\n,,,\n" + CLEAN,
    "details": "Exported:,2016-05-01,,\nRows:,24,,\n" + CLEAN,
    "title and no header": "|1x3 Cross validator\n" + BARE,
    "comments": "# one, two\n# three\n" + CLEAN + "# end\n",
    "commented header": "# " + text(QUOTED, separator=" "),
    "code fence": f"```csv\n{CLEAN}```\n",
    "sep line": "sep=;\n" + text(separator=";"),
    "empty rows": "\n" + "".join(LINES[:3]) + "\n  \n,,,\n" + "".join(LINES[3:]) + "\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator below the header": LINES[0] + BARE.replace("\n", ",\n"),
    "trailing separator in the header": LINES[0].replace("\n", ",\n") + BARE,
    "leading separator": "".join("," + line for line in LINES),
    "padded title, no header": "Pets,,,\n,,,\n" + BARE,
    "dashes for units": LINES[0] + "-,-,,\n" + BARE,
    "units row": LINES[0] + "cm,g,,\n" + BARE,
    "two rows of names": "size,size,looks,looks\n" + CLEAN,
    "group names": "size,,looks,\n" + CLEAN,
    "header twice": "".join(LINES[:9] + LINES[:1] + LINES[9:]),
    "totals": CLEAN + "Total,28000,,\n",
    "source line": CLEAN + "\nSource: the census\n",
    "row names": LINES[0] + "".join(f"r{i},{line}" for i, line in enumerate(LINES[1:])),
    "names that begin with digits": text(header=["1st", "2nd", "3rd", "4th"]),
    "saved array": text(header=["0", "1", "2", "3"]),
    "decimal comma": text(COMMAS, separator=";"),
    "decimal comma, no header": text(COMMAS, None, ";"),
    "quoted decimal comma": text(changed(0, '"{}"'.format, COMMAS)),
    "one decimal comma": text(with_cell(0, 0, "1,50"), separator=";"),
    "thousands commas": text(THOUSANDS, separator="\t"),
    "thousands points": text(
        changed(1, lambda c: f"{int(c):,}".replace(",", "."), COMMAS), separator=";"
    ),
    "thousands spaces": text(changed(1, lambda c: c.replace(",", "\u00a0"), THOUSANDS)),
    "exponents": text(changed(0, lambda cell: f"{float(cell):e}")),
    "units in cells": text(changed(0, "{} cm".format)),
    "currency": text(changed(1, "${}".format)),
    "another case": text(with_cell(3, 2, "RED")),
    "label with a full stop": text(with_cell(2, 3, "cat.")),
    "line break in a cell": text(with_cell(1, 2, '"dark\nblue"')),
}


@pytest.mark.parametrize("form", UNTIDY)
def test_an_untidy_file_reads_as_the_clean_one(tmp_path, form):
    problem = load(tmp_path, UNTIDY[form])
    assert contents(problem.table, problem.labels) == expected()


@pytest.mark.parametrize("form", ["title", "units row", "totals", "header twice"])
def test_lines_that_are_left_out_are_named(tmp_path, form):
    (note,) = load(tmp_path, UNTIDY[form]).notes
    assert "line" in note
    assert "left out" in note


def test_a_mark_quotes_and_a_hash_spoil_no_cell(tmp_path):
    assert read_table(save(tmp_path, "\ufeff1.5,2\n3,4\n")).cells(0) == ["1.5", "3"]
    table = read_table(save(tmp_path, '1,"a,b",C#\n2,"a,b",C#\n'))
    assert [table.cells(j)[0] for j in range(3)] == ["1", "a,b", "C#"]


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        (["да", "нет"], "cp1251"),
        (["Ж", "М"], "utf-8"),
        (["café", "thé"], "cp1252"),
        (["łąka", "żółć"], "utf-8"),
        (["✅", "👨‍💻"], "utf-8"),
        (["да", "нет"], "utf-16"),
    ],
)
def test_encodings(tmp_path, words, encoding):
    rows = changed(3, lambda kind: words[kind == "dog"])
    assert load(tmp_path, text(rows).encode(encoding)).classes == words


def test_the_encoding_can_be_named(tmp_path):
    raw = text(changed(3, {"cat": "кот", "dog": "пёс"}.get)).encode("koi8-r")
    assert load(tmp_path, raw, encoding="koi8-r").classes == ["кот", "пёс"]
    for wrong in ("utf-8", "no-such"):
        with pytest.raises(ValueError, match="--encoding"):
            load(tmp_path, raw, encoding=wrong)


def test_names_match_but_for_case_and_spaces(tmp_path):
    problem = load(tmp_path, text(header=["a", "b", " Fur Colour ", "c"]), "fur_colour")
    assert problem.classes == ["dark blue", "green", "red"]


def test_a_table_of_words_alone(tmp_path):
    rows = [row[2:] for row in ROWS]
    assert len(read_table(save(tmp_path, text(rows, HEADER[2:])))) == 24
    assert len(read_table(save(tmp_path, text(rows, None)))) == 24


def test_a_first_row_with_gaps_is_data(tmp_path):
    table = read_table(save(tmp_path, ",,red,cat\n" + BARE))
    assert (len(table), table.has_header) == (25, False)


def workbook():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n \n", "is empty"),
        (LINES[0], "no rows of data"),
        (workbook(), "save it as CSV"),
        (np.random.default_rng(0).bytes(5000), "save it as CSV"),
        (bytes(5000), "save it as CSV"),
        (CLEAN + "1.5,900\n", "line 26: the row has 2 cell.*--skip 1.5"),
        (CLEAN + "1.5,900,red,cat,7\n", "line 26: the row has 5 cell"),
        ("1.5,900\n" + BARE, "line 1: the row has 2 cell"),
        (LINES[0] + "1.5,900\n" + BARE, "line 2: the row has 2 cell"),
        (text(COMMAS), "line 1: the row has 4 cell"),
        (text(with_cell(4, 3, '"cat')), "line 6.*the class '\"cat' has one row"),
        (CLEAN + "99,99,,All\n", "line 26.*a totals row"),
        ("1\n2\n1\n2\n", "one column only"),
        (text(with_cell(0, 0, "oops"), None), "'oops'.*--header or --no-header"),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_a_bad_file_is_refused_in_one_line(tmp_path, content, message):
    with pytest.raises(ValueError, match=message) as refusal:
        load(tmp_path, content)
    assert "\n" not in str(refusal.value)


def test_options_settle_the_layout(tmp_path):
    assert len(load(tmp_path, CLEAN + "see, also\n", skip="see").table) == 24
    assert len(load(tmp_path, text(separator=":"), separator=":").table.columns) == 3
    doubtful = save(tmp_path, text(with_cell(0, 0, "oops"), None))
    assert len(read_table(doubtful, Options(header=False))) == 24
    assert len(read_table(doubtful, Options(header=True))) == 23


def test_a_missing_file_and_a_folder(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(ValueError, match="Cannot read"):
            read_table(path)


@pytest.mark.parametrize(
    ("what", "most"),
    [
        ("megabytes", 1e-4),
        ("rows", 23),
        ("columns", 3),
        ("characters in a line", 10),
        ("cells", 95),
        ("classes", 1),
        ("class scores (rows × classes)", 47),
    ],
)
def test_limits(tmp_path, monkeypatch, what, most):
    monkeypatch.setitem(LIMITS, what, most)
    with pytest.raises(ValueError, match=f"over the limit of .* {what[:7]}"):
        load(tmp_path, CLEAN)
