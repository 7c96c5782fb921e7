"""Supports and probabilities of given itemsets, many at once."""

from dataclasses import replace
from itertools import pairwise
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ufim.engine import dense, sparse, state, tails, tiers
from ufim.engine.item_counts import count_items, sparse_root
from ufim.engine.jit import entry, inlined
from ufim.engine.sort import Ragged, sort
from ufim.engine.state import Scratch, Table
from ufim.engine.workers import WorkerPool
from ufim.model.arrays import Floats, Ids, Ints, offsets_of, row_of_cell
from ufim.model.database import Database
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.task import Task
from ufim.model.tolerances import least_reaching

_BLOCK = 512  # rows at a time
_ROOM = 1 << 18  # numbers, for the columns of one group of itemsets
_PART_WORK = 1 << 27  # rows times itemsets, at max_columns, in one call of the kernel

Question = tuple[int, float, float]
"""λ, τ and the normal quantile of τ. With τ = 0, only expected supports are asked for."""


_ONLY_SUPPORTS = (0, 0.0, 0.0)


class Chances(NamedTuple):
    """For each of some itemsets, its probability in every transaction that may hold it."""

    offsets: Ints
    """Itemset i owns `values[offsets[i]:offsets[i + 1]]`."""
    values: Floats


def supports(db: Database, found: Itemsets, progress: Progress = silent) -> Floats:
    """The expected supports in `db` of any result's itemsets, matched by their names."""
    return _count(db, found, _ONLY_SUPPORTS, progress)[0]


def occurrences(db: Database, found: Itemsets, progress: Progress = silent) -> Ints:
    """How many transactions may hold each itemset."""
    certain = replace(db, probabilities=np.ones(len(db.probabilities)), weights=None)
    return supports(certain, found, progress).astype(np.int64)


def chances(db: Database, found: Itemsets, progress: Progress = silent) -> Chances:
    """Each itemset's chances in `db`. Those from several parts of the data can be joined."""
    offsets = offsets_of(occurrences(db, found, progress))
    values = np.zeros(offsets[-1])
    _count(db, found, _ONLY_SUPPORTS, progress, Chances(offsets, values))
    return Chances(offsets, values)


def probabilities(found: Itemsets, progress: Progress = silent) -> tuple[Floats, Ints]:
    """Each itemset's probability of being frequent, and its probabilistic support."""
    answers = _count(found.task.db, found, _question(found.task), progress)
    return answers[1], answers[2].astype(np.int64)


def probabilities_from(given: Chances, task: Task, progress: Progress = silent) -> tuple[Floats, Ints]:
    """`probabilities`, from the itemsets' chances."""

    def answer(pool: WorkerPool) -> Floats:
        answers = np.zeros((3, len(given.offsets) - 1))
        scratch = state.new_scratch(0, int(np.diff(given.offsets).max(initial=0)))
        pool.run(lambda: _answer_each(given, _question(task), scratch, answers, pool.stop), "Computing probabilities")
        return answers

    answers = tiers.run(answer, _answer_each, len(given.values), progress)
    return answers[1], answers[2].astype(np.int64)


def _question(task: Task) -> Question:
    tau = least_reaching(task.query.min_probability or 0.5)
    return task.whole_count, tau, NormalDist().inv_cdf(tau)


def _count(
    db: Database, found: Itemsets, question: Question, progress: Progress, kept: Chances | None = None
) -> Floats:
    """Three rows, with each itemset's expected support, probability of being frequent and probabilistic support.

    If `kept` is given, its values are filled with the itemsets' chances.
    """
    if not len(found):
        return np.zeros((3, 0))
    db, kept = db.over(found.items), kept or Chances(np.empty(0, np.int64), np.empty(0))
    if not (possible := db.possible(found.offsets, found.item_ids)).all():
        answers = np.zeros((3, len(found)))
        offsets = kept.offsets[np.r_[possible, True]] if len(kept.offsets) else kept.offsets
        answers[:, possible] = _count(db, found.take(possible), question, progress, Chances(offsets, kept.values))
        return answers
    cells = len(db.item_ids) + len(db) + len(found.item_ids)
    return tiers.run(lambda pool: _count_on(pool, db, found, question, kept), _count_sorted, cells, progress)


