"""P(S >= count) without the whole distribution, where S sums Bernoulli variables with the given `chances`.

No decision rests on an estimate: a quick value comes with a proven error, and a near miss is computed in full.
`min_probability` is τ, and `masses` is spare room for three times the chances, and forty numbers more.
"""

import cmath
import math

import numpy as np

from ufim.engine.jit import inlined, kernel, signed, unsigned
from ufim.model.arrays import Floats

_QUICK, _FULL = 1e-4, 1e-12  # the error allowed in deciding, and in reporting
_NEGLIGIBLE = 1e-22  # times τ: a mass that can be dropped
_FEW = 48  # up to this count, dynamic programming is quicker
_TERMS = 7  # of the series for log φ

Sums = tuple[float, float, float, float, float, float, float, float]


def undecided_means(count: int, min_probability: float) -> tuple[float, float]:
    """Below the first mean P(S >= count) < τ, and from the second on it is >= τ, whatever the chances are.

    They rest on the bounds of Markov, Bernstein and Chernoff, and on the median being the mean rounded up or down.
    """
    below, above = -math.log(min_probability), -math.log1p(-min_probability)
    if min_probability <= 0.5:
        least = count + 2 * below / 3 - math.sqrt(4 * below**2 / 9 + 2 * below * count)
        return max(least, min_probability * count), count
    # From a mean of `count` on, S falls short no more often than a Poisson variable (Anderson and Samuels 1967).
    unsure, accept_from = float(count), count + above + math.sqrt(above**2 + 2 * above * count)
    for _ in range(6):
        mean = (unsure + accept_from) / 2
        unsure, accept_from = (
            (unsure, mean) if _poisson_short(count, mean) < (1 - min_probability) * 0.999 else (mean, accept_from)
        )
    return count - 1, accept_from


def _poisson_short(count: int, mean: float) -> float:
    """P(Poisson < count) for a mean of at least `count`, summed downwards until the terms vanish."""
    ratios = np.arange(count - 1, max(0, count - 1 - 12 * math.isqrt(count) - 30), -1) / mean
    return math.exp((count - 1) * math.log(mean) - mean - math.lgamma(count)) * (1 + np.cumprod(ratios).sum())


@kernel
def power_sums(chances: Floats) -> Sums:
    """Σp, Σp², and so on to the eighth power."""
    s1 = s2 = s3 = s4 = s5 = s6 = s7 = s8 = 0.0
    for row in range(len(chances)):
        p = chances[row]
        p2 = p * p
        p4 = p2 * p2
        s1, s2, s3, s4 = s1 + p, s2 + p2, s3 + p2 * p, s4 + p4
        s5, s6, s7, s8 = s5 + p4 * p, s6 + p4 * p2, s7 + p4 * p2 * p, s8 + p4 * p4
    return s1, s2, s3, s4, s5, s6, s7, s8


@kernel
def reaches(chances: Floats, count: int, min_probability: float, masses: Floats) -> bool:
    """Whether P(S >= count) >= τ."""
    if count > _FEW:
        quick = inverted_tail(chances, power_sums(chances), count, _QUICK)
        if abs(quick - min_probability) > _QUICK:
            return quick > min_probability
    return exact_tail(chances, count, min_probability * _NEGLIGIBLE, masses) >= min_probability


@kernel
def full_tail(chances: Floats, count: int, min_probability: float, masses: Floats) -> float:
    """P(S >= count), to about eight digits or more."""
    tail = inverted_tail(chances, power_sums(chances), count, _FULL) if count > _FEW else 0.0
    return tail if tail > 1e-4 else min(exact_tail(chances, count, min_probability * _NEGLIGIBLE, masses), 1.0)


