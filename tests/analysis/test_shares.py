import numpy as np
import pytest
from scipy import stats

from ufim.analysis.p_values import q_values
from ufim.analysis.shares import Sums, difference_p_values
from ufim.model.pearson import upper_tail


def sums(chances):
    return Sums(len(chances), *((chances**power).sum(axis=0) for power in (1, 2, 3)))


def test_the_tail_is_pearsons_type_iii():
    scores, skews = np.array([-9, -1, 0.5, 3, 8]), np.array([1, 0.3, 2, 0.05, 6])
    assert upper_tail(2 * scores, np.full(5, 4.0), 8 * skews) == pytest.approx(stats.pearson3.sf(scores, skews))


def test_hypotheses_that_were_passed_over_count_as_p_values_of_1():
    p = np.random.default_rng(0).random(20) ** 8
    assert q_values(p, 500) == pytest.approx(stats.false_discovery_control(np.r_[p, np.ones(480)])[:20])


@pytest.mark.parametrize(("size", "rate"), [(20, 0.02), (200, 0.3), (380, 0.05)])
def test_groups_that_do_not_differ_give_few_small_p_values(size, rate):
    rng = np.random.default_rng(size)
    chances = (rng.random((400, 10_000)) < rate) * rng.random((400, 10_000)) ** 3
    exact = difference_p_values(sums(chances[:size]), sums(chances[size:]))
    rough = difference_p_values(*(Sums.of_supports(len(part), part.sum(axis=0)) for part in np.split(chances, [size])))
    for p in (exact, rough):
        assert (p <= 0.05).mean() < 0.06 and (p <= 0.002).mean() < 0.004


def test_nothing_to_compare_gives_1():
    nothing, always = Sums.of_supports(0, np.zeros(1)), sums(np.full((30, 1), 0.7))
    for pair in [(nothing, nothing), (nothing, always), (always, always)]:
        assert difference_p_values(*pair).tolist() == [1]
