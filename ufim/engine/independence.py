"""Testing each two-part split of given itemsets against chance. docs/statistics.md gives the formulas.

A split's parts have the chances y and z in a transaction, and the whole has x = yz. With a and b the means of y and z
in the transaction's stratum, w = az + by − ab is the transaction's part in the chance support. So x − w is the
residual r, and x − lift·w says how far the transaction moves the lift.
"""

from typing import NamedTuple

import numpy as np

from ufim.engine import tiers
from ufim.engine.groups import power_sums, size_of
from ufim.engine.jit import entry, unsigned
from ufim.engine.trie import LANES, Chunk, Lanes, Rows, Trie, fill_lanes, for_chunks, lanes_for, walk
from ufim.engine.workers import WorkerPool
from ufim.model.arrays import Floats, Ids, Ints, offsets_of
from ufim.model.database import Database
from ufim.model.itemsets import Itemsets
from ufim.model.pearson import ROUNDING, upper_tail
from ufim.model.progress import Progress


class Tested(NamedTuple):
    """A value for each itemset."""

    chance_support: Floats
    """The highest among its splits."""
    p_value: Floats
    """The highest among its splits."""
    lift_variance: Floats
    """Of the logarithm of its lift, times the square of its support."""


class _Clusters(NamedTuple):
    """A block is the transactions that one cluster has in one stratum."""

    sizes: Floats
    """For each block."""
    strata: Ints
    """For each block."""
    bounds: Ints
    """Cluster c has the blocks from `bounds[c]` up to `bounds[c + 1]`."""


def against_chance(db: Database, found: Itemsets, strata: Ints, clusters: Ints | None, progress: Progress) -> Tested:
    """`strata` and `clusters` number each transaction's from 0. Every itemset has two items or more."""
    by_stratum, blocks = Rows.of(db, strata), None if clusters is None else _blocks(db, strata, clusters)
    numbers = 3 * len(by_stratum.sizes) + (len(blocks[1].sizes) if blocks else 0)

    def test(pool: WorkerPool) -> Tested:
        answers = np.zeros((3, len(found)))
        counts = 2 ** (found.lengths - 1) - 1

        def work(chunk: Chunk) -> None:
            answers[:, chunk.positions] = _test_chunk(chunk, counts[chunk.positions], by_stratum, blocks, pool.stop)

        for_chunks(pool, db, found, work, "Testing against chance", numbers_per_node=numbers, with_splits=True)
        return Tested(*answers)

    return tiers.run(test, _split_moments, size_of(db, found), progress)


