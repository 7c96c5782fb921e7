"""From many p-values to q-values."""

from typing import Any

import numpy as np

from ufim.model.arrays import Floats

FALSE_DISCOVERY_RATE = 0.05
"""A q-value up to this is called more than chance."""


def q_values(p_values: Floats, hypotheses: Any = None) -> Floats:
    """Benjamini and Hochberg's. `hypotheses` counts also those that were passed over, as if their p-values were 1.

    >>> q_values(np.array([0.01, 0.04])).tolist(), q_values(np.array([0.01, 0.04]), 10).tolist()
    ([0.02, 0.04], [0.1, 0.2])
    """
    from scipy.stats import false_discovery_control

    if not len(p_values):
        return p_values
    scale = 1 if hypotheses is None else hypotheses / len(p_values)
    return np.maximum(p_values, false_discovery_control(np.minimum(1, p_values * scale)))
