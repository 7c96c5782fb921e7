"""The tail of a skewed sum, from its first three moments."""

from typing import Any

import numpy as np

from ufim.model.arrays import Floats

ROUNDING = 1e-10
"""Squared deviations that add up to less than this share of the squares are rounding errors."""

_NEGLIGIBLE_SKEW = 1e-3


def upper_tail(excess: Floats, variance: Floats, third_moment: Floats, design_effect: Any = 1.0) -> Floats:
    """The probability of exceeding the mean by this much, under Pearson's type III with these central moments.

    A negative skew counts as none, as it would give the tail an end. Without variance the answer is 1.

    >>> upper_tail(np.array([2.0, 2.0, 2.0]), np.array([1.0, 1.0, 0.0]), np.array([0.0, 1.0, 0.0])).round(3).tolist()
    [0.023, 0.042, 1.0]
    """
    from scipy.special import gammaincc, ndtr

    with np.errstate(divide="ignore", invalid="ignore"):
        score = np.where(variance > 0, excess / np.sqrt(variance * design_effect), -np.inf)
        skew = np.where(variance > 0, third_moment / variance**1.5 * np.sqrt(design_effect), 0)
    tail, is_skewed = np.array(ndtr(-score)), skew > _NEGLIGIBLE_SKEW
    shape = 4 / skew[is_skewed] ** 2
    tail[is_skewed] = gammaincc(shape, np.maximum(0, shape + score[is_skewed] * np.sqrt(shape)))
    return tail
