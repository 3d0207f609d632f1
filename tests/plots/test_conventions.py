"""What holds for every plot."""

import subprocess
import sys

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest

from mlbasics import (
    GradientBoostingClassifier,
    PotentialClassifier,
    SGDClassifier,
    loo_k,
    plots,
)
from tests.plots.drawn import blobs, rendered_texts

NAMES = ["_private", r"$\broken{$", r"5\$ to 6$"]
X, CODES = blobs(classes=3, size=4, features=3)
Y = np.array(NAMES)[CODES]

WITH_NAMES = {
    "plot_sample": lambda: (X, Y),
    "plot_regions": lambda: (SGDClassifier().fit(X, Y), X, Y),
    "plot_potentials": lambda: (PotentialClassifier().fit(X, Y), X, Y),
    "plot_prototypes": lambda: (X, Y, [0, 1]),
    "plot_kernels": lambda: (dict.fromkeys(NAMES, "gaussian"),),
    "plot_losses": lambda: (dict.fromkeys(NAMES, "hinge"),),
    "plot_importances": lambda: ([1, 2, 3], NAMES),
    "plot_confusion": lambda: (Y, Y),
}
ARGUMENTS = WITH_NAMES | {
    "plot_loo": lambda: (loo_k(X, Y, 1),),
    "plot_margins": lambda: ([0, 0],),
    "plot_risk_history": lambda: (SGDClassifier().fit(X, Y),),
    "plot_weight_path": lambda: (SGDClassifier().fit(X, Y), X, Y),
    "plot_line_search": lambda: ([0], [-1], [1]),
    "plot_boosting": lambda: (GradientBoostingClassifier(n_estimators=1).fit(X, Y),),
}


@pytest.mark.parametrize("name", [n for n in plots.__all__ if n.startswith("plot_")])
def test_a_plot_opens_one_figure_and_changes_no_setting(name):
    plt.switch_backend("agg")
    settings = dict(matplotlib.rcParams)
    ax = getattr(plots, name)(*ARGUMENTS[name]())
    ax.figure.draw_without_rendering()
    assert plt.get_fignums() == [ax.figure.number]
    plt.close(ax.figure)
    assert ax.has_data()
    assert ax.get_xlabel()
    assert dict(matplotlib.rcParams) == settings


@pytest.mark.parametrize("name", WITH_NAMES)
def test_names_come_out_as_they_went_in(ax, name):
    assert getattr(plots, name)(*ARGUMENTS[name](), ax=ax) is ax
    assert set(NAMES) <= rendered_texts(ax)


def test_names_of_features_stay_text_on_one_short_line(ax):
    plots.plot_sample(X, Y, feature_names=["$a$\tb\n", "x" * 500 + "end", ""], ax=ax)
    assert {"$a$ b ", "x" * 16 + "…" + "x" * 12 + "end"} <= rendered_texts(ax)


def test_given_axes_need_no_pyplot():
    program = (
        "import sys; from matplotlib.figure import Figure; from mlbasics import plots;"
        "plots.plot_confusion([0, 1], [0, 1], ax=Figure().subplots());"
        "sys.exit('matplotlib.pyplot' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
