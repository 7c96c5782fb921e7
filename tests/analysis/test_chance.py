from functools import partial
from itertools import combinations
from math import comb

import numpy as np
import pytest
from scipy import stats

import ufim
from tests.analysis.surveys import database, scores, survey
from ufim.engine import tiers, trie, workers
from ufim.samples import SAMPLES


@pytest.fixture(autouse=True)
def compiled():
    with tiers.forced(interpreted=False):
        yield


def by_the_formulas(chances, itemset, strata, clusters):
    """Chance support, p-value and the lift's standard error, transaction by transaction."""
    answers, x = [], chances[:, itemset].prod(axis=1)
    for left in (part for size in range(1, len(itemset)) for part in combinations(itemset, size)):
        y, z = (chances[:, list(part)].prod(axis=1) for part in (left, set(itemset) - set(left)))
        expected = variance = third = 0
        r = np.zeros(len(x))
        for rows in (strata == each for each in set(strata)):
            n, dy, dz = rows.sum(), y[rows] - y[rows].mean(), z[rows] - z[rows].mean()
            expected += y[rows].sum() * z[rows].sum() / n
            variance += (dy**2).sum() * (dz**2).sum() / (n - 1) if n > 1 else 0
            third += n * (dy**3).sum() * (dz**3).sum() / (n - 1) / (n - 2) if n > 2 else 0
            r[rows] = dy * dz
        moved, d = x - x.sum() / expected * (x - r), 1
        squares = (moved**2).sum()
        if clusters is not None:
            d = max(1, (np.bincount(clusters, r - r.mean()) ** 2).sum() / ((r - r.mean()) ** 2).sum())
            squares = max(squares, np.bincount(clusters, moved).var(ddof=1) * len(set(clusters)))
        p = stats.pearson3.sf((x.sum() - expected) / np.sqrt(variance * d), max(0, third / variance**1.5) * np.sqrt(d))
        answers.append((expected, p, np.sqrt(squares) / x.sum()))
    return max(answers)[0], max(p for _, p, _ in answers), max(answers)[2]


@pytest.mark.parametrize("clustered", [False, True])
@pytest.mark.parametrize("interpreted", [False, True])
@pytest.mark.parametrize("dense_share", [0, 1])
def test_the_figures_follow_the_formulas(clustered, interpreted, dense_share, monkeypatch):
    monkeypatch.setattr(trie, "_DENSE_SHARE", dense_share)
    monkeypatch.setattr(trie, "_MAX_NODES", 20)
    rng = np.random.default_rng(0)
    strata, clusters = np.r_[0, 1, 1, rng.integers(2, 5, 157)], np.arange(160) // 4
    chances = scores(rng, rng.random((160, 6)) < rng.random((40, 1))[clusters])
    db = database(chances, site=strata, visit=clusters)
    with tiers.forced(interpreted=interpreted):
        found = ufim.mine(db, min_count=0.01, min_len=2)
        tested = ufim.significance(db, found, within="site", cluster="visit" if clustered else None)
    assert found.lengths.max() >= 5
    rows = [
        by_the_formulas(chances, list(found.ids(at)), strata, clusters if clustered else None)
        for at in range(len(found))
    ]
    chance, p, error = np.array(rows).T
    assert tested["chance_support"] == pytest.approx(chance)
    assert tested["lift"] == pytest.approx(found.expected_support / chance)
    assert tested["p_value"] == pytest.approx(p, rel=1e-2)
    reach = np.exp(stats.t.ppf(0.975, 39 if clustered else 159) * error)
    assert np.array([tested["lift_low"], tested["lift_high"]]) == pytest.approx(tested["lift"] * [1 / reach, reach])


def test_q_values_count_the_pairs_that_were_not_found():
    db = SAMPLES["garage"].load()
    tested = ufim.significance(db, ufim.mine(db, min_support=0.03, min_len=2, max_len=2))
    possible = comb(len(ufim.mine(db, min_support=0.03, max_len=1)), 2)
    padded = np.r_[tested["p_value"], np.ones(possible - len(tested))]
    assert tested["q_value"] == pytest.approx(stats.false_discovery_control(padded)[: len(tested)], rel=1e-9, abs=0)


