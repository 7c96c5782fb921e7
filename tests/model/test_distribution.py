"""The support distribution and its bounds, against exact fractions and SciPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import poisson_binom

from tests import oracle
from tests.strategies import min_probabilities, probabilities
from ufim.model.distribution import (
    chernoff_bounds,
    moments,
    normal_estimate,
    probabilistic_support,
    support_distribution,
    tail_probabilities,
)

few_chances = st.lists(probabilities, max_size=12)
TAUS = [1e-300, 1e-30, 1e-9, 0.01, 0.5, 0.9, 1 - 1e-6]


def random_chances(size, kind):
    uniform = np.random.default_rng(size).uniform(size=size)
    return {
        "uniform": uniform,
        "rare": uniform * 1e-3,
        "almost certain": 1 - uniform * 1e-3,
        "half certain": np.minimum(2 * uniform, 1),
    }[kind]


sizes = pytest.mark.parametrize("size", [1, 63, 64, 65, 129, 1000])
kinds = pytest.mark.parametrize("kind", ["uniform", "rare", "almost certain", "half certain"])


@given(few_chances)
def test_distribution_is_exact(chances):
    exact = oracle.distribution(map(oracle.exact, chances))
    assert support_distribution(np.array(chances, float)).tolist() == pytest.approx(exact, rel=1e-12, abs=0)


@given(few_chances, min_probabilities)
def test_probabilistic_support_is_exact(chances, tau):
    masses = oracle.distribution(map(oracle.exact, chances))
    expected = max(i for i in range(len(masses)) if sum(masses[i:]) >= oracle.exact(tau))
    assert probabilistic_support(np.array(chances, float), tau) == expected


@sizes
@kinds
def test_distribution_agrees_with_scipy(size, kind):
    chances = random_chances(size, kind)
    reference = poisson_binom(chances)
    np.testing.assert_allclose(support_distribution(chances), reference.pmf(np.arange(size + 1)), 1e-9, 1e-18)
    assert moments(chances) == pytest.approx((chances.sum(), np.sqrt((chances * (1 - chances)).sum())))


@sizes
@kinds
def test_far_tails_agree_with_scipy_and_lie_within_the_bounds(size, kind):
    chances = random_chances(size, kind)
    tails = np.cumsum(poisson_binom(chances).pmf(np.arange(size + 1))[::-1])[::-1]
    for tau in TAUS:
        support = probabilistic_support(chances, tau)
        lower, upper = chernoff_bounds(chances.sum(), tau)
        assert support == np.flatnonzero(tails >= tau * (1 - 1e-9))[-1]
        assert np.floor(lower) <= support < upper


@pytest.mark.parametrize(
    ("chances", "tau", "expected"),
    [([0.1, 0.7], 0.07, 2), ([0.1, 0.7], 0.0700001, 1), ([0.6, 0.2], 0.68, 1), ([0.5] * 201, 0.5, 101)],
)
def test_a_tail_that_equals_tau_reaches_it(chances, tau, expected):
    assert probabilistic_support(np.array(chances), tau) == expected


@pytest.mark.parametrize("tau", [5e-324, *TAUS, 1 - 1e-16])
@pytest.mark.parametrize("size", [0, 1, 500])
def test_certain_items_have_their_count(size, tau):
    chances = np.ones(size)
    lower, upper = chernoff_bounds(size, tau)
    assert probabilistic_support(chances, tau) == normal_estimate(chances, tau) == size
    assert lower <= size < upper


def test_a_million_transactions_keep_their_mass_and_moments():
    chances = random_chances(1_000_000, "uniform")
    masses, counts = support_distribution(chances), np.arange(len(chances) + 1)
    mean, deviation = moments(chances)
    assert tail_probabilities(masses)[0] == pytest.approx(1, rel=1e-10)
    assert masses @ counts == pytest.approx(mean, rel=1e-10)
    assert masses @ (counts - mean) ** 2 == pytest.approx(deviation**2, rel=1e-9)


def test_the_normal_estimate_is_nearly_always_exact_on_long_vectors():
    cases = [(random_chances(size, "uniform"), tau) for size in range(200, 240) for tau in (0.1, 0.5, 0.9)]
    errors = np.array([normal_estimate(*case) - probabilistic_support(*case) for case in cases])
    assert np.abs(errors).max() <= 1
    assert (errors == 0).mean() > 0.9


def test_the_normal_estimate_stays_within_the_possible_counts():
    assert normal_estimate(np.array([0.5, 0.5]), 1e-12) == 2
    assert normal_estimate(np.array([0.5, 0.5]), 1 - 1e-12) == 0
