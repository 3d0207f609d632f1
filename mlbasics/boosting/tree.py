"""The regression tree: a step function fitted by least squares, one split at a time.

Nodes are numbered in the order of their making. Node v asks whether `feature[v]` is
above `threshold[v]`, and sends an object to `child[v]` if not, else to `child[v] + 1`.
A leaf has an infinite threshold and is its own child.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlbasics.core.arrays import Bools, Floats, Ints
from mlbasics.core.checks import as_numbers, check_features, check_targets
from mlbasics.core.estimator import Regressor
from mlbasics.core.parameters import check_count
from mlbasics.fast.trees import bins, counting, histograms

LeftSums: TypeAlias = Callable[
    [Ints, Ints, Ints], Iterable[tuple[Ints, Floats, Floats, Floats, Floats]]
]


def gain(S_left: Floats, m_left: Floats, S: Floats, m: Floats) -> Floats:
    r"""Return by how much a split lowers the squared error of a node.

    The node holds $m$ objects whose targets sum to $S$; $m_L$ of them, with the sum
    $S_L$, go left. The first axis of the sums runs over the targets' components.

    $$ \Delta = \frac{\| S_L \|^2}{m_L} + \frac{\| S - S_L \|^2}{m - m_L}
    - \frac{\| S \|^2}{m} \tag{4.9c} $$

    The code takes the three terms over a common denominator, where nothing cancels:

    $$ \Delta = \frac{m}{m_L (m - m_L)}
    \left\| S_L - \frac{m_L}{m}\, S \right\|^2 \tag{7.7} $$

    Source: not in the thesis.
    """
    excess = S_left - m_left * (S / m)  # beyond the left side's fair share of S
    squares: Floats = np.einsum("c...,c...->...", excess, excess)  # ‖excess‖²
    return squares * m / (m_left * (m - m_left))


def best_split(
    S_left: Floats, m_left: Floats, S: Floats, m: Floats, min_leaf: int
) -> tuple[Ints, Floats]:
    r"""Return the candidate that leaves the least squared error, and its gain.

    A split sends the objects with $x_j \le t$ to $V_L$ and the others to $V_R$. The
    last axis of the arguments runs over the candidates $(j, t)$.

    $$ \sum_{i \in V_L} \| r_i - \bar{r}_{V_L} \|^2
    + \sum_{i \in V_R} \| r_i - \bar{r}_{V_R} \|^2 \to \min_{j,\, t} \tag{4.9a} $$

    Source: not in the thesis.
    """
    with np.errstate(divide="ignore", invalid="ignore"):  # a side may be empty
        gains = gain(S_left, m_left, S, m)  # the error before, less the error after
    gains[(m_left < min_leaf) | (m_left > m - min_leaf)] = -np.inf
    return gains.argmax(axis=-1), gains.max(axis=-1)


def descend(
    X: NDArray[Any], node: Ints, feature: Ints, threshold: Floats, child: Ints
) -> Ints:
    """Move each object from its node to a child; `X` is best stored by columns."""
    cell = (feature * len(X)).take(node)
    cell += np.arange(len(X))  # where X[i, feature[node[i]]] lies in X.T
    below = child.take(node)
    below += X.T.take(cell) > threshold.take(node)
    return below


def grow(
    X: NDArray[Any],
    r: Floats,
    node: Ints,
    candidates: tuple[Ints, NDArray[Any]],
    left_sums: LeftSums,
    max_depth: int,
    min_leaf: int,
) -> tuple["Tree", Ints]:
    """Give each node its best split, level after level.

    Args:
        X: The objects, of shape (ℓ, n).
        r: Their targets, of shape (ℓ,) or (ℓ, outputs).
        node: Each object's root: all 0, unless several trees grow at once.
        candidates: The splits to try, as their features j and their thresholds t.
        left_sums: `left_sums(node, level, parents)` yields the level's nodes V in
            blocks. With them come `S_left` (outputs, nodes, candidates) and `m_left`:
            the sum of r, and the count, over a node's objects with xⱼ ≤ t. `S` and `m`
            are the same over all of the node.
        max_depth: The most questions on the way to a leaf.
        min_leaf: The fewest objects in a leaf.

    Returns:
        The tree, whose leaves have no answers yet, and each object's leaf.
    """
    j, t = candidates
    level = np.arange(node.max() + 1)  # the nodes made last
    size = min(2 * len(X), len(level) << (max_depth + 1))  # room for all nodes
    feature, threshold = np.zeros(size, dtype=np.intp), np.full(size, np.inf)
    child, best, parents = np.arange(size), np.zeros(size, dtype=np.intp), level[:0]

    depth = 0
    while depth < max_depth:
        gains = np.full(level[-1] + 1, -np.inf)
        for V, S_left, m_left, S, m in left_sums(node, level, parents):
            best[V], gains[V] = best_split(S_left, m_left, S, m, min_leaf)
        split = gains > 0
        if (gains == 0).any():  # on exclusive or, only the second split gains
            split |= (gains == 0) & mixed(r, node, len(gains))
        (parents,) = split.nonzero()
        if not len(parents):
            break
        # Each parent keeps its best question, and gets two new nodes as children.
        level = np.arange(len(gains), len(gains) + 2 * len(parents))
        feature[parents], threshold[parents] = j[best[parents]], t[best[parents]]
        child[parents] = level[::2]
        node = descend(X, node, feature, threshold, child)
        depth += 1

    made = slice(level[-1] + 1)
    return Tree(feature[made], threshold[made], child[made], depth), node


def mixed(r: Floats, node: Ints, nodes: int) -> Bools:
    """Mark the nodes whose targets are not all equal."""
    member = np.zeros(nodes, dtype=np.intp)
    member[node] = np.arange(len(r))
    differs = (r != r[member[node]]).reshape(len(r), -1).any(axis=1)
    return np.bincount(node[differs], minlength=nodes) > 0


def leaf_means(r: Floats, leaf: Ints, nodes: int) -> Floats:
    """Return each leaf's best answer: the mean of its targets."""
    S = [np.bincount(leaf, column, nodes) for column in r.reshape(len(r), -1).T]
    means: Floats = S / np.maximum(np.bincount(leaf, minlength=nodes), 1)
    return means.T.reshape(nodes, *r.shape[1:])


