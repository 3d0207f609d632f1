"""Margins, and the choice of objects by them."""

from random import Random

from mlbasics.oracle import samples
from mlbasics.oracle.loops import Matrix, Numbers, prototypes
from mlbasics.oracle.loops.prototypes import margin_among
from mlbasics.oracle.task import Values
from mlbasics.oracle.tasks.statement import book_task


@book_task(
    prototypes.margins,
    count=30,
    examples=[
        (([[3.0, 1.0], [4.0, 2.0]], [0, 1]), [2.0, -2.0]),
        (([[0.0, -(2.0**40)], [1.0, 1.0]], [0, 1]), [2.0**40, 0.0]),
        (
            ([[5.0, 1.0, 3.0], [-2.0, -1.0, -4.0], [6.0, 7.0, 1.0]], [0, 1, 2]),
            [2, 1, -6],
        ),
    ],
    mistakes={
        "the own class is among the rivals": {" if c != own": ""},
        "the own score is replaced by 0, which beats negative rivals": {
            "max(rivals)": "max(*rivals, 0)"
        },
        "the rivals' scores are added up": {"max(rivals)": "sum(rivals)"},
        "the rivals' scores are averaged": {"max(rivals)": "sum(rivals) / len(rivals)"},
        "the weakest rival is taken": {"max(rivals)": "min(rivals)"},
        "the sign is reversed": {
            "gamma[own] - max(rivals)": "max(rivals) - gamma[own]"
        },
        "the second-best score is taken for the rival's": {
            "max(rivals)": "sorted(gamma)[-2]"
        },
        "it is the gap between the two best scores, whatever the class": {
            "gamma[own] - max(rivals)": "max(gamma) - sorted(gamma)[-2]"
        },
        "a rival with a score equal to the own is dropped": {
            "c != own]": "gamma[c] != gamma[own]]"
        },
    },
)
def margins(rng: Random, number: int) -> Values:
    """Find how far each object's own class leads its best rival.

    M(x_i) = Γ_{y_i}(x_i) − the greatest Γ_y(x_i) over y ≠ y_i
    In the book: 2.12, page metric/margins.
    scores (ℓ, C): Γ for each object; scores may be negative
    Returns M, of shape (ℓ,).
    """
    count = rng.randint(2, 3 + number // 8)
    size = count + rng.randint(0, number // 2)
    reach, step = samples.in_turn([(9, 1), (2, 1), (4, 1 / 64)], number)
    scores = samples.matrix(rng, size, count, reach, step)
    if number >= 24:  # below any number that may stand in for −∞
        scores = samples.scaled(scores, 2.0**40 if number % 2 else 2.0**10)
    return scores, samples.classes(rng, size, count)


@book_task(
    prototypes.margin_type_numbers,
    count=12,
    examples=[(([-3.0, -2.0, -1.0, 1.0, 2.0, 4.0], 3.0, 1.0, 4.0), [0, 1, 2, 2, 3, 4])],
    mistakes={
        "a small negative margin is not borderline": {"m >= -border": "m >= 0"},
        "the threshold for noise lacks its minus sign": {"m > -noise": "m > noise"},
    },
    valid=lambda noise, border, prototype: 0 < border < min(noise, prototype),
)
def margin_type_numbers(rng: Random, number: int) -> Values:
    """Sort the objects into the five types by their margins.

    0 (noise) if M ≤ −noise; 2 (borderline) if |M| ≤ border; 4 (prototype) if M ≥
        prototype; between these, 1 (misclassified) and 3 (uninformative)
    In the book: 2.13, page metric/margins.
    M (ℓ,): the margins
    noise: a threshold above border
    border: a threshold above 0
    prototype: a threshold above border
    Returns each object's type as a number from 0 to 4, of shape (ℓ,).
    """
    border = rng.randint(1, 4) / 4
    noise, prototype = (border + rng.randint(1, 8) / 4 for _ in range(2))
    return samples.vector(rng, 8 + 2 * number, 3.5), noise, border, prototype


def _no_close_call(X: Matrix, y: Numbers, h: float, delta: float, few: int) -> bool:
    """Follow the algorithm, and refuse any choice that is a close call."""
    rows = range(len(X))
    loo = [margin_among(X, y, h, i, [j for j in rows if j != i]) for i in rows]
    kept = sorted((i for i in rows if loo[i] >= delta), key=lambda i: -loo[i])
    members = [[i for i in kept if y[i] == c] for c in set(y)]
    gaps = [m - delta for m in loo]
    gaps += [loo[own[0]] - loo[own[1]] for own in members if len(own) > 1]
    omega = [own[0] for own in members if own]
    while all(members):
        M = sorted((margin_among(X, y, h, i, omega), i) for i in {*kept} - {*omega})
        gaps += [m for m, _ in M]
        if sum(m <= 0 for m, _ in M) <= few:
            return all(abs(gap) > 1e-3 for gap in gaps)
        gaps += [m - M[0][0] for m, _ in M[1:2]]
        omega.append(M[0][1])
    return False


@book_task(
    prototypes.stolp_choice,
    count=36,
    # The objects farthest from the other class lead, and classify the rest correctly.
    examples=[
        (([[0.0], [1.0], [4.0], [5.0]], [0, 0, 1, 1], 2.0, 0.0, 0), [1, 0, 0, 1])
    ],
    mistakes={
        "the noise is not dropped": {" if loo[i] >= delta": ""},
        "an object votes for itself in its first margin": {" if j != i": ""},
        "each class starts from its least margin": {"omega = [max(": "omega = [min("},
        "the object of greatest margin is added": {"append(min(": "append(max("},
        "it goes on until no error remains": {"<= few": "<= 0"},
    },
    valid=_no_close_call,
)
def stolp_choice(rng: Random, number: int) -> Values:
    """Choose prototypes by STOLP, with the margins of a Gaussian Parzen window.

    drop the objects whose leave-one-out margin is below δ; Ω := each class's object of
        greatest such margin; while more than `few` of the other kept objects have a
        margin ≤ 0 by the votes of Ω, add to Ω the one of least margin
    In the book: 2.14, page metric/prototypes.
    h: the width; an object at the Euclidean distance ρ votes with exp(−(ρ/h)²/2), and a
        margin is the own class's total less the best rival's
    delta: δ, at most 0; every class keeps an object
    few: the number of errors that may remain
    Returns 1 for each prototype and 0 for any other object, of shape (ℓ,).
    """
    count = rng.randint(2, 3)
    y = samples.classes(rng, 3 * count + number // 3, count, 3)
    # Two clusters for each class, so that one prototype does not suffice.
    centres = [samples.matrix(rng, 2, 2, 4, 1) for _ in range(count)]
    X = [[v + rng.randint(-6, 6) / 4 for v in rng.choice(centres[c])] for c in y]
    h = samples.in_turn([2.0, 2.75], number)
    return X, y, h, rng.choice([0.0, -0.5, -1.0]), int(number % 3 == 2)
