"""Write random tables in the forms that people use, and read them back."""

import csv
import io

import numpy as np
import pytest

from tests.data.tables import contents, load

WORDS = {
    "latin": ["red", "dark blue", "a,b", "x;y", 'say "hi"', "C#", "=sum", "it's"],
    "cyrillic": ["красный", "тёмно синий", "да, нет", "Москва", "ёж"],
}


def random_column(rng, kind, count, words):
    """Return values that are missing here and there, but not in the first two rows."""
    scale = 10.0 ** rng.integers(-2, 6)
    pools = {
        "real": np.round(rng.normal(size=count) * scale, 4) + 0.00001,
        "whole": rng.integers(-5, 10 * count, count // 2).astype(float),
        "word": rng.choice(words, 3, replace=False),
        "code": np.array([f"{n:09x}e" for n in rng.integers(16**9, size=3)]),
    }
    values = np.resize(pools[kind], count).tolist()
    return [None if i > 1 and rng.random() < 0.1 else v for i, v in enumerate(values)]


@pytest.mark.parametrize("seed", range(300))
def test_a_random_table_comes_back(tmp_path, seed):
    rng = np.random.default_rng(seed)

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    count, script = int(rng.integers(12, 60)), pick(*WORDS)
    kinds = ["real", *rng.choice(["real", "whole", "word", "code"], rng.integers(6))]
    columns = [
        random_column(rng, k, count, WORDS[script]) for k in rng.permutation(kinds)
    ]
    columns.append(
        np.resize(rng.choice(WORDS[script], 2, replace=False), count).tolist()
    )

    separator, mark = pick(",", ";", "\t", " "), pick(".", ",")
    missing = pick("NA", "n/a", "?", "NaN", *[""] * (separator != " "))

    def spelled(value):
        if isinstance(value, float):
            return repr(value).removesuffix(".0").replace(".", mark)
        return missing if value is None else value

    rows = [list(map(spelled, row)) for row in zip(*columns, strict=True)]
    if pick(True, True, False):
        name = pick(
            "x{}", " Feature {} ", "признак_{}" if script == "cyrillic" else "F{}"
        )
        rows.insert(0, [name.format(j) for j in range(len(columns))])
    if separator != " " and pick(True, False):
        rows = [[*row, ""] for row in rows]
    for _ in range(rng.integers(3)):
        rows.insert(rng.integers(len(rows)), [])
    text, end = io.StringIO(), pick("\n", "\r\n", "\r")
    text.write(pick("", "", f"Survey{end}", f"Results of the survey of 2016{end}{end}"))
    quoting = pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    csv.writer(
        text, delimiter=separator, lineterminator=end, quoting=quoting
    ).writerows(rows)

    encoding = pick("utf-8", "utf-8-sig", "utf-16", "cp1251")
    problem = load(tmp_path, text.getvalue().encode(encoding))
    assert contents(problem.table, problem.labels) == columns
