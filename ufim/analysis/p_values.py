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
    # scipy.stats has this too, but importing it would add a second to every command.
    scaled = p_values * (len(p_values) if hypotheses is None else hypotheses)
    order, q = np.argsort(scaled), np.empty(len(p_values))
    q[order] = np.minimum.accumulate((scaled[order] / np.arange(1, len(order) + 1))[::-1])[::-1]
    return q.clip(p_values, 1)
