import pandas as pd
import pytest
from matplotlib.figure import Figure

from mlbasics import KNNClassifier
from mlbasics.plots import plot_importances, plot_loo, plot_sample


def test_columns_are_chosen_by_name():
    X = pd.DataFrame({"a": [1, 2], "b$": [3, 4], "c": [5, 6]})
    ax = plot_sample(X, [0, 1], features=("c", "b$"), ax=Figure().subplots())
    assert ax.collections[0].get_offsets().tolist() == [[5, 3]]


@pytest.mark.parametrize(
    ("plot", "wanted"), [(plot_loo, "loo_ of"), (plot_importances, "importances_")]
)
def test_a_model_in_the_place_of_its_attribute(plot, wanted):
    with pytest.raises(ValueError, match=wanted):
        plot(KNNClassifier(), ax=Figure().subplots())
