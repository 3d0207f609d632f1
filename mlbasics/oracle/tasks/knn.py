"""The k nearest neighbours, and their leave-one-out errors."""

from collections.abc import Iterator
from random import Random

from mlbasics.core.arrays import Floats
from mlbasics.oracle import samples
from mlbasics.oracle.loops import Matrix, Numbers, neighbours
from mlbasics.oracle.task import Arguments, Case, Convention, Task, Values
from mlbasics.oracle.tasks.metric import (
    CANCELS,
    DISTANCE_MISTAKES,
    OVERFLOWS,
    UNDERFLOWS,
    distance_traps,
    metric_task,
)
from mlbasics.oracle.ties import possible_winners, tied_groups


def _can_win(answer: Floats, X: Matrix, y: Numbers, U: Matrix, k: int) -> bool:
    return all(
        label in possible_winners(tied_groups(X, y, u), k)
        for u, label in zip(U, answer.tolist(), strict=True)
    )


def _traps(task: Task, rng: Random) -> Iterator[Case]:
    yield task.case(([[8e11], [8e11 + 10]], [0, 1], [[8e11 + 9]], 1), CANCELS, [1])
    for size, trap in [(1e200, OVERFLOWS), (1e-200, UNDERFLOWS)]:
        X, U = [[size], [2 * size], [4 * size]], [[3.9 * size], [size]]
        yield task.case((X, [0, 1, 2], U, 1), trap, [2, 0])
    yield from distance_traps(task, rng)


def _ordinary(rng: Random, arguments: Arguments) -> Arguments:
    """Mostly ask one neighbour, so that the loss of the nearest object shows."""
    k = rng.choice([1, 1, 1, arguments["k"]])
    return samples.off_grid_with_queries(rng, arguments) | {"k": k}