def split_counts(feature: Ints, threshold: Floats, n: int) -> Floats:
    r"""Count the nodes, of one tree or of many, that ask about each feature.

    $$ I_j = \sum_{k=1}^{K} \sum_{v \in b_k} [\, j_v = j \,] \tag{4.9b} $$

    Source: thesis §2.6, by way of XGBoost's `get_fscore`.
    """
    return np.bincount(feature[threshold < np.inf], minlength=n).astype(float)


@dataclass(eq=False, repr=False)
class Tree:
    """A grown tree: its nodes' questions, and in `value` its leaves' answers."""

    feature: Ints
    threshold: Floats
    child: Ints
    depth: int
    value: Floats = field(init=False)

    def predict(self, X: ArrayLike) -> Floats:
        """Return the answer of each object's leaf."""
        X = np.asfortranarray(check_features(X))
        if X.shape[1] <= self.feature.max():
            raise ValueError(f"X lacks the feature {self.feature.max()}.")
        return self.answers(X, np.zeros(len(X), dtype=np.intp), self.depth)

    def answers(self, X: Floats, node: Ints, levels: int) -> Floats:
        """Do the same without checks, from `node` down by this many levels."""
        for _ in range(levels):
            node = descend(X, node, self.feature, self.threshold, self.child)
        return self.value.take(node, axis=0)

    def rules(self, names: Sequence[object] = ()) -> str:
        """Write the tree as nested conditions, with these names for the features."""
        lines, pending = [], [(0, "", "")]
        while pending:
            v, indent, condition = pending.pop()
            if self.child[v] == v:
                answer = ", ".join(f"{number:.4g}" for number in self.value[v].flat)
                lines.append(f"{indent}{condition or 'always'} → {answer}")
                continue
            if condition:
                lines.append(indent + condition)
                indent += "    "
            j, t = self.feature[v], self.threshold[v]
            name = names[j] if len(names) else f"x[{j}]"
            limit = f"{t:.6g}" if abs(t) < 1e4 else f"{t:.15g}"
            pending.append((self.child[v] + 1, indent, f"{name} > {limit}"))
            pending.append((self.child[v], indent, f"{name} ≤ {limit}"))
        return "\n".join(lines)

    def __str__(self) -> str:
        return self.rules()

    def __repr__(self) -> str:
        return f"<Tree with {np.isinf(self.threshold).sum()} leaves>"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/plain": str(self)}


