import pytest

from mlbasics.studies.comparison import recipes, study, tuning


@pytest.fixture(autouse=True)
def little_work(monkeypatch):
    monkeypatch.setattr(study, "thread_count", lambda n_jobs: max(n_jobs, 1))
    monkeypatch.setattr(tuning, "MOST_TREES", 10)
    for appendix in (recipes.APPENDIX_1, recipes.APPENDIX_3):
        monkeypatch.setitem(appendix, "n_estimators", 10)
