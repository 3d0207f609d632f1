"""The regression tree: a step function fitted by least squares, one split at a time.

The values of feature j are cut into bins, and each bin k offers one candidate split:
xⱼ ≤ t, where t is its upper edge. The bins of all features are numbered in one row.

Nodes are numbered in the order of their making. Node v sends an object to `child[v]` if
its `feature[v]` is at most `threshold[v]`, and else to `child[v] + 1`. A leaf has an
infinite threshold and is its own child.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlbasics.core.arrays import Bools, Floats, Ints
from mlbasics.core.checks import as_numbers, check_features, check_targets
from mlbasics.core.estimator import Regressor
from mlbasics.core.parameters import check_count
from mlbasics.fast.trees.bins import careful_bins
from mlbasics.fast.trees.histograms import grow_on_bins

Histograms: TypeAlias = Callable[[Ints, Ints], Iterable[tuple[Ints, NDArray[Any]]]]


def add_up(H: NDArray[Any], k: Ints, r: NDArray[Any]) -> None:
    r"""Add each object's target to its bin `k[i]` of the histogram `H`.

    `r` (components, objects) and `H` (components, bins) have a row for each component.
    It is called once for each feature, whose bins are numbered after the last one's.

    $$ H_k = \sum_{i \in V} [\, k_i = k \,]\, r_i \tag{4.9d} $$

    Source: not in the thesis.
    """
    for c in range(len(H)):
        np.add.at(H[c], k, r[c])  # H[c, k[i]] += r[c, i] for every i


def running_sums(H: NDArray[Any], ends: Ints) -> Floats:
    r"""Sum each feature's bins from its first one, $k_0$, up to every bin $k$.

    The last axis of `H` runs over the bins; those of feature j end before `ends[j]`.

    $$ S_L(k) = H_{k_0} + \dots + H_k \tag{4.9e} $$

    Source: not in the thesis.
    """
    S = H[..., : ends[0]].sum(axis=-1, keepdims=True)  # any feature's bins sum to S,
    H = H.copy()
    H[..., ends[:-1]] -= S  # so this takes the sum back to 0 where the next one begins
    return H.cumsum(axis=-1).astype(float)


def gain(S_left: Floats, m_left: Floats, S: Floats, m: Floats) -> Floats:
    r"""Return by how much a split lowers the squared error of a node.

    The node holds $m$ objects whose targets sum to $S$; $m_L$ of them, with the sum
    $S_L$, go left. The first axis of the sums runs over the targets' components.

    $$ \Delta = \frac{m}{m_L (m - m_L)}
    \left\| S_L - \frac{m_L}{m}\, S \right\|^2 \tag{4.9c} $$

    Given a row for each node and a column for each candidate, it rates them all:

    $$ \Delta_{Vk} = \Delta\bigl(S_L(V, k),\, m_L(V, k),\, S_V,\, m_V\bigr) \tag{7.7} $$

    Source: not in the thesis.
    """
    excess = S_left - m_left * (S / m)  # beyond the left side's fair share of S
    squared_norm: Floats = (excess**2).sum(axis=0)
    return squared_norm * m / (m_left * (m - m_left))


def best_split(
    S_left: Floats, m_left: Floats, S: Floats, m: Floats, min_leaf: int
) -> tuple[Ints, Floats]:
    r"""Return the candidate that leaves the least squared error, and its gain.

    A split sends the objects with $x_j \le t$ to $V_L$ and the others to $V_R$. The
    last axis of the arguments runs over the candidates $(j, t)$.

    $$ \begin{gathered} \sum_{i \in V_L} \| r_i - \bar{r}_{V_L} \|^2
    + \sum_{i \in V_R} \| r_i - \bar{r}_{V_R} \|^2 \to \min_{j,\, t} \\
    \text{that is, } \Delta \to \max_{j,\, t} \end{gathered} \tag{4.9a} $$

    Source: not in the thesis.
    """
    with np.errstate(divide="ignore", invalid="ignore"):  # a side may be empty
        gains = gain(S_left, m_left, S, m)
    gains[(m_left < min_leaf) | (m_left > m - min_leaf)] = -np.inf  # a side is small
    return gains.argmax(axis=-1), gains.max(axis=-1)


def grow(
    X: NDArray[Any],
    r: Floats,
    node: Ints,
    j: Ints,
    t: NDArray[Any],
    histograms: Histograms,
    max_depth: int,
    min_leaf: int,
) -> tuple[tuple[Ints, Floats, Ints, int], Ints]:
    r"""Split nodes level by level; return the tree's questions and each object's leaf.

    Object i starts in the root `node[i]`: 0, unless several trees grow side by side.
    Candidate k asks whether `X[:, j[k]]` is at most `t[k]`.
    `histograms(node, level)` yields the level's nodes V, some at a time, with their H
    of shape (components + 1, nodes, bins); `H[-1]` counts the objects.

    $$ \begin{aligned}
    & \text{level} := \{\text{root}\} \\
    & \text{repeat up to } D \text{ times:} \\
    & \quad \text{for each } V \text{ in the level:} \\
    & \qquad S_L, m_L := \text{running sums of } H \\
    & \qquad k_V := \operatorname*{argmax}_k \Delta \\
    & \quad \text{parents} := \text{those worth splitting} \\
    & \quad \text{level} := \text{two children of each} \\
    & \quad \text{move the objects down by } k_V
    \end{aligned} \tag{4.9f} $$

    Source: not in the thesis.
    """
    is_last = np.append(j[1:] != j[:-1], True)  # the last bin of its feature?
    ends = np.flatnonzero(is_last) + 1
    room = 2 * len(X)  # no tree has more nodes; each is a leaf until it is split
    feature, threshold = np.zeros(room, dtype=np.intp), np.full(room, np.inf)
    child = np.arange(room)

    level, depth = np.arange(node.max() + 1), 0  # the root; one for each tree
    while depth < max_depth:
        nodes = level[-1] + 1  # how many there are so far
        best, gains = np.zeros(nodes, dtype=np.intp), np.full(nodes, -np.inf)
        for V, H in histograms(node, level):
            left = running_sums(H, ends)  # (components + 1, nodes of V, candidates)
            S_left, m_left = left[:-1], left[-1]
            # A feature's last bin sends all of V to the left, so it has V's totals.
            S, m = S_left[..., -1:], m_left[..., -1:]
            best[V], gains[V] = best_split(S_left, m_left, S, m, min_leaf)

        (parents,) = worth_splitting(gains, r, node).nonzero()
        if len(parents) == 0:
            break
        level, depth = np.arange(nodes, nodes + 2 * len(parents)), depth + 1
        child[parents] = level[::2]  # the left children; each right one is the next
        feature[parents], threshold[parents] = j[best[parents]], t[best[parents]]
        node = descend(X, node, feature, threshold, child)

    made = np.arange(level[-1] + 1)
    return (feature[made], threshold[made], child[made], depth), node


def worth_splitting(gains: Floats, r: Floats, node: Ints) -> Bools:
    """Mark the nodes whose best split gains, or gains 0 while their targets differ."""
    worth = gains > 0
    if (gains == 0).any():  # only then need we look at the targets
        one_target = np.zeros((len(gains), *r.shape[1:]))
        one_target[node] = r  # each node keeps the target of one of its objects
        differing = np.nonzero(r != one_target[node])[0]  # objects with another target
        mixed = node[differing]
        worth[mixed] = gains[mixed] >= 0
    return worth


def descend(
    X: NDArray[Any], node: Ints, feature: Ints, threshold: Floats, child: Ints
) -> Ints:
    """Move each object from its node to the left child, or to the right one."""
    x = X[np.arange(len(X)), feature[node]]  # the feature that its node asks about
    below: Ints = child[node] + (x > threshold[node])
    return below


def leaf_means(r: Floats, leaf: Ints, nodes: int) -> Floats:
    """Return each leaf's best answer: the mean of its targets."""
    components = r.reshape(len(r), -1).T  # one row, if the targets are numbers
    S = np.array([np.bincount(leaf, r_c, minlength=nodes) for r_c in components])
    m = np.bincount(leaf, minlength=nodes)  # 0 in an inner node
    means: Floats = (S / np.maximum(m, 1)).T  # (nodes, components)
    return means if r.ndim == 2 else means[:, 0]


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
    value: Floats

    def predict(self, X: ArrayLike) -> Floats:
        """Return the answer of each object's leaf."""
        X = check_features(X)
        if X.shape[1] <= self.feature.max():
            raise ValueError(f"X lacks the feature {self.feature.max()}.")
        node = np.zeros(len(X), dtype=np.intp)
        for _ in range(self.depth):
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

        bins = careful_bins(X, r, max_bins, gain)  # the candidates
        # This calls `grow`, with histograms that are filled by `add_up`.
        (feature, threshold, child, depth), leaf = grow_on_bins(
            grow, add_up, bins, r, max_depth, min_leaf
        )
        value = leaf_means(r, leaf, len(child))
        self.tree_: Tree = Tree(feature, threshold, child, depth, value)
        self.split_counts_ = split_counts(feature, threshold, X.shape[1])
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
