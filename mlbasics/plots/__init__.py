"""Pictures of what the methods do, each drawn by one call.

Every plot takes `ax`, the matplotlib axes to draw on, and returns them. Without `ax` it
opens a new pyplot figure. None changes matplotlib's settings, and all can be read in
grey.
"""

from mlbasics.plots.boosting import plot_boosting, plot_line_search
from mlbasics.plots.linear import plot_losses, plot_risk_history, plot_weight_path
from mlbasics.plots.metric import plot_kernels, plot_loo, plot_margins, plot_prototypes
from mlbasics.plots.potentials import plot_potentials
from mlbasics.plots.regions import plot_regions, plot_sample
from mlbasics.plots.results import plot_confusion, plot_importances
from mlbasics.plots.style import COLOURS

__all__ = [
    "COLOURS",
    "plot_boosting",
    "plot_confusion",
    "plot_importances",
    "plot_kernels",
    "plot_line_search",
    "plot_loo",
    "plot_losses",
    "plot_margins",
    "plot_potentials",
    "plot_prototypes",
    "plot_regions",
    "plot_risk_history",
    "plot_sample",
    "plot_weight_path",
]
