"""Every allowance for rounding error, in one place."""

import math
from typing import Any

import numpy as np

from ufim.model.arrays import Floats, Ints

SUPPORT = 1e-9
"""Relative, for supports and probabilities: ten times 0.1 reaches 1."""

CONSTRAINT = 1e-12
"""A sum equals its bound c when |Σv − c| <= CONSTRAINT × (Σ|v| + |c|)."""

ROUNDED_PROBABILITY, ROUNDED_SUM = 0.005, 0.03
"""Probabilities that were written with two decimals may miss a sum of 1 by so much each, and by so much in all."""

_UNRANKED_BITS = 22  # of a float's 52; the 30 that stay are about nine decimal digits


def least_reaching(threshold: float) -> float:
    """The lowest support or probability that counts as reaching the threshold."""
    return threshold * (1 - SUPPORT)


def whole_count(min_count: float) -> int:
    """The threshold in whole transactions, λ: 28% of 25 is 7, not 8."""
    return max(1, math.ceil(least_reaching(min_count)))


def support_rank(supports: Floats) -> Ints:
    """Integers that rise with the supports, and are equal where those differ only by rounding error.

    Rounding in binary keeps products of short decimals away from the cuts between two ranks.
    """
    return rank_of_bits(supports.view(np.int64))


def rank_of_bits(bits: Any) -> Any:
    """`support_rank` of floats that are already read as integers, which is the form that a kernel can call."""
    return (bits + (1 << (_UNRANKED_BITS - 1))) >> _UNRANKED_BITS
