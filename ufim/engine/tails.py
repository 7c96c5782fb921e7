"""P(S >= count) without the whole distribution, where S sums Bernoulli variables with the given chances.

No decision rests on an estimate: a quick value comes with a proven error, and a near miss is computed in full.
"""

import cmath
import math

import numpy as np

from ufim.engine.compiling import kernel
from ufim.model.arrays import Floats

_QUICK = 1e-5
_FEW_STEPS = 2000
_TERMS = 7

Sums = tuple[float, float, float, float, float, float, float, float]


def undecided_means(count: int, min_probability: float) -> tuple[float, float]:
    """Below the first mean P(S >= count) < τ, and from the second on it is >= τ, whatever the chances are.

    These are Chernoff's bounds, and the fact that the median is the mean rounded up or down.
    """
    below, above = -math.log(min_probability), -math.log1p(-min_probability)
    if min_probability > 0.5:
        return count - 1, count - 1 + above + math.sqrt(above**2 + 2 * above * (count - 1))
    least = count + 2 * below / 3 - math.sqrt(4 * below**2 / 9 + 2 * below * count)
    return max(least, min_probability * count), count


@kernel
def power_sums(chances: Floats) -> Sums:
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
    if len(chances) * count > _FEW_STEPS:
        quick = inverted_tail(chances, power_sums(chances), count, _QUICK)
        if abs(quick - min_probability) > _QUICK:
            return quick > min_probability
    return stepped_tail(chances, count, min_probability * 1e-22, masses) >= min_probability


@kernel
def stepped_tail(chances: Floats, count: int, negligible: float, masses: Floats) -> float:
    """The tail by dynamic programming, over the values below `count` whose mass is not negligible."""
    if count > len(chances):
        return 0.0
    old, new = masses[: count + 2], masses[count + 2 : 2 * count + 4]
    low, high, tail = 1, 1, 0.0  # old[i + 1] is P(S = i), from old[low] to old[high]
    old[1] = 1.0
    for p in chances:
        if p > 0:
            old[low - 1] = old[high + 1] = 0.0
            if high == count:
                tail += p * old[high]
            else:
                high += 1
            stay, rise, result = old[low : high + 1], old[low - 1 : high], new[low : high + 1]
            for i in range(len(result)):
                result[i] = (1 - p) * stay[i] + p * rise[i]
            old, new = new, old
            low += low < high and old[low] < negligible
            high -= low < high and old[high] < negligible
    return tail


@kernel
def inverted_tail(chances: Floats, sums: Sums, count: int, error: float) -> float:
    """The tail to within `error`, from the characteristic function φ at the few frequencies where it is not tiny.

    While |S − count + ½| < n, that difference's sign is a square wave, a finite sum of sines. A third of the
    error each goes to S straying further (Bernstein's bound), to the frequencies left out, and to φ's series.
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
def highest_reached(chances: Floats, guess: int, min_probability: float, masses: Floats) -> int:
    """The probabilistic support, by walking from a guess."""
    count = max(guess, np.int64(0))
    while count > 0 and not reaches(chances, count, min_probability, masses):
        count -= 1
    while count >= guess and reaches(chances, count + 1, min_probability, masses):
        count += 1
    return count
