import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from mlbasics.studies.rotations import Design, Outcome, Results, Runs, paper


def invented(design, gain):
    """Results with a plain accuracy of 0.8 and a deviation of 0.01 on every set."""
    plain = Runs(np.array([0.8]), np.array([7]))
    outcomes = {
        case: Outcome(
            plain, Runs(np.array([0.79, 0.81]) + gain(case), np.array([4, 8]))
        )
        for case in design.cases()
    }
    return Results(design, outcomes)


def gain(case):
    if case.shape == "linear":
        return 0.025
    return -0.05 if (case.shape, case.dimension) == ("parabola", 15) else 0.005


RESULTS = invented(Design(), gain)


def test_the_papers_tables_have_the_sums_that_it_prints():
    by_noise, by_size, by_dimension = (np.array(paper.SUMS[n]) for n in (2, 3, 4))
    assert by_noise.sum(axis=0).tolist() == [23, 19, 20, 18, 6]
    assert by_size.sum(axis=1).tolist() == [6, 19, 18, 22, 21]
    for table in by_noise, by_dimension:
        assert table.sum(axis=1).tolist() == [20, 70, 18, -22]
    for table in by_size, by_dimension:
        assert table.sum(axis=0).tolist() == [45, 37, 14, -2, -8]
    assert [sum(counts) for counts in paper.COUNTS.values()] == [500] * 4


def test_table_1_counts_the_scores():
    expected = [[475, 25, 0], [125, 25, 350], [125, 25, 350], [0, 25, 475]]
    assert RESULTS.table(1).ours.tolist() == expected


def test_tables_2_to_4_sum_the_scores():
    assert RESULTS.table(2).rows == ["ball", "linear", "polyhedron", "parabola"]
    assert RESULTS.table(2).ours.tolist() == [[0] * 5, [25] * 5, [0] * 5, [-5] * 5]
    assert RESULTS.table(3).ours.tolist() == [[5, 5, 5, 5, 0]] * 5
    assert RESULTS.table(4).ours[3].tolist() == [0, 0, 0, 0, -25]


def test_the_correlation_is_pearsons():
    ours = np.ravel([[0] * 5, [25] * 5, [0] * 5, [0, 0, 0, 0, -25]]) - 5
    theirs = np.ravel(paper.SUMS[4]) - 86 / 20
    expected = ours @ theirs / np.sqrt((ours @ ours) * (theirs @ theirs))
    assert RESULTS.table(4).correlation == pytest.approx(expected)


def test_all_draws_have_no_correlation_and_still_make_valid_json():
    summary = invented(Design(), lambda case: 0).summary()
    assert json.loads(json.dumps(summary, allow_nan=False))["correlation"] is None


def test_a_set_is_summed_up_by_means_and_deviations():
    assert list(RESULTS.rows()[25].values())[:4] == ["linear", 200, 2, 0]
    assert list(RESULTS.rows()[25].values())[4:] == pytest.approx(
        [0.8, 7, 0.825, 0.01, 6, 2, 1]
    )
    assert RESULTS.errors()["linear"] == pytest.approx({"plain": 0.2, "rotated": 0.175})


def test_the_report_sets_the_paper_beside_us():
    lines = [" ".join(line.split()) for line in str(RESULTS).splitlines()]
    assert "2 125 (141) 25 (55) 350 (304)" in lines
    assert "parabola 0 (7) 0 (2) 0 (-3) 0 (-9) -25 (-19) -25 (-22)" in lines
    assert str(RESULTS).isascii()


def test_other_sets_are_not_compared_with_the_papers():
    results = invented(Design(sizes=[100], shapes=["linear"]), gain)
    assert "paper" not in str(results)
    assert "100 5 5 5 5 5 25" in " ".join(str(results).split())


def test_thinning_leaves_a_fifth_in_every_cell():
    cases = Design(thinned=True).cases()
    assert len(set(Design().cases())) == 500
    assert set(cases) < set(Design().cases())
    for axes, each in zip(paper.AXES.values(), (5, 4, 5), strict=True):
        cells = Counter(tuple(getattr(case, axis) for axis in axes) for case in cases)
        assert list(cells.values()) == [each] * (100 // each)


@pytest.mark.parametrize(
    "wrong",
    [
        {"shapes": ["cube"]},
        {"sizes": []},
        {"sizes": [10]},
        {"dimensions": [2.5]},
        {"noises": [2]},
        {"rotation": None},
        {"restarts": 1},
        {"rounds": 0},
        {"seed": -1},
    ],
)
def test_a_bad_design_is_refused_at_once(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        replace(Design(), **wrong)


def test_the_spelling_of_a_design_does_not_matter():
    loose = Design("ball", np.array([200, 200]), range(2, 4), 0)
    exact = Design(("ball",), (200,), (2, 3), (0.0,))
    assert repr(loose) == repr(exact)
