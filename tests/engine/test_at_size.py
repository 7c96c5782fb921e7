"""Data large enough to reach what tiny data does not: sparse nodes, packing, merging, growth and threads."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.stats import binom, poisson_binom

import ufim
from tests import oracle
from ufim.engine import decode_results, supports
from ufim.engine.sort import sort
from ufim.engine.tails import undecided_means
from ufim.model.distribution import probabilistic_support, support_distribution
from ufim.model.maximal import maximal_among
from ufim.model.progress import silent
from ufim.model.tolerances import support_rank

# name: transactions, each item's share of them, lowest probability, min_count
SHAPES = {
    "sparse": (6000, 0.3 / np.arange(1, 701) ** 0.6, 0.4, 3),
    "dense": (2500, np.linspace(0.95, 0.3, 18), 0.6, 110),
    "certain": (700, np.linspace(0.97, 0.2, 16), 1, 110),
    "certain and wide": (900, np.linspace(0.25, 0.05, 90), 1, 9),
    "nearly certain": (300, np.ones(11), 0.99, 292),
}
LARGE_SHAPES = {
    "large": (220_000, np.full(12, 0.6), 0.9, 35_000),
    "large and certain": (220_000, np.full(12, 0.6), 1, 35_000),
}


@cache
def made(shape):
    size, shares, lowest, min_count = (SHAPES | LARGE_SHAPES)[shape]
    rng = np.random.default_rng(len(shape))
    matrix = (rng.random((size, len(shares))) < shares) * rng.uniform(lowest, 1, (size, len(shares))).round(2)
    rows, codes = matrix.nonzero()
    db = ufim.Database.from_cells(size, [f"{item:03}" for item in range(len(shares))], rows, codes, matrix[rows, codes])
    return replace(db, attributes={"v": rng.integers(-5, 15, len(shares)).astype(float)}), matrix, min_count


def plain_miner(matrix, least, weights=None):
    """{ids: each transaction's chance, where it has one} for the itemsets of at least this expected support."""
    found = {}

    def grow(prefix, rows, chances, items):
        items = items[chances @ matrix[np.ix_(rows, items)] >= least * (1 - 1e-9)]
        for place, item in enumerate(items):
            joint = chances * matrix[rows, item]
            found[(*prefix, item)] = joint[joint > 0]
            grow((*prefix, item), rows[joint > 0], joint[joint > 0], items[place + 1 :])

    grow((), np.arange(len(matrix)), np.ones(len(matrix)) if weights is None else weights, np.arange(matrix.shape[1]))
    return found


@cache
def frequent(shape):
    _, matrix, min_count = made(shape)
    return plain_miner(matrix, min_count)


def assert_same(found, expected):
    assert len(found) == len(expected) > 0
    ours = {found.ids(row): support for row, support in enumerate(found.expected_support)}
    assert ours.keys() == expected.keys()
    np.testing.assert_allclose(list(ours.values()), [expected[ids].sum() for ids in ours], rtol=1e-12)


def maximal_of(itemsets):
    kept = []
    for ids in sorted(itemsets, key=len, reverse=True):
        mask = sum(1 << int(item) for item in ids)
        if not any(mask & other == mask for other, _ in kept):
            kept.append((mask, ids))
    return {ids: itemsets[ids] for _, ids in kept}


@pytest.mark.parametrize("shape", SHAPES)
def test_expected_support(shape):
    db, _, min_count = made(shape)
    found = ufim.mine(db, min_count=min_count)
    assert_same(found, frequent(shape))
    keys = [(-rank, len(names), names) for names, rank in zip(found, support_rank(found.expected_support), strict=True)]
    assert keys == sorted(keys)
    np.testing.assert_allclose(supports(db, found), found.expected_support, rtol=1e-12)
    assert_same(ufim.mine(db, min_count=min_count, maximal=True), maximal_of(frequent(shape)))
    for top in (30, len(found) - 1):
        assert list(ufim.mine(db, top=top)) == list(found[:top])


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("where", ["max(v) >= 13", "avg(v) < 2 and min(v) > -5", "sum(v) > 18", "sum(v) <= 6"])
def test_constraints(shape, where):
    db, _, min_count = made(shape)
    found, everything = ufim.mine(db, min_count=min_count, where=where), ufim.mine(db, min_count=min_count)
    valid = everything.take(found.task.valid(everything.offsets, everything.item_ids))
    oracle.assert_same(found, valid.to_dict())
    if len(valid):
        maximal = maximal_of({ids: frequent(shape)[ids] for ids in map(valid.ids, range(len(valid)))})
        assert_same(ufim.mine(db, min_count=min_count, where=where, maximal=True), maximal)


@pytest.mark.parametrize("shape", ["sparse", "dense", "nearly certain"])
@pytest.mark.parametrize("tau", [0.05, 0.9])
def test_probabilistic_support(shape, tau):
    db, matrix, _ = made(shape)
    count = {"sparse": 8, "dense": 220, "nearly certain": 293}[shape]
    likely = plain_miner(matrix, count - 2 * count**0.5 + 1)
    expected = {ids: chances for ids, chances in likely.items() if support_distribution(chances)[count:].sum() >= tau}
    found = ufim.mine(db, min_count=count, min_probability=tau)
    assert_same(found, expected)
    assert_same(ufim.mine(db, min_count=count, min_probability=tau, maximal=True), maximal_of(expected))
    some = found[:: len(found) // 20 + 1]
    for row in range(len(some)):
        chances = expected[some.ids(row)]
        assert some.frequent_probability[row] == pytest.approx(poisson_binom.sf(count - 1, chances), abs=1e-10)
        assert some.probabilistic_support[row] == probabilistic_support(chances, tau)


@pytest.mark.parametrize("seed", range(12))
def test_a_probability_is_told_from_one_a_millionth_away(seed):
    rng = np.random.default_rng(seed)
    chances = rng.beta(*rng.choice([0.2, 1, 8], 2), rng.choice([150, 3000])).clip(1e-6)
    tails = np.cumsum(support_distribution(chances, 1e-30)[::-1])[::-1]
    db = ufim.Database.from_transactions({"a": chance} for chance in chances)
    for tau in (1e-25, 1e-7, 0.01, 0.5, 0.9, 0.9999):
        count = np.count_nonzero(tails[1:] >= tau)
        if count and tails[count] < 0.999998:
            for factor, found in ((1 - 1e-6, 1), (1 + 1e-6, 0)):
                assert len(ufim.mine(db, min_count=count, min_probability=tails[count] * factor)) == found


@pytest.mark.parametrize("seed", range(40))
def test_random_conditions_prune_nothing_that_a_filter_keeps(seed):
    rng = np.random.default_rng(seed)
    n_items, size = rng.integers(8, 14), rng.choice([3, 30, 300])
    matrix = (rng.random((size, n_items)) < rng.uniform(0.1, 1.3)) * rng.uniform(
        rng.choice([0.5, 1]), 1, (size, n_items)
    )
    rows, codes = matrix.nonzero()
    db = ufim.Database.from_cells(size, [f"{item:02}" for item in range(n_items)], rows, codes, matrix[rows, codes])
    db = replace(db, attributes={"v": rng.integers(rng.choice([-6, 0, 1]), 9, n_items).astype(float)})
    threshold = {"min_count": rng.uniform(0.01, 0.2) * size, "min_probability": rng.choice([None, None, 0.2, 0.8])}
    everything = ufim.mine(db, **threshold)
    for _ in range(12):
        aggregates = rng.choice(["min", "max", "avg", "sum", "sum"], rng.integers(3))
        bounds = [rng.integers(-3, 40 if aggregate == "sum" else 9) for aggregate in aggregates]
        where = [
            f"{each}(v) {rng.choice(list(oracle.COMPARE))} {c}" for each, c in zip(aggregates, bounds, strict=True)
        ]
        min_len = rng.choice([1, 1, 2, 5, 8])
        conditions = {"where": " and ".join(where), "min_len": min_len, "max_len": min_len + rng.choice([0, 2, 20])}
        conditions["include"] = rng.choice(db.items, rng.choice([0, 0, 1, 2]))
        found = ufim.mine(db, **threshold, **conditions)
        valid = everything.take(found.task.valid(everything.offsets, everything.item_ids))
        assert np.array_equal(found.item_ids, valid.item_ids)
        maximal = ufim.mine(db, maximal=True, **threshold, **conditions)
        assert np.array_equal(maximal.item_ids, valid.take(maximal_among(valid, silent)).item_ids)
        if len(valid) and not threshold["min_probability"]:
            top = len(valid) // 2 + 1
            assert np.array_equal(ufim.mine(db, top=top, **conditions).item_ids, valid[:top].item_ids)


@pytest.mark.parametrize("shape", ["sparse", "certain"])
def test_weights(shape):
    db, matrix, min_count = made(shape)
    weights = 0.5 ** (np.arange(len(db)) % 3)
    assert_same(ufim.mine(replace(db, weights=weights), min_count=min_count), plain_miner(matrix, min_count, weights))


@pytest.mark.parametrize("shape", ["sparse", "dense"])
def test_results_do_not_depend_on_threads(shape, monkeypatch):
    db, _, min_count = made(shape)
    first = ufim.mine(db, min_count=min_count)
    for threads in (1, 7):
        monkeypatch.setattr("numba.config.NUMBA_NUM_THREADS", threads)
        with ThreadPoolExecutor(3) as visitors:
            for found in visitors.map(lambda _: ufim.mine(db, min_count=min_count), range(3)):
                assert np.array_equal(found.item_ids, first.item_ids)
                assert np.array_equal(found.expected_support, first.expected_support)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_search_goes_on_after_its_arrays_grow(shape, monkeypatch):
    db, _, min_count = made(shape)
    maximal = ufim.mine(db, min_count=min_count, maximal=True)
    monkeypatch.setattr("ufim.engine.state.INITIAL_SIZE", 1)
    assert_same(ufim.mine(db, min_count=min_count), frequent(shape))
    assert list(ufim.mine(db, min_count=min_count, maximal=True)) == list(maximal)


@pytest.mark.parametrize("shape", LARGE_SHAPES)
def test_large_columns_with_and_without_room_for_copies(shape, monkeypatch):
    db, matrix, min_count = made(shape)
    expected = plain_miner(matrix, min_count)
    for spare in (0, 10_000_000):
        monkeypatch.setattr("ufim.engine.root._spare_columns", lambda *_, spare=spare: spare)
        assert_same(ufim.mine(db, min_count=min_count), expected)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_result_of_many_buckets_is_in_order(shape, monkeypatch):
    monkeypatch.setattr("ufim.engine.result_buckets._BUCKET_SIZE", 40)
    monkeypatch.setattr("ufim.engine.decode_results.LARGE", 0)
    db, _, min_count = made(shape)
    found = ufim.mine(db, min_count=min_count)
    assert_same(found, frequent(shape))
    assert list(found) == list(found.in_order()) == list(pickle.loads(pickle.dumps(found)))
    assert list(ufim.mine(db, top=len(found) // 2)) == list(found[: len(found) // 2])


@pytest.mark.parametrize(("items", "max_len"), [(11, None), (130, 2)])
def test_ties_are_split_between_buckets_by_their_names(items, max_len, monkeypatch):
    monkeypatch.setattr("ufim.engine.result_buckets._BUCKET_SIZE", 40)
    sizes = []
    monkeypatch.setattr(decode_results, "sort", lambda keys, *rest: sizes.append(len(keys)) or sort(keys, *rest))
    found = ufim.mine(ufim.Database.from_transactions([range(items)]), min_count=1, max_len=max_len)
    assert list(found) == sorted(found, key=lambda names: (len(names), names))
    assert max(sizes) < 300 < np.bincount(found.lengths).max()


@pytest.mark.parametrize("threads", [1, 5])
def test_a_large_top_starts_from_a_smaller_one(threads, monkeypatch):
    monkeypatch.setattr("numba.config.NUMBA_NUM_THREADS", threads)
    db = ufim.generate(20_000, items=300, seed=3)
    found, best = ufim.mine(db, min_count=1.4), ufim.mine(db, top=25_000)
    assert np.array_equal(best.item_ids, found[:25_000].item_ids)
    assert np.array_equal(best.expected_support, ufim.mine(db, top=25_000).expected_support)
    assert ufim.mine(ufim.Database.from_transactions([range(60)]), top=2000).lengths.tolist()[1829:1831] == [2, 3]


@pytest.mark.parametrize("count", [1, 2, 5, 40, 3000])
@pytest.mark.parametrize("tau", [1e-9, 0.1, 0.5, 0.51, 0.9, 1 - 1e-9])
def test_the_mean_alone_decides_only_what_it_can(count, tau):
    """At a given mean, the extreme tails come from some certain transactions and many equal ones (Hoeffding 1956)."""
    least, sure = undecided_means(count, tau)
    certain, others = np.meshgrid(np.arange(0, count, count // 40 + 1), np.geomspace(1, 1e7, 60).round())
    for mean, holds in ((least * (1 - 1e-6), np.less), (sure, np.greater_equal)):
        chance = (mean - certain) / others
        possible = (chance >= 0) & (chance <= 1)
        assert holds(binom.sf(count - 1 - certain, others, chance)[possible], tau).all()


FORMULAS = [
    "any(v > 12) or all(v < 0)",
    "count(v > 8) >= 2 or (range(v) < 4 and not sum(v) == 10)",
    "distinct(v) >= 4 and range(v) > 15",
    "(avg(v) > 11 or distinct(v) == 1) and (min(v) != 14 or none(item < '005'))",
]


@pytest.mark.parametrize("where", FORMULAS)
@pytest.mark.parametrize("shape", ["sparse", "dense", "certain and wide"])
def test_a_formula_keeps_what_filtering_would(shape, where):
    db, _, min_count = made(shape)
    for threshold in ({"min_count": min_count, "min_probability": 0.7}, {"min_count": min_count}):
        found, frequent = ufim.mine(db, where=where, **threshold), ufim.mine(db, **threshold)
        valid = frequent.take(found.task.valid(frequent.offsets, frequent.item_ids))
        assert list(found) == list(valid)
        maximal = ufim.mine(db, where=where, maximal=True, **threshold)
        assert list(maximal) == list(valid.take(maximal_among(valid, silent)))
    if len(valid):
        assert list(ufim.mine(db, where=where, top=len(valid[:900]))) == list(valid[:900])
