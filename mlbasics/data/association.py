"""How closely a feature goes with the class."""

import numpy as np

from mlbasics.core.arrays import Floats, Ints
from mlbasics.core.scaling import Scaler


def correlation_ratio(X: Floats, y: Ints) -> Floats:
    r"""Return each feature's correlation with the class, from 0 to 1.

    $$ r_j^2 = \sum_{y \in Y} \frac{\ell_y}{\ell}
    \left( \frac{\bar{x}_{j,y} - \bar{x}_j}{s_j} \right)^2 \tag{6.2a} $$

    Source: not in the thesis, whose §2.6 says only "correlation with the class".
    """
    Z = Scaler.fit(X).transform(X)
    squares = [np.mean(y == c) * Z[y == c].mean(axis=0) ** 2 for c in np.unique(y)]
    ratios: Floats = np.sqrt(np.sum(squares, axis=0))
    return ratios
