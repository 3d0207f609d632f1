"""Tables on which a random split flatters, and tables that only look like them."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_iris

from mlbasics.data import Options
from mlbasics.studies.comparison import compare, prepare
from mlbasics.studies.comparison.leaks.copies import chance_copies
from mlbasics.studies.comparison.leaks.groups import agreement
from mlbasics.studies.comparison.parts import Judge, Split
from mlbasics.studies.comparison.scoring import grouped_error, measured

FAMILIES = ("knn", "linear", "boosting")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def noise(rng, rows, columns=4):
    table = pd.DataFrame(rng.normal(size=(rows, columns))).add_prefix("x")
    return table.assign(y=rng.integers(2, size=rows))


def patients(rng, name="patient_id", spell=int, count=60, visits=6):
    who = np.repeat(np.arange(count), visits)
    table = noise(rng, len(who)).assign(y=rng.integers(2, size=count)[who])
    return table.assign(**{name: [spell(i + 1) for i in who]})


def walks(rng, rows=400):
    table = noise(rng, rows, 6).drop(columns="y").cumsum()
    slow = np.convolve(rng.normal(size=rows + 39), np.ones(40), "valid")
    return table.assign(y=(slow > np.median(slow)) * 1)


DAYS = pd.date_range("2015-11-20", periods=400)


def places(sample):
    return np.array(sample.ids, dtype=int)


def best(result):
    return max(result.accuracy[name] for name in FAMILIES)


@pytest.mark.equation("6.5a")
def test_chance_copies(rng):
    a, b = rng.integers(3, size=(2, 30))
    kinds = [(a[i] == a[j], b[i] == b[j]) for i, j in combinations(range(30), 2)]
    p10, p01, p00 = (kinds.count(kind) for kind in [(1, 0), (0, 1), (0, 0)])
    assert chance_copies(a, b) == pytest.approx(p10 * p01 / p00)


@pytest.mark.equation("6.5b")
def test_agreement():
    # Shares of 3/4 and 1/4 agree by chance in 10 of 16 pairs.
    shares = [agreement(s, np.array([0, 0, 0, 1])) for s in (10 / 16, 13 / 16, 1)]
    assert shares == pytest.approx([0, 0.5, 1])


@pytest.mark.equation("6.5c")
def test_copies_add_no_certainty():
    right = np.array([1] * 90 + [0] * 10)
    assert grouped_error(right - 0.9, np.arange(100)) == pytest.approx(0.03)
    thrice, groups = np.repeat(right, 3), np.repeat(np.arange(100), 3)
    assert measured(thrice, thrice * 0 + 1, False, groups) == pytest.approx((0.9, 0.03))


def test_random_labels_three_times_over_score_as_chance(rng):
    table = pd.concat([noise(rng, 120)] * 3, ignore_index=True)
    result = compare(table)
    train, scored = places(result.problem.train), places(result.problem.scored)
    assert not set(train % 120) & set(scored % 120)
    assert best(result) < 0.7
    # Nor do the copies help in tuning: k = 1 would make no error, and trees no loss.
    assert result.outcomes["knn"].plan.evidence.loo.errors.min() > 0.3 * len(train)
    assert min(result.outcomes["boosting"].plan.evidence.rivals.values()) > 0.9
    assert "Copies stay on one side: 240 row(s) repeat" in str(result)
    assert compare(table, split="random").accuracy["knn"] > 0.85


def test_copies_do_not_leak_through_class_shares(rng):
    towns = [f"t{v}" for v in rng.integers(1500, size=1000)]
    result = compare(pd.concat([noise(rng, 1000, 1).assign(town=towns)] * 2))
    # Were a row's copy counted, the correlation would be about 0.7.
    assert (
        np.corrcoef(result.features.train[:, -1], result.problem.train.y)[0, 1] < 0.15
    )


@pytest.mark.parametrize("columns", [2, 12])
@pytest.mark.parametrize("cut", [None, 3])
def test_copies_under_new_ids(rng, columns, cut):
    table = noise(rng, 100, columns)
    if cut and columns > 2:
        table = table.round().astype(int).astype(str)
    table = pd.concat([table] * 3).assign(id=np.arange(300))
    assert prepare(table).split.kind == "copies"


def categories(rng, rows, levels):
    table = {
        f"c{j}": rng.choice(list("abcdefgh")[:n], rows) for j, n in enumerate(levels)
    }
    return pd.DataFrame(table)


@pytest.mark.parametrize("levels", [[8], [2, 2], [4, 3, 2], [5, 4, 4, 3, 3], [2] * 12])
@pytest.mark.parametrize("one_hot", [False, True])
def test_repeats_among_a_few_categories_are_natural(rng, levels, one_hot):
    table = categories(rng, 600, levels)
    table = pd.get_dummies(table) if one_hot else table
    split = prepare(table, rng.integers(2, size=600)).split
    assert split.kind == "random"
    assert "as chance would have it" in split.reason


def test_repeats_are_natural_though_the_categories_go_together(rng):
    kind = np.repeat(np.arange(8), [900, 30, 30, 30, 30, 30, 30, 900])
    table = {f"c{j}": kind >> j & 1 for j in range(3)}
    assert prepare(table, rng.integers(2, size=len(kind))).split.kind == "random"


def test_natural_repeats_cost_no_accuracy(rng):
    table = categories(rng, 400, [4, 3])
    lookup = {kind: i % 2 for i, kind in enumerate(sorted(set(table.c0 + table.c1)))}
    result = compare(table, (table.c0 + table.c1).map(lookup).to_numpy())
    assert result.accuracy["knn"] == 1


def test_a_common_row_is_not_a_copy(rng):
    table = noise(rng, 200)
    table.iloc[:60, :4] = 0
    assert prepare(table).split.kind == "random"


def test_copies_in_a_test_table_are_counted(rng):
    table = noise(rng, 50)
    (note,) = prepare(table[:40], test=table[33:]).problem.notes
    assert note.startswith("7 of the 17 test rows are copies")


def test_a_patient_beside_noise_scores_as_chance(rng):
    table = patients(rng, spell="P{}".format)
    result = compare(table)
    train, scored = places(result.problem.train), places(result.problem.scored)
    assert not set(train // 6) & set(scored // 6)
    assert best(result) < 0.7
    assert "patient_id: it divides the rows" in str(result)
    assert set(result.predict(table.drop(columns="patient_id"))) == set(FAMILIES)
    assert best(compare(table, split="random")) > 0.95


@pytest.mark.parametrize(
    ("name", "spell"),
    [
        ("patient_id", int),
        ("Subject", "s{}".format),
        ("machineID", lambda i: 7919 * i % 1000),
        ("Код пациента", int),
        ("chick", int),
        ("molecule", "m-{}".format),
    ],
)
@pytest.mark.parametrize("drop", [False, True])
def test_groups_are_found(rng, name, spell, drop):
    table, options = patients(rng, name, spell), Options(drop=[name] * drop)
    prepared = prepare(table, options=options)
    assert prepared.split.kind == "group"
    assert not set(prepared.train.groups) & set(prepared.scored.groups)
    assert prepared.problem.columns[-1].kind == "left out"


def test_a_patient_whose_class_changes_is_still_a_group(rng):
    table = patients(rng).assign(y=rng.integers(2, size=360))
    assert prepare(table).split.kind == "group"


def test_rows_without_a_patient_are_each_their_own(rng):
    table = patients(rng)
    table.loc[:119, "patient_id"] = np.nan
    assert len(set(prepare(table).split.groups)) == 120 + 40


def test_one_patient_under_two_ids_is_one_group(rng):
    table = patients(rng)
    again = table[:6].assign(patient_id=999)
    groups = prepare(pd.concat([table, again])).split.groups
    assert (len(set(groups)), groups[0]) == (60, groups[-1])


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("town", [f"town {i}" for i in range(60)]),
        ("store_id", range(25)),
        ("Код региона", range(40)),
        ("subject", ["maths", "art", "music", "history", "latin", "physics"]),
        ("customer", ["new", "loyal"]),
        ("age", range(18, 80)),
        ("row", range(100)),
    ],
)
def test_an_ordinary_category_is_no_group(rng, name, values):
    code = np.sort(rng.integers(len(values), size=1000))
    y = rng.random(1000) < np.where(code % 2, 0.7, 0.3)
    table = noise(rng, 1000).assign(**{name: np.array(values)[code]}, y=y)
    prepared = prepare(table)
    assert prepared.split.kind == "random"
    assert prepared.problem.columns[-1].kind != "left out"


def test_random_walks_are_scored_on_their_end(rng):
    table = walks(rng).assign(date=DAYS)
    result = compare(table)
    assert result.problem.scored.ids == [str(i) for i in range(300, 400)]
    assert "The latest rows are set aside: by 'date'" in str(result)
    assert best(result) < 0.75 < 0.85 < best(compare(table, split="random"))


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%y", "%b %d, %Y", "%d %B %Y %I:%M %p"]
)
@pytest.mark.parametrize("order", ["rising", "falling", "shuffled"])
def test_the_end_is_found_in_any_order(rng, form, order):
    rows = {"rising": np.arange(400), "falling": np.arange(400)[::-1]}
    rows = rows.get(order, rng.permutation(400))
    table = walks(rng).assign(when=DAYS.strftime(form)).iloc[rows]
    assert sorted(rows[places(prepare(table).problem.scored)]) == [*range(300, 400)]


@pytest.mark.parametrize(
    "time",
    [{}, {"day": range(400)}, {"timestamp": DAYS.asi8}, {"clock": np.sqrt(range(400))}],
)
def test_a_series_without_dates(rng, time):
    prepared = prepare(walks(rng).assign(**time))
    assert prepared.scored.groups.tolist() == [*range(300, 400)]


def test_rows_of_one_day_stay_together(rng):
    table = noise(rng, 390).assign(date=np.tile(DAYS[:130], 3))
    prepared = prepare(table)
    assert prepared.train.groups.max() < prepared.scored.groups.min()


def test_classes_that_follow_one_another_each_give_their_end(rng):
    table = noise(rng, 400).assign(date=DAYS, y=np.repeat([0, 1], 200))
    assert places(prepare(table).problem.scored).tolist() == [
        *range(150, 200),
        *range(350, 400),
    ]


@pytest.mark.parametrize("by", ["target", "mean radius", "worst area", "mean texture"])
def test_a_sorted_table_is_no_series(by):
    table = load_breast_cancer(as_frame=True).frame.sort_values(by)
    assert prepare(table).split.kind == "random"


def test_a_grid_is_no_series():
    a, b = np.mgrid[-1:1:30j, -1:1:30j].reshape(2, -1)
    assert prepare({"a": a, "b": b, "y": a**2 + b**2 < 0.5}).split.kind == "random"


def test_dates_that_order_nothing(rng):
    assert (
        prepare(noise(rng, 400).assign(seen=rng.permutation(DAYS))).split.kind
        == "random"
    )
    assert (
        prepare(
            walks(rng)[["y"]].join(noise(rng, 400).iloc[:, :4]).assign(birth_date=DAYS)
        ).split.kind
        == "random"
    )


def test_tuning_by_time_learns_only_from_the_past():
    parts = Judge(np.arange(100) % 2, Split("time", np.arange(100))).parts()
    spans = [(np.flatnonzero(a).max(), *np.flatnonzero(b)[[0, -1]]) for a, b in parts]
    assert spans == [(79, 80, 99), (59, 60, 79), (39, 40, 59)]


@pytest.mark.parametrize("seed", range(20))
def test_no_part_ever_divides_a_group(seed):
    rng = np.random.default_rng(seed)
    groups, y = rng.integers(rng.integers(2, 40), size=80), rng.integers(3, size=80)
    split = Split("group", groups)
    held = split.held_out(y, 0.25, seed)
    for learn, check in [(~held, held), *Judge(y, split, None, seed).parts()]:
        assert not set(groups[learn]) & set(groups[check])


@pytest.mark.parametrize("names", [["no", "maybe", "yes"], [30, 10, 20]])
@pytest.mark.parametrize("gaps", [0, 20])
def test_a_renamed_target_is_left_out(rng, names, gaps):
    y = rng.integers(3, size=200)
    table = noise(rng, 200).assign(y=y, outcome=pd.Series(np.array(names)[y])[gaps:])
    assert prepare(table).problem.columns[-1].remark == "a copy of the target"
    kept = prepare(table, options=Options(categories="outcome")).problem
    assert kept.columns[-1].kind == "categories"


def test_a_strong_feature_is_no_copy_of_the_target(rng):
    iris = load_iris(as_frame=True)
    y = iris.target == 0  # the petals alone tell it without an error
    table = iris.data.assign(
        test=y ^ (np.arange(150) % 30 == 0), never=np.arange(150) < 2
    )
    assert {column.kind for column in prepare(table, y).problem.columns} == {"numbers"}


def test_a_screening_test_for_a_rare_class_is_no_copy_of_it(rng):
    rows = np.arange(2010)
    table = noise(rng, 2010).assign(y=rows < 10, alarm=rows < 25)
    assert prepare(table).problem.columns[-1].kind == "numbers"


def test_the_option_overrules_the_search(rng):
    table = patients(rng).assign(ward=np.arange(360) % 8, visit=np.arange(360) % 6)
    held = places(prepare(table, split="group:ward").problem.scored)
    assert len(set(held % 8)) == 2
    held = places(prepare(table, split="time:visit").problem.scored)
    assert set(held % 6) == {4, 5}
    assert places(prepare(table, split="time").problem.scored).min() == 270
    assert prepare(table, split="random").problem.columns[4].kind == "numbers"


@pytest.mark.parametrize(
    ("split", "message"),
    [
        ("patient_id", "split must be.*group:COLUMN"),
        ("group:nobody", "no column 'nobody'"),
        ("group:y", "names the target"),
        ("time:patient_id", "holds no dates or numbers"),
        ("group:same", "no rows can be held out"),
    ],
)
def test_a_split_that_cannot_be_made(rng, split, message):
    with pytest.raises(ValueError, match=message):
        prepare(patients(rng, spell="P{}".format).assign(same=1), split=split)
