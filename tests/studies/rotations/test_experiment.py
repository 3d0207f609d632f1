import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.metadata import version

import numpy as np
import pytest

from mlbasics.studies.rotations import (
    Design,
    experiment,
    read_results,
    run_experiment,
    worker_pool,
)
from mlbasics.studies.rotations.design import REVISION

SMALL = Design(["linear", "ball"], [60, 301], [2, 5], [0.1], restarts=3, rounds=10)


@pytest.fixture(scope="module")
def expected():
    return run_experiment(SMALL)


def test_any_executor_gives_the_same_numbers(expected):
    with ThreadPoolExecutor(3) as threads, worker_pool(2) as processes:
        for executor in threads, processes:
            assert run_experiment(SMALL, executor).summary() == expected.summary()


def test_workers_have_one_thread_and_the_environment_is_put_back(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "7")
    monkeypatch.delenv("MKL_NUM_THREADS", raising=False)
    with worker_pool(1) as pool:
        assert pool.submit(os.getenv, "OPENBLAS_NUM_THREADS").result() == "1"
    assert os.environ["OPENBLAS_NUM_THREADS"] == "7"
    assert "MKL_NUM_THREADS" not in os.environ


def test_a_set_does_not_depend_on_the_others_or_on_the_count_of_restarts(expected):
    part = run_experiment(replace(SMALL, shapes="ball", sizes=301, restarts=2))
    for case, outcome in part.outcomes.items():
        whole = expected.outcomes[case]
        assert np.array_equal(outcome.plain, whole.plain)
        assert np.array_equal(outcome.rotated, np.array(whole.rotated)[:, :2])


def test_another_seed_gives_other_sets(expected):
    assert run_experiment(replace(SMALL, seed=1)).errors() != expected.errors()


def test_rotations_win_on_a_slanted_plane_and_lose_on_a_tall_parabola():
    design = Design(["linear", "parabola"], 1000, 15, 0, restarts=4, rounds=60)
    assert list(run_experiment(design).scores().values()) == [1, -1]


def test_an_interrupted_run_goes_on_where_it_stopped(tmp_path, monkeypatch, expected):
    started, run_case = [], experiment.run_case

    def fail_at_the_fourth(design, case):
        started.append(case)
        if len(started) == 4:
            raise KeyboardInterrupt
        return run_case(design, case)

    monkeypatch.setattr(experiment, "run_case", fail_at_the_fourth)
    with pytest.raises(KeyboardInterrupt):
        run_experiment(SMALL, out=tmp_path)
    with pytest.raises(ValueError, match="3 of 8 sets"):
        read_results(tmp_path)

    assert run_experiment(SMALL, out=tmp_path).summary() == expected.summary()
    assert started == SMALL.cases()[:4] + SMALL.cases()[3:]
    assert read_results(tmp_path).summary() == expected.summary()
    assert [path.name for path in tmp_path.iterdir()] == ["results.json"]


@pytest.mark.parametrize(
    "change",
    [{"seed": 1}, {"depth": 2}, {"rounds": 9}, {"restarts": 2}, {"rotation": "chosen"}],
)
def test_other_settings_are_never_mixed_in(tmp_path, change):
    design = replace(SMALL, shapes="ball", sizes=60, dimensions=2)
    run_experiment(design, out=tmp_path)
    before = (tmp_path / "results.json").read_bytes()
    with pytest.raises(ValueError, match=rf"other settings \({next(iter(change))} "):
        run_experiment(replace(design, **change), out=tmp_path)
    assert (tmp_path / "results.json").read_bytes() == before


# Written by the first release, when "chosen" was another rule.
RELEASED = """
{"design": {"shapes": ["ball"], "sizes": [100], "dimensions": [2, 3], "noises": [0.1],
"thinned": false, "rotation": "chosen", "restarts": 2, "rounds": 9, "depth": 3,
"seed": 0, "version": "0.1.0"},
"sets": [
{"case":["ball",100,2,0.1],"plain":{"errors":[7],"rounds":[8]},
"rotated":{"errors":[8,9],"rounds":[6,1]}},
{"case":["ball",100,3,0.1],"plain":{"errors":[14],"rounds":[9]},
"rotated":{"errors":[14,13],"rounds":[2,6]}}
]}
"""


def test_a_released_run_opens_whole_and_says_that_its_rule_was_another(tmp_path):
    (tmp_path / "results.json").write_text(RELEASED)
    read = read_results(tmp_path)
    for results in read, run_experiment(read.design, out=tmp_path):
        for saved, outcome in zip(
            json.loads(RELEASED)["sets"], results.outcomes.values(), strict=True
        ):
            for name, runs in outcome._asdict().items():
                assert 25 * (1 - runs.accuracy) == pytest.approx(saved[name]["errors"])
                assert runs.rounds.tolist() == saved[name]["rounds"]
        assert "whose rule was not today's" in str(results)
    assert (tmp_path / "results.json").read_text() == RELEASED


@pytest.mark.parametrize("made_by", [{}, {"version": "0.0.0", "revision": REVISION}])
def test_another_version_can_be_read_but_not_resumed(tmp_path, made_by):
    content = json.loads(RELEASED)
    content["design"] |= {"version": version("mlbasics")} | made_by
    del content["sets"][1]
    (tmp_path / "results.json").write_text(json.dumps(content))
    results = read_results(tmp_path, unfinished=True)
    assert "1 sets" in str(results)
    with pytest.raises(ValueError, match="begun by another version"):
        run_experiment(results.design, out=tmp_path)
    assert json.loads((tmp_path / "results.json").read_text()) == content


@pytest.mark.parametrize(
    "content", [b"", b"[1]", b'{"design": {', b"{}", b"\xff\x00\x01"]
)
def test_a_foreign_file_is_left_alone(tmp_path, content):
    (tmp_path / "results.json").write_bytes(content)
    with pytest.raises(ValueError, match="not a record of this experiment"):
        run_experiment(SMALL, out=tmp_path)
    assert (tmp_path / "results.json").read_bytes() == content


def test_a_rule_of_ones_own_runs_but_is_not_saved(tmp_path):
    design = replace(SMALL, rotation=lambda Z, g, rng: np.eye(Z.shape[1]))
    spreads = [row["std_accuracy"] for row in run_experiment(design).rows()]
    assert spreads == pytest.approx([0] * 8)
    with pytest.raises(ValueError, match="your own rule"):
        run_experiment(design, out=tmp_path)


def end_the_process(Z, g, rng):
    os._exit(1)


def test_a_dead_worker_is_reported():
    design = replace(SMALL, rotation=end_the_process)
    with pytest.raises(ChildProcessError, match="worker has died"), worker_pool(1) as p:
        run_experiment(design, p)


NOTEBOOK = """
import numpy as np
from mlbasics.studies.rotations import Design, run_experiment, worker_pool

def trend(Z, g):
    return -Z.T @ g

def with_trend(Z, g, rng):
    return np.vstack([np.eye(Z.shape[1]), trend(Z, g)])

design = Design("linear", 60, [2, 3], 0, rotation=with_trend, restarts=2, rounds=5)
with worker_pool(1) as pool:
    print(run_experiment(design, pool).rows() == run_experiment(design).rows())
"""


def test_a_rule_from_a_notebook_runs_on_workers():
    # As in a notebook, the rule lives in a `__main__` that no file holds.
    assert subprocess.check_output([sys.executable, "-c", NOTEBOOK]).strip() == b"True"