@metric_task(
    neighbours.knn_predict,
    count=96,
    examples=[
        (([[0.0], [5.0]], [0, 1], [[1.0], [4.0]], 1), [0, 1]),
        (([[0.0], [4.0], [5.0], [9.0]], [0, 1, 1, 0], [[1.0], [8.0]], 3), [1, 1]),
        (([[0.0], [4.0], [9.0]], [0, 1, 1], [[1.0]], 3), [1]),
        (([[0.0], [4.0], [9.0]], [1, 0, 0], [[1.0]], 3), [0]),
        # Three objects tie for the third place; it holds one vote, whoever casts it.
        (([[1.0], [2.0], [3.0], [3.0], [-3.0]], [0, 0, 1, 1, 1], [[0.0]], 3), [0]),
        (([[1.0], [1.0], [-1.0], [5.0]], [1, 0, 0, 1], [[0.0]], 3), [0]),
        (([[0.0], [1 / 512]], [0, 1], [[0.0], [1 / 512]], 1), [0, 1]),
        # Classes 1 and 2 tie with two votes each; the nearest object is of neither.
        (([[1.0], [2.0], [3.0], [4.0], [5.0]], [0, 1, 1, 2, 2], [[0.0]], 5), [1]),
        (([[3.0, 3.0], [0.0, 5.0]], [0, 1], [[0.0, 0.0]], 1), [0]),
    ],
    mistakes={
        "k + 1 neighbours vote": {"u)[:k]": "u)[: k + 1]"},
        "only k − 1 neighbours vote": {"u)[:k]": "u)[: k - 1]"},
        "k is ignored, and the nearest object decides": {"u)[:k]": "u)[:1]"},
        "the nearest object is skipped": {"u)[:k]": "u)[1 : k + 1]"},
        "the farthest objects vote": {"u)[:k]": "u)[::-1][:k]"},
        "the k-th neighbour decides alone": {"u)[:k]": "u)[k - 1 : k]"},
        "more than k objects vote: all that tie with the k-th": {
            "nearest_first(X, u)[:k]": "[i for i, x in enumerate(X) "
            "if dist(x, u) <= dist(X[nearest_first(X, u)[k - 1]], u)]"
        },
        "a class gets one vote at most, as with votes[labels] += 1 in NumPy": {
            "votes[y[i]] += 1": "votes[y[i]] = 1"
        },
        "the votes are weighted by distance": {
            "votes[y[i]] += 1": "votes[y[i]] += 1 / (dist(X[i], u) + 1e-9)"
        },
        "the neighbours' labels are averaged": {
            "votes.index(max(votes))": "round(sum(c * v for c, v in enumerate(votes)) "
            "/ k)"
        },
        "the number of votes is returned, not the class": {
            "votes.index(max(votes))": "max(votes)"
        },
        **DISTANCE_MISTAKES,
    },
    valid=lambda X, k: k <= len(X),
    accepts=_can_win,
    ordinary=_ordinary,
    traps=_traps,
)
def knn_predict(rng: Random, number: int) -> Values:
    """Classify each query by a vote of its k nearest objects.

    a(u) = the class with the most votes among the k objects nearest to u
    In the book: 2.4 with 2.3, page metric/knn.
    k: the number of neighbours, from 1 to ℓ
    Returns the classes 0..C−1, of shape (m,).
    Also right: any rule for equal distances or equal votes.
    """
    if number == 95:  # more votes than a byte holds
        X, y = samples.matrix(rng, 400, 1, 500, 1), [0] * 130 + [1] * 270
        return X, y, [[0.0], [7.0]], 396
    if number == 94:  # more classes than digits, and many queries
        X, U = (samples.matrix(rng, rows, 2, 20) for rows in (40, 131))
        return X, samples.classes(rng, 40, 12), U, 3
    X, y, U = samples.metric_sample(rng, number, asks=3)
    k = len(X) if number % 13 == 12 else rng.randint(1, len(X) // 2 + 1)
    unit = samples.unit(number) ** 2
    return samples.scaled(X, unit), y, samples.scaled(U, unit), k


def _can_be_counted(
    task: Task, answer: Floats, tolerance: float, X: Matrix, y: Numbers
) -> bool:
    others = [
        tied_groups(X[:i] + X[i + 1 :], y[:i] + y[i + 1 :], X[i]) for i in range(len(X))
    ]
    counts = answer * len(X) if task.follows else answer
    for k, errors in enumerate(counts.tolist(), start=1):
        winners = [possible_winners(groups, k) for groups in others]
        least = sum(y[i] not in winners[i] for i in range(len(y)))
        most = sum(winners[i] != {y[i]} for i in range(len(y)))
        whole = abs(errors - round(errors)) <= tolerance * len(y)
        if not (whole and least <= round(errors) <= most):
            return False
    return True


@metric_task(
    neighbours.knn_loo,
    count=64,
    examples=[
        (([[0.0], [0.0], [5.0], [6.0]], [0, 1, 2, 2], 1), [2]),
        (([[0.0], [4.0]], [0, 1], 1), [2]),
        (([[0.0], [1.0], [3.0], [7.0], [15.0]], [0, 0, 0, 1, 1], 3), [1, 2, 2]),
    ],
    mistakes={
        "the object votes for itself": {
            "X[:i] + X[i + 1 :], y[:i] + y[i + 1 :]": "X, y"
        },
        "the first neighbour is dropped, which among duplicates is not the object": {
            "rest = X[:i] + X[i + 1 :], y[:i] + y[i + 1 :]": "j = X.index(X[i]); "
            "rest = X[:j] + X[j + 1 :], y[:j] + y[j + 1 :]"
        },
        "the object's duplicates are left out with it": {
            "X[:i] + X[i + 1 :], y[:i] + y[i + 1 :]": "[x for x in X if x != X[i]], "
            "[c for x, c in zip(X, y) if x != X[i]]"
        },
        "the object leaves X, but its label stays in y": {"y[:i] + y[i + 1 :]": "y"},
        "the right answers are counted": {"!= [y[i]]": "== [y[i]]"},
        "the count is not reset for the next k": {
            "errors = 0": "errors = sum(counts[-1:])"
        },
        "k runs from 2": {"[X[i]], k)": "[X[i]], k + 1)"},
        "k runs from 0": {"[X[i]], k)": "[X[i]], k - 1)"},
        "every k gets max_k neighbours": {"[X[i]], k)": "[X[i]], max_k)"},
        **DISTANCE_MISTAKES,
    },
    conventions={
        "error rate": Convention(
            "the errors are a share of ℓ, not a count",
            {"(errors)": "(errors / len(X))"},
        )
    },
    valid=lambda X, max_k: max_k < len(X),
    accepts=_can_be_counted,
    ordinary=samples.off_grid,
)
def knn_loo(rng: Random, number: int) -> Values:
    """Count kNN's leave-one-out errors for each k.

    LOO(k) = Σ_i [a(x_i; the sample without x_i, k) ≠ y_i]
    In the book: 2.5, page metric/loo.
    max_k: the greatest k, at most ℓ − 1
    Returns the numbers of errors for k = 1..max_k, of shape (max_k,).
    Also right: any rule for equal distances or equal votes.
    """
    X, y, _ = samples.metric_sample(rng, number, most=16)
    if number % 5 < 2:  # two classes leave no tie of votes at an odd k
        y = samples.classes(rng, len(X), 2)
    max_k = len(X) - 1 if number % 3 == 0 else rng.randint(1, min(len(X) - 1, 6))
    return samples.scaled(X, samples.unit(number) ** 2), y, max_k
