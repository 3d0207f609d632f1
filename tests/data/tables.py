"""A small clean table, and ways to save and load it."""

from mlbasics.data import Options, load_problem

HEADER = ["length", "mass", "colour", "kind"]
ROWS = [
    [f"{1.5 + 0.37 * (i * 7 % 24):.2f}", str(900 + 35 * (i * 5 % 17)), colour, kind]
    for i, (colour, kind) in enumerate(
        zip(["red", "dark blue", "green"] * 8, ["cat", "dog"] * 12, strict=True)
    )
]


def text(rows=ROWS, header=HEADER, separator=","):
    return "".join(separator.join(row) + "\n" for row in [header, *rows] if row)


def changed(j, change, rows=ROWS):
    """Apply `change(cell)` to column j."""
    return [[*row[:j], change(row[j]), *row[j + 1 :]] for row in rows]


def with_cell(i, j, cell):
    rows = [list(row) for row in ROWS]
    rows[i][j] = cell
    return rows


def save(folder, content, name="table.csv"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def load(folder, train, target=None, test=None, answers=None, **options):
    test = test and save(folder, test, "test.csv")
    answers = answers and save(folder, answers, "answers.csv")
    return load_problem(save(folder, train), target, test, answers, Options(**options))


def cells(column):
    """Return a column as plain values, with None for a missing one."""
    if column.levels:
        return [column.levels[code] or None for code in column.values]
    return [None if value != value else value for value in column.values.tolist()]


def contents(sample, labels):
    return [*map(cells, sample.columns), [labels[y] for y in sample.y]]


def expected(rows=ROWS):
    length, mass, colour, kind = map(list, zip(*rows, strict=True))
    return [list(map(float, length)), list(map(float, mass)), colour, kind]