@counting.unbuffered()
def grow_on_bins(
    binned: bins.Bins,
    r: Floats,
    max_depth: int,
    min_leaf: int,
    sample: Bools | None = None,
) -> tuple["Tree", Ints]:
    """Run `grow` on the numbers of the bins, and put their edges for its thresholds."""
    runs, size = binned.edges.shape
    root = np.arange(runs).repeat(len(r) // runs)
    candidates = binned.feature, np.arange(size)
    left_sums = histograms.Histograms(binned, r, min_leaf, sample)
    tree, leaf = grow(
        binned.codes.T, r, root, candidates, left_sums, max_depth, min_leaf
    )
    threshold, child = tree.threshold, tree.child
    (inner,) = (threshold < np.inf).nonzero()
    run = np.arange(len(child))  # a node's parent has a lower number, down to its root
    run[child[inner]] = run[child[inner] + 1] = inner
    while run.max() >= runs:
        run = run[run]
    threshold[inner] = binned.edges[run[inner], threshold[inner].astype(np.intp)]
    return tree, leaf


def check_limit(name: str, limit: object, count: int, least: int = 1) -> int:
    """Return a limit on depth or bins; None allows all that `count` objects can use."""
    return count if limit is None else min(check_count(name, limit, least), count)


def shares(counts: Floats) -> Floats:
    """Scale `counts` to a sum of 1, unless all are 0."""
    return counts / (float(counts.sum()) or 1)


@dataclass(eq=False, repr=False)
class RegressionTree(Regressor):
    """A least-squares tree [@4.9a], for targets that are numbers or vectors.

    Once fitted, it shows its rules when printed or as the value of a notebook's cell.

    Args:
        max_depth: The most questions on the way to a leaf, or None for no limit.
        min_samples_leaf: The fewest training objects in a leaf.
        max_bins: A feature with more distinct values than this offers only so many
            thresholds [@7.5], the best one for the root among them. None tries all.

    Attributes:
        tree_: The nodes, as the arrays `feature`, `threshold`, `child` and `value`.
        split_counts_: How many nodes ask about each feature [@4.9b].
        feature_importances_: The same as shares of all splits.
        n_features_in_: The number of features.
        feature_names_in_: Their names, if `X` was a data frame.
    """

    max_depth: int | None = 6
    min_samples_leaf: int = 1
    max_bins: int | None = 256

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from `X`, of shape (ℓ, n), and `y`, of shape (ℓ,) or (ℓ, outputs)."""
        X = self._training_features(X)
        r = _check_outputs(y, len(X))
        max_depth = check_limit("max_depth", self.max_depth, len(X))
        max_bins = check_limit("max_bins", self.max_bins, len(X), least=2)
        min_leaf = check_count("min_samples_leaf", self.min_samples_leaf)

        binned = bins.careful_bins(X, r, max_bins, gain)
        tree, leaf = grow_on_bins(binned, r, max_depth, min_leaf)
        tree.value = leaf_means(r, leaf, len(tree.child))
        self.tree_ = tree
        self.split_counts_ = split_counts(tree.feature, tree.threshold, X.shape[1])
        self.feature_importances_ = shares(self.split_counts_)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """Return the mean target of each object's leaf."""
        X = self._query_features(X)
        return self.tree_.predict(X)

    def __str__(self) -> str:
        if not hasattr(self, "tree_"):
            return repr(self)
        return f"{self!r}\n{self.tree_.rules(getattr(self, 'feature_names_in_', ()))}"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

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
