"""The random support S of an itemset, and what is known of it (Li et al. 2019).

`chances` are the probabilities that each transaction holds the itemset, so S is a sum of Bernoulli variables.
"""

import math
from statistics import NormalDist

import numpy as np

from ufim.model.arrays import Floats
from ufim.model.tolerances import least_reaching

_BLOCK = 64
_NEGLIGIBLE = 1e-20


def support_distribution(chances: Floats, resolution: float = 1.0) -> Floats:
    """P(S = i) for i from 0 to len(chances): the convolution of every [1 − p, p], by halving.

    Each half drops the ends that are negligible beside `resolution`, the smallest probability of interest.
    That keeps the work at O(n log n), as an FFT would, without the FFT's noise in the far tails.

    >>> support_distribution(np.array([0.6, 0.2])).round(2).tolist()
    [0.32, 0.56, 0.12]
    """
    parts = [(0, block) for block in _block_distributions(chances)]
    while len(parts) > 1:
        pairs = zip(parts[::2], parts[1::2], strict=False)
        joined = [_trimmed(i + j, np.convolve(a, b), resolution * _NEGLIGIBLE) for (i, a), (j, b) in pairs]
        parts = joined + parts[2 * len(joined) :]
    start, masses = parts[0]
    distribution = np.zeros(len(chances) + 1)
    distribution[start : start + len(masses)] = masses[: len(distribution) - start]
    return distribution


def tail_probabilities(distribution: Floats) -> Floats:
    """P(S >= i) for each i."""
    return np.minimum(np.cumsum(distribution[::-1])[::-1], 1.0)


def probabilistic_support(chances: Floats, min_probability: float) -> int:
    """The highest i with P(S >= i) >= τ."""
    tails = tail_probabilities(support_distribution(chances, min_probability))
    return int(np.count_nonzero(tails[1:] >= least_reaching(min_probability)))


def chernoff_bounds(mean: float, min_probability: float) -> tuple[float, float]:
    """Li's Theorem 3: X is frequent if the lower bound is at least λ, and infrequent if the upper is at most λ."""
    log_tau = math.log(min_probability)
    lower = mean - math.sqrt(-2 * mean * math.log1p(-min_probability))
    upper = (2 * mean - log_tau + math.sqrt(log_tau**2 - 8 * mean * log_tau)) / 2
    return lower, upper


def normal_estimate(chances: Floats, min_probability: float) -> int:
    """APMFIM's estimate of the probabilistic support, with a continuity correction of 0.5."""
    mean, deviation = moments(chances)
    estimate = math.floor(mean + 0.5 - deviation * NormalDist().inv_cdf(min_probability))
    return min(max(estimate, 0), len(chances))


def moments(chances: Floats) -> tuple[float, float]:
    """The mean and the standard deviation of S."""
    return float(chances.sum()), math.sqrt(chances @ (1 - chances))


def _block_distributions(chances: Floats) -> Floats:
    """The distribution of each short run of transactions, all runs at once."""
    width = max(1, min(_BLOCK, len(chances)))
    padded = np.zeros(max(1, -(-len(chances) // width)) * width)
    padded[: len(chances)] = chances
    masses = np.zeros((width + 1, len(padded) // width))
    masses[0] = 1
    for seen, chance in enumerate(padded.reshape(width, -1), 1):
        moved = masses[:seen] * chance
        masses[:seen] *= 1 - chance
        masses[1 : seen + 1] += moved
    return masses.T


def _trimmed(start: int, masses: Floats, floor: float) -> tuple[int, Floats]:
    kept = np.flatnonzero(masses > floor)
    return start + int(kept[0]), masses[kept[0] : kept[-1] + 1]