@kernel
def exact_tail(chances: Floats, count: int, negligible: float, masses: Floats) -> float:
    """The tail by dynamic programming, four chances a step, over the values below `count` that have some mass.

    A mass below `negligible` at either end is dropped.
    """
    live = unsigned(0)
    for row in range(len(chances)):
        masses[live] = chances[row]
        live += unsigned(chances[row] > 0)
    n = signed(live)
    if count > n:
        return 0.0
    for spare in range(4):
        masses[n + spare] = 0.0
    old, new = masses[n + 4 :], masses[n + count + 16 :]
    low, high, tail = 0, 1, 0.0  # old[i + 4] is P(S = i), for low <= i < high
    old[4] = 1.0
    for at in range(0, n, 4):
        k0, k1, k2, k3, k4 = _four_chances(masses[at], masses[at + 1], masses[at + 2], masses[at + 3])
        for spare in range(4):
            old[low + spare] = old[high + 4 + spare] = 0.0
        before, after = old[low:], new[low + 4 :]
        for i in range(high + 4 - low):
            after[i] = (
                k0 * before[i + 4] + k1 * before[i + 3] + k2 * before[i + 2] + k3 * before[i + 1] + k4 * before[i]
            )
        old, new, high = new, old, high + 4
        while high > count:
            high -= 1
            tail += old[high + 4]
        while low + 1 < high and old[low + 4] < negligible:
            low += 1
        while low + 1 < high and old[high + 3] < negligible:
            high -= 1
    return tail


@inlined
def _four_chances(a: float, b: float, c: float, d: float) -> tuple[float, float, float, float, float]:
    """The distribution of four Bernoulli variables' sum."""
    x0, x1, x2 = (1 - a) * (1 - b), a * (1 - b) + (1 - a) * b, a * b
    y0, y1, y2 = (1 - c) * (1 - d), c * (1 - d) + (1 - c) * d, c * d
    return x0 * y0, x0 * y1 + x1 * y0, x0 * y2 + x1 * y1 + x2 * y0, x1 * y2 + x2 * y1, x2 * y2


@kernel
def inverted_tail(chances: Floats, sums: Sums, count: int, error: float) -> float:
    """The tail to within `error`, from the characteristic function φ at the few frequencies where it is not tiny.

    While |S − count + ½| < n, that difference's sign is a square wave, a finite sum of sines. A third of the
    error each goes to S straying further (Bernstein's bound), to the frequencies left out, and to φ's series.
    `sums` are the chances' `power_sums`.
    """
    mean, variance = sums[0], max(sums[0] - sums[1], 0.0)
    level = math.log(6 / error)
    reach = level / 3 + math.sqrt(level * level / 9 + 2 * level * variance)
    if abs(mean - count + 0.5) > reach:
        return 1.0 if mean > count - 0.5 else 0.0
    n = 2 * (int(abs(mean - count + 0.5) + reach) // 2 + 1)
    allowed = error / (3 + 3 * math.log(n))  # the sines' weights add up to less than 1 + ln n
    tail = 0.5
    for odd in range(1, n, 2):
        angle = math.pi * odd / n
        sine, cosine = math.sin(angle / 2), math.cos(angle / 2)
        envelope = math.exp(-2 * variance * sine * sine)  # |φ| is at most this
        if envelope < allowed:
            break
        step = complex(-2 * sine * sine, 2 * sine * cosine)  # φ = Π(1 + p × step)
        rest = sums[_TERMS] * (2 * sine) ** (_TERMS + 1) / ((_TERMS + 1) * (1 - 2 * sine)) if sine < 0.45 else 1.0
        if rest < 1 and 2 * rest * envelope < allowed:
            logarithm = 0j
            for power in range(_TERMS, 0, -1):
                logarithm = step * (sums[power - 1] / power - logarithm)
            shifted = math.exp(logarithm.real) * math.sin(logarithm.imag - angle * (count - 0.5))
        else:
            product = cmath.rect(1.0, -angle * (count - 0.5))
            for p in chances:
                product *= complex(1 + p * step.real, p * step.imag)
            shifted = product.imag
        tail += shifted / (n * sine)
    return min(max(tail, 0.0), 1.0)


@kernel
def probabilistic_support(chances: Floats, min_probability: float, quantile: float, masses: Floats) -> int:
    """The highest count that S reaches with probability τ. `quantile`, the normal one of τ, gives a first guess."""
    sums = power_sums(chances)
    count = guess = signed(max(sums[0] + 0.5 - quantile * math.sqrt(max(sums[0] - sums[1], 0.0)), 0.0))
    while count > 0 and not reaches(chances, count, min_probability, masses):
        count -= 1
    while count >= guess and reaches(chances, count + 1, min_probability, masses):
        count += 1
    return count