def _count_on(pool: WorkerPool, db: Database, found: Itemsets, question: Question, kept: Chances) -> Floats:
    answers, kept = np.zeros((3, len(found))), Chances(kept.offsets[:-1].copy(), kept.values)
    counted = count_items(db, pool)
    used = np.flatnonzero(np.bincount(found.item_ids))
    ids = used[np.argsort(-counted.supports[used], kind="stable")].astype(np.int32)
    table, bounds = sparse_root(counted, ids, pool)
    order, offsets, numbers = _rarest_first(found, ids, pool)
    n_rows, longest = np.diff(bounds)[numbers[offsets[:-1]]], int(found.lengths.max())
    # A distribution needs all of an itemset's rows at once; a sum can take them a block at a time.
    block = dense.padded(int(n_rows.max()) + 1) if question[1] else _BLOCK

    def count(part: tuple[int, int]) -> None:
        room, scratch = (
            state.aligned(max(_ROOM, (3 * longest + sparse.EXTRA_COLUMNS) * block)),
            state.new_scratch(len(ids), block),
        )
        some = offsets[part[0] : part[1] + 1], numbers, order[slice(*part)]
        _count_sorted(table, bounds, *some, longest, block, room, scratch, question, answers, kept, pool.stop)

    work = np.cumsum((n_rows + 100) * (16 if question[1] else 1))
    step = min(_PART_WORK, max(work[-1] // (2 * pool.size), 1 << 20))
    cuts = np.unique(np.r_[0, np.searchsorted(work, np.arange(step, work[-1], step)), len(found)])
    pool.map(count, pairwise(cuts.tolist()), "Counting supports")
    return answers


def _rarest_first(found: Itemsets, ids: Ids, pool: WorkerPool) -> tuple[Ids, Ints, Ids]:
    """The itemsets in the table's numbers, each from its rarest item on, with those that start alike side by side."""
    rarity = np.zeros(len(found.items), np.int64)
    rarity[ids] = np.arange(len(ids))[::-1]
    rarities = (np.sort(row_of_cell(found.offsets) * len(ids) + rarity[found.item_ids]) % len(ids)).astype(np.int32)
    rarest = rarities[found.offsets[:-1]].astype(np.int64)
    itemsets = Ragged(found.offsets.copy(), rarities)
    order, (offsets, rarities) = pool.run(lambda: sort(rarest, itemsets, len(ids)), "Counting supports")
    return order, offsets, len(ids) - 1 - rarities


@entry
def _count_sorted(
    table: Table,
    bounds: Ints,
    offsets: Ints,
    numbers: Ids,
    order: Ids,
    longest: int,
    block: int,
    room: Floats,
    scratch: Scratch,
    question: Question,
    answers: Floats,
    kept: Chances,
    stop: Ints,
) -> None:
    """Itemsets of one rarest item share its rows, as columns, and neighbours share the products of their prefixes.

    Args:
        table: The database, as a sparse root.
        bounds: Where each item's spans start in it.
        offsets: Where each itemset starts in `numbers`.
        numbers: The itemsets' items, each from its rarest on. Itemsets that start alike are neighbours.
        order: Each itemset's column in `answers`, and its place in `kept`.
        longest: The most items in an itemset.
        block: How many rows to take at a time.
        room: Room for the columns and the products.
        answers: The three rows that `_count` returns.
        kept: Where to append each itemset's chances, unless it is empty.
        stop: A flag that cancels.
    """
    first = 0
    while first < len(order):
        rarest = numbers[offsets[first]]
        stride = min(block, dense.padded(bounds[rarest + 1] - bounds[rarest] + 1))
        # One itemset may pass the limit on columns, and each level of a product takes one more.
        max_columns = len(room) // stride - sparse.EXTRA_COLUMNS - 2 * longest
        last, size = _number_group(offsets, numbers, first, max_columns, scratch)
        grid = room[: (size + sparse.EXTRA_COLUMNS) * stride]
        products = room[(size + 1) * stride :]  # the grid's weights are the product of the rarest item alone
        for start in range(bounds[rarest], bounds[rarest + 1], stride):
            grid[:] = 0.0
            end = min(start + stride, bounds[rarest + 1])
            sparse.to_columns(table, start, end, scratch.renumbered, grid, stride, 0)
            previous = numbers[:0]
            for at in range(first, last):
                if stop[0]:
                    return
                itemset, shared = numbers[offsets[at] : offsets[at + 1]], 1
                while shared < min(len(itemset), len(previous)) and itemset[shared] == previous[shared]:
                    shared += 1
                for level in range(shared, len(itemset)):
                    column = grid[(scratch.renumbered[itemset[level]] + 1) * stride :]
                    dense.multiply(products[(level - 1) * stride :], column, products[level * stride :][:stride])
                product = products[(len(itemset) - 1) * stride :][:stride]
                _answer(product, question, scratch, answers, order[at])
                if len(kept.offsets):
                    _keep(product, kept, order[at])
                previous = itemset
        sparse.clear_supports(scratch, size)
        first = last


@inlined
def _number_group(offsets: Ints, numbers: Ids, first: int, max_columns: int, scratch: Scratch) -> tuple[int, int]:
    """Give columns to the items of the itemsets from `first` on, while they have one rarest item and there is room.

    Returns the end of that group, and its number of columns.
    """
    last, size = first, 0
    while last < len(offsets) - 1 and numbers[offsets[last]] == numbers[offsets[first]] and size <= max_columns:
        for number in numbers[offsets[last] + 1 : offsets[last + 1]]:
            if scratch.renumbered[number] < 0:
                scratch.renumbered[number], scratch.touched[size] = size, number
                size += 1
        last += 1
    return last, size


@inlined
def _answer(chances: Floats, question: Question, scratch: Scratch, answers: Floats, at: int) -> None:
    """Add what the `question` asks about an itemset with these `chances` to column `at` of `answers`."""
    count, tau, quantile = question
    answers[0, at] += dense.total(chances)
    if tau:
        answers[1, at] = tails.full_tail(chances, count, tau, scratch.masses)
        answers[2, at] = tails.probabilistic_support(chances, tau, quantile, scratch.masses)


@inlined
def _keep(chances: Floats, kept: Chances, at: int) -> None:
    """Append the chances above zero to those of itemset `at`, whose offset moves on."""
    for chance in chances:
        if chance > 0:
            kept.values[kept.offsets[at]] = chance
            kept.offsets[at] += 1


@entry
def _answer_each(given: Chances, question: Question, scratch: Scratch, answers: Floats, stop: Ints) -> None:
    """`_answer` for each itemset of `given`, until the flag `stop` is set."""
    for at in range(len(given.offsets) - 1):
        if stop[0]:
            return
        _answer(given.values[given.offsets[at] : given.offsets[at + 1]], question, scratch, answers, at)