def _blocks(db: Database, strata: Ints, clusters: Ints) -> tuple[Rows, _Clusters]:
    n_strata = strata.max(initial=0) + 1
    keys, blocks = np.unique(clusters * n_strata + strata, return_inverse=True)
    rows = Rows.of(db, blocks)
    return rows, _Clusters(rows.sizes, keys % n_strata, offsets_of(np.bincount(keys // n_strata)))


def _test_chunk(chunk: Chunk, counts: Ints, rows: Rows, blocks: tuple[Rows, _Clusters] | None, stop: Ints) -> Tested:
    """`counts` has each itemset's number of splits."""
    trie, splits, starts, n = chunk.trie, chunk.splits, offsets_of(counts)[:-1], rows.sizes
    moments, totals = power_sums(trie, rows, 3, stop), np.zeros((2, len(trie.items)))
    _centre(moments, n, totals)
    weights = np.array([n, (n > 1) / np.maximum(n - 1, 1), (n > 2) * n / np.maximum((n - 1) * (n - 2), 1)])
    expected, variance, third = answers = np.zeros((3, len(splits)))
    _split_moments(moments, weights, splits, answers)
    observed, squares = totals[:, splits[:, 0]]

    chance_support = np.maximum.reduceat(expected, starts)
    is_highest = expected == np.repeat(chance_support, counts)
    best = np.maximum.reduceat(np.arange(len(splits)) * is_highest, starts)
    lift = np.divide(observed[best], chance_support, out=np.zeros(len(best)), where=chance_support > 0)
    if blocks is None:
        xw, ww = _cross_sums(trie, rows, moments, splits[best], stop)
        design_effect, lift_variance = np.ones(len(splits)), squares[best] - 2 * lift * xw + lift**2 * ww
    else:
        xw, ww = _cross_sums(trie, rows, moments, splits, stop)
        sums, clusters = power_sums(trie, blocks[0], 1, stop), blocks[1]
        mean = (observed - expected) / n.sum()
        apart, together = squares - 2 * xw + ww - n.sum() * mean**2, np.zeros(len(splits))
        _cluster_squares(sums, moments, clusters, splits, np.ones(len(splits)), mean, together)
        design_effect = np.divide(together, apart, out=np.ones(len(splits)), where=apart > ROUNDING * squares).clip(1)
        of_lift, count = np.zeros(len(best)), len(clusters.bounds) - 1
        _cluster_squares(sums, moments, clusters, splits[best], lift, np.zeros(len(best)), of_lift)
        apart = squares[best] - 2 * lift * xw[best] + lift**2 * ww[best]
        lift_variance = np.maximum(apart, of_lift * count / (count - 1))
    p_values = upper_tail(observed - expected, variance, third, design_effect)
    return Tested(chance_support, np.maximum.reduceat(p_values, starts), lift_variance.clip(0))


def _cross_sums(trie: Trie, rows: Rows, moments: Floats, splits: Ids, stop: Ints) -> Floats:
    """For each split, Σxw and Σw²."""
    xw, ww = answers = np.zeros((2, len(splits)))
    if lanes := lanes_for(trie, rows):
        _add_dense_xw(trie, rows, lanes, moments, splits, xw, stop)
    else:
        order, ordered = np.argsort(splits[:, 0], kind="stable"), np.zeros(len(splits))
        bounds = offsets_of(np.bincount(splits[:, 0], minlength=len(trie.items)))
        _add_xw(trie, rows, moments, splits[order], bounds, ordered, stop)
        xw[order] = ordered
    _sum_ww(moments, rows.sizes, splits, ww)
    return answers


@entry
def _centre(sums: Floats, sizes: Floats, totals: Floats) -> None:
    """Turn `power_sums` into means, and sums of squared and cubed deviations. `totals` gets each node's Σx and Σx²."""
    for node in range(len(sums)):
        for stratum in range(len(sizes)):
            total, squares = sums[node, 0, stratum], sums[node, 1, stratum]
            if total:
                mean = total / sizes[stratum]
                varies = squares - total * mean > ROUNDING * squares
                sums[node, 0, stratum] = mean
                sums[node, 1, stratum] = (squares - total * mean) * varies
                sums[node, 2, stratum] = (sums[node, 2, stratum] - 3 * mean * squares + 2 * total * mean**2) * varies
                totals[0, node] += total
                totals[1, node] += squares


@entry
def _split_moments(moments: Floats, weights: Floats, splits: Ids, answers: Floats) -> None:
    """Each split's E, V and K: its parts' `moments` multiplied, and summed over the strata with these `weights`."""
    for at in range(len(splits)):
        y, z = moments[splits[at, 1]], moments[splits[at, 2]]
        expected = variance = third = 0.0
        for stratum in range(unsigned(weights.shape[1])):
            expected += weights[0, stratum] * y[0, stratum] * z[0, stratum]
            variance += weights[1, stratum] * y[1, stratum] * z[1, stratum]
            third += weights[2, stratum] * y[2, stratum] * z[2, stratum]
        answers[0, at], answers[1, at], answers[2, at] = expected, variance, third


@entry
def _add_xw(trie: Trie, rows: Rows, moments: Floats, splits: Ids, bounds: Ints, answers: Floats, stop: Ints) -> None:
    """Add each split's Σxw to `answers`. A node's splits run from `bounds[node]` to `bounds[node + 1]`."""
    for stratum in range(len(rows.bounds) - 1):
        for row in rows.order[rows.bounds[stratum] : rows.bounds[stratum + 1]]:
            if stop[0]:
                return
            for hit in range(walk(trie, rows, row)):
                node = trie.hits[hit]
                for at in range(unsigned(bounds[node]), unsigned(bounds[node + 1])):
                    left, right = unsigned(splits[at, 1]), unsigned(splits[at, 2])
                    a, b = moments[left, 0, stratum], moments[right, 0, stratum]
                    answers[at] += trie.chances[node] * (a * trie.chances[right] + b * trie.chances[left] - a * b)


@entry
def _add_dense_xw(
    trie: Trie, rows: Rows, lanes: Lanes, moments: Floats, splits: Ids, answers: Floats, stop: Ints
) -> None:
    for stratum in range(len(rows.bounds) - 1):
        members = rows.order[rows.bounds[stratum] : rows.bounds[stratum + 1]]
        for first in range(0, len(members), LANES):
            if stop[0]:
                return
            fill_lanes(trie, rows, members[first : first + LANES], lanes)
            for at in range(len(splits)):
                y, z, total = lanes.chances[splits[at, 1]], lanes.chances[splits[at, 2]], 0.0
                a, b = moments[splits[at, 1], 0, stratum], moments[splits[at, 2], 0, stratum]
                for lane in range(unsigned(len(y))):
                    total += y[lane] * z[lane] * (a * z[lane] + b * y[lane] - a * b)
                answers[at] += total


@entry
def _sum_ww(moments: Floats, sizes: Floats, splits: Ids, answers: Floats) -> None:
    for at in range(len(splits)):
        x, y, z, total = moments[splits[at, 0]], moments[splits[at, 1]], moments[splits[at, 2]], 0.0
        for each in range(unsigned(len(sizes))):
            a, b = y[0, each], z[0, each]
            total += a * a * z[1, each] + b * b * y[1, each] + sizes[each] * a * b * (2 * x[0, each] - a * b)
        answers[at] = total


@entry
def _cluster_squares(
    sums: Floats, moments: Floats, clusters: _Clusters, splits: Ids, lifts: Floats, means: Floats, answers: Floats
) -> None:
    """For each split, the sum over clusters of (Σ x − lift·w − mean)². `sums` has each node's chances by block."""
    for at in range(len(splits)):
        x, y, z = sums[splits[at, 0], 0], sums[splits[at, 1], 0], sums[splits[at, 2], 0]
        y_means, z_means = moments[splits[at, 1], 0], moments[splits[at, 2], 0]
        lift, mean, total = lifts[at], means[at], 0.0
        for cluster in range(len(clusters.bounds) - 1):
            residual = 0.0
            for block in range(unsigned(clusters.bounds[cluster]), unsigned(clusters.bounds[cluster + 1])):
                stratum, size = unsigned(clusters.strata[block]), clusters.sizes[block]
                a, b = y_means[stratum], z_means[stratum]
                residual += x[block] - lift * (a * z[block] + b * y[block] - size * a * b) - size * mean
            total += residual * residual
        answers[at] = total
