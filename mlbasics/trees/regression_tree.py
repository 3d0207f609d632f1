"""The regression tree: a step function fitted by least squares, one split at a time."""

from dataclasses import dataclass
from typing import Any, Self

from numpy.typing import ArrayLike

from mlbasics.core.arrays import Floats
from mlbasics.core.checks import as_numbers, check_targets
from mlbasics.core.estimator import Regressor
from mlbasics.core.parameters import check_count
from mlbasics.trees.bins import quantile_bins
from mlbasics.trees.forest import as_columns
from mlbasics.trees.partition import partition


def check_depth(max_depth: int | None) -> int | None:
    """Return `max_depth` if it is None, for no limit, or at least 1."""
    return None if max_depth is None else check_count("max_depth", max_depth)


def shares(counts: Floats) -> Floats:
    """Scale `counts` to a sum of 1, unless all are 0."""
    return counts / (float(counts.sum()) or 1)


@dataclass(eq=False, repr=False)
class RegressionTree(Regressor):
    """A least-squares tree, for targets that are numbers or vectors.

    Args:
        max_depth: The most questions on the way to a leaf, or None for no limit.
        min_samples_leaf: The fewest training objects in a leaf.
        max_bins: A feature with more distinct values than this is cut at quantiles.

    Attributes:
        tree_: The questions and the leaves' answers.
        split_counts_: How many nodes ask about each feature.
        feature_importances_: The same as shares of all splits.
    """

    max_depth: int | None = 6
    min_samples_leaf: int = 1
    max_bins: int = 256

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from `X`, of shape (ℓ, n), and `y`, of shape (ℓ,) or (ℓ, outputs)."""
        max_depth = check_depth(self.max_depth)
        min_leaf = check_count("min_samples_leaf", self.min_samples_leaf)
        max_bins = check_count("max_bins", self.max_bins, least=2)
        X = self._training_features(X)
        y = _check_outputs(y, len(X))

        leaves = partition(quantile_bins(X, max_bins), y, max_depth, min_leaf)
        self.tree_ = leaves.forest(leaves.means(y), vectors=y.ndim == 2)
        self.split_counts_ = self.tree_.split_counts(X.shape[1])[0]
        self.feature_importances_ = shares(self.split_counts_)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """Return the mean target of each object's leaf."""
        columns = as_columns(self._query_features(X))
        answers: Floats = self.tree_.answers(columns)[0]
        return answers

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


def _check_outputs(y: ArrayLike, count: int) -> Floats:
    if y is not None:
        y = as_numbers(y, "y")
        if y.ndim == 2 and len(y) == count and y.size:
            return y
    return check_targets(y, count)