def raises_an_alarm(db, **design):
    return (ufim.significance(db, ufim.mine(db, min_count=1, max_len=3), **design)["q_value"] <= 0.05).any()


@pytest.mark.parametrize(
    ("kind", "design"),
    [
        ({}, {}),
        ({"certain": True, "rate": 0.03}, {}),
        ({"sites": 8}, {"within": "site"}),
        ({"sites": 4, "visits": 100}, {"within": "site", "cluster": "visit"}),
        ({"visits": 5}, {"cluster": "visit"}),
    ],
    ids=str,
)
def test_false_alarms_are_rare(kind, design):
    alarms = [raises_an_alarm(survey(seed, **kind), **design) for seed in range(100)]
    assert np.mean(alarms) <= 0.06
    if design:
        assert np.mean([raises_an_alarm(survey(seed, **kind)) for seed in range(10)]) > 0.5


def test_a_planted_pair_is_found_but_not_with_a_bystander():
    rng = np.random.default_rng(0)
    present = rng.random((2000, 6)) < 0.3
    present[:, :2] |= rng.random((2000, 1)) < 0.2
    db = database(scores(rng, present))
    tested = ufim.significance(db, ufim.mine(db, min_count=5))
    assert ("a", "b", "c") in list(tested)
    assert list(tested.filter("q_value <= 0.05")) == [("a", "b")]


@pytest.mark.parametrize(("together", "visit"), [(0, 1), (0.1, 1), (0.1, 5)])
def test_the_interval_covers_the_true_lift(together, visit):
    rng, rates = np.random.default_rng(1), np.array([0.1, 0.4])
    alone = together + (1 - together) * rates
    lift = (together + (1 - together) * rates**2).sum() / (alone**2).sum()
    visits = np.arange(1500) // visit
    sites = rng.integers(0, 2, 1500)[visits]
    present = (rng.random((1500, 400, 2)) < rates[sites, None, None])[visits * visit]
    present |= (rng.random((1500, 400, 1)) < together)[visits]
    db = database(scores(rng, present.reshape(1500, 800)), site=sites, visit=visits)
    pairs = np.reshape(db.items, (400, 2))
    tested = ufim.significance(db, pairs, within="site", cluster="visit" if visit > 1 else None)
    assert 0.92 <= ((tested["lift_low"] <= lift) & (lift <= tested["lift_high"])).mean() <= 0.98


def test_the_sites_explain_one_pair_of_the_wildlife_sample_away():
    db, pairs = SAMPLES["wildlife"].load(), [["robin", "wren"], ["mallard", "moorhen"]]
    overall = ufim.significance(db, pairs)
    by_site = ufim.significance(db, overall, within="site")
    assert (overall["q_value"] < 1e-6).all() and (by_site["q_value"] <= 0.05).tolist() == [True, False]
    assert len(by_site.notes) == 1 and "the same site" in by_site.notes[0]


@pytest.mark.parametrize("work", [ufim.significance, ufim.summarise, partial(ufim.compare, by="visit")])
def test_raising_in_progress_cancels(work, monkeypatch):
    def cancel(share, doing):
        raise KeyboardInterrupt

    db = survey(0, rate=0.7, certain=True)
    found = ufim.mine(db, min_count=1)
    monkeypatch.setattr(workers, "REPORT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        work(db, found, progress=cancel)


def test_what_cannot_be_tested_has_no_values():
    db = ufim.Database.from_transactions([dict.fromkeys("abcdefghi", 0.7)] * 9)
    tested = ufim.significance(db, [["a"], list("abcdefghi"), list("abcdefgh"), ["a", "unknown"]])
    assert tested.to_polars()["p_value"].to_list() == [None, None, 1, 1]
    assert len(ufim.significance(db, ufim.mine(db, min_count=99)).to_pandas().columns) == 10
    assert not len(ufim.significance(db.take([]), []))


@pytest.mark.parametrize(
    ("design", "message"),
    [
        ({"within": "sight"}, 'no column "sight"'),
        ({"within": "hour"}, "data has none"),
        ({"cluster": "site"}, "one cl"),
    ],
)
def test_mistakes(design, message):
    with pytest.raises(ufim.UfimError, match=message):
        ufim.significance(survey(0), [["a", "b"]], **design)
