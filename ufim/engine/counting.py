"""Supports and probabilities of given itemsets, many at once."""

from dataclasses import replace
from itertools import pairwise
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ufim.engine import columns, rows, state, tails
from ufim.engine.columns import _padded
from ufim.engine.compiling import entry, inlined, signed
from ufim.engine.layout import lay_rows, take_census
from ufim.engine.sorting import Ragged, sort
from ufim.engine.state import Scratch, Table
from ufim.engine.threads import Crew
from ufim.model.arrays import Floats, Ids, Ints, offsets_of, row_of_cell
from ufim.model.database import Database
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.task import Task
from ufim.model.tolerances import least_reaching

_BLOCK = 512
_ROOM = 1 << 18
_PART_WORK = 1 << 27

Question = tuple[int, float, float]
"""λ, τ and the normal quantile of τ. With τ = 0, only expected supports are asked for."""


_ONLY_SUPPORTS = (0, 0.0, 0.0)


class Chances(NamedTuple):
    """For each of some itemsets, its probability in every transaction that may hold it."""

    offsets: Ints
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
    _count(db, found, _ONLY_SUPPORTS, progress, Chances(offsets[:-1].copy(), values))
    return Chances(offsets, values)


def probabilities(found: Itemsets, progress: Progress = silent) -> tuple[Floats, Ints]:
    """Each itemset's probability of being frequent, and its probabilistic support."""
    answers = _count(found.task.db, found, _question(found.task), progress)
    return answers[1], answers[2].astype(np.int64)


def probabilities_from(given: Chances, task: Task, progress: Progress = silent) -> tuple[Floats, Ints]:
    """`probabilities`, from the itemsets' chances."""
    answers = np.zeros((3, len(given.offsets) - 1))
    scratch = state.new_scratch(0, int(np.diff(given.offsets).max(initial=0)))
    with Crew(progress) as crew:
        crew.run(lambda: _answer_each(given, _question(task), scratch, answers), "Computing probabilities")
    return answers[1], answers[2].astype(np.int64)


def _question(task: Task) -> Question:
    tau = least_reaching(task.query.min_probability or 0.5)
    return task.whole_count, tau, NormalDist().inv_cdf(tau)


def _count(
    db: Database, found: Itemsets, question: Question, progress: Progress, kept: Chances | None = None
) -> Floats:
    kept = kept or Chances(np.empty(0, np.int64), np.empty(0))
    db, answers = db.over(found.items), np.zeros((3, len(found)))
    if not len(found):
        return answers
    with Crew(progress) as crew:
        census = take_census(db, crew)
        used = np.flatnonzero(np.bincount(found.item_ids))
        ids = used[np.argsort(-census.supports[used], kind="stable")].astype(np.int32)
        table, bounds = lay_rows(census, ids, crew)
        order, offsets, numbers = _rarest_first(found, ids, crew)
        n_rows, longest = np.diff(bounds)[numbers[offsets[:-1]]], int(found.lengths.max())
        # A distribution needs all of an itemset's rows at once; a sum can take them a block at a time.
        block = columns.padded(int(n_rows.max()) + 1) if question[1] else _BLOCK

        def count(part: tuple[int, int]) -> None:
            room, scratch = state.aligned(max(_ROOM, (3 * longest + 2) * block)), state.new_scratch(len(ids), block)
            some = offsets[part[0] : part[1] + 1], numbers, order[slice(*part)]
            _count_sorted(table, bounds, *some, longest, block, room, scratch, question, answers, kept)

        work = np.cumsum((n_rows + 100) * (16 if question[1] else 1))
        step = min(_PART_WORK, max(work[-1] // (2 * crew.size), 1 << 20))
        cuts = np.unique(np.r_[0, np.searchsorted(work, np.arange(step, work[-1], step)), len(found)])
        crew.map(count, pairwise(cuts.tolist()), "Counting supports")
    return answers


def _rarest_first(found: Itemsets, ids: Ids, crew: Crew) -> tuple[Ids, Ints, Ids]:
    """The itemsets in the table's numbers, each from its rarest item on, with those that start alike side by side."""
    rarity = np.zeros(len(found.items), np.int64)
    rarity[ids] = np.arange(len(ids))[::-1]
    rarities = (np.sort(row_of_cell(found.offsets) * len(ids) + rarity[found.item_ids]) % len(ids)).astype(np.int32)
    rarest = rarities[found.offsets[:-1]].astype(np.int64)
    itemsets = Ragged(found.offsets.copy(), rarities)
    order, (offsets, rarities) = crew.run(lambda: sort(rarest, itemsets, len(ids)), "Counting supports")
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
) -> None:
    """Itemsets of one rarest item share its rows, as columns, and neighbours share the products of their prefixes."""
    first = 0
    while first < len(order):
        rarest = numbers[offsets[first]]
        stride = min(block, _padded(bounds[rarest + 1] - bounds[rarest] + 1))
        last, size = _number_group(offsets, numbers, first, len(room) // stride - 2 - 2 * longest, scratch)
        grid = room[: (size + 2) * stride]
        products = room[(size + 1) * stride :]  # the grid's weights are the product of the rarest item alone
        for start in range(bounds[rarest], bounds[rarest + 1], stride):
            grid[:] = 0.0
            end = min(start + stride, bounds[rarest + 1])
            rows.to_columns(table, start, end, scratch.renumbered, grid, stride, signed(0))
            previous = numbers[:0]
            for at in range(first, last):
                itemset, shared = numbers[offsets[at] : offsets[at + 1]], 1
                while shared < min(len(itemset), len(previous)) and itemset[shared] == previous[shared]:
                    shared += 1
                for level in range(shared, len(itemset)):
                    column = grid[(scratch.renumbered[itemset[level]] + 1) * stride :]
                    columns.multiply(products[(level - 1) * stride :], column, products[level * stride :][:stride])
                product = products[(len(itemset) - 1) * stride :][:stride]
                _answer(product, question, scratch, answers, order[at])
                if len(kept.offsets):
                    _keep(product, kept, order[at])
                previous = itemset
        rows.forget_tally(scratch, size)
        first = last


@inlined
def _number_group(offsets: Ints, numbers: Ids, first: int, most: int, scratch: Scratch) -> tuple[int, int]:
    """Give columns to the items of the next itemsets, while they have one rarest item and there is room."""
    last, size = first, 0
    while last < len(offsets) - 1 and numbers[offsets[last]] == numbers[offsets[first]] and size <= most:
        for number in numbers[offsets[last] + 1 : offsets[last + 1]]:
            if scratch.renumbered[number] < 0:
                scratch.renumbered[number], scratch.touched[size] = size, number
                size += 1
        last += 1
    return last, size


@inlined
def _answer(chances: Floats, question: Question, scratch: Scratch, answers: Floats, at: int) -> None:
    count, tau, quantile = question
    answers[0, at] += columns.total(chances)
    if tau:
        answers[1, at] = tails.full_tail(chances, count, tau, scratch.masses)
        answers[2, at] = tails.highest_reached(chances, tau, quantile, scratch.masses)


@inlined
def _keep(chances: Floats, kept: Chances, at: int) -> None:
    """Append the chances above zero to those of itemset `at`, whose offset moves on."""
    for chance in chances:
        if chance > 0:
            kept.values[kept.offsets[at]] = chance
            kept.offsets[at] += 1


@entry
def _answer_each(given: Chances, question: Question, scratch: Scratch, answers: Floats) -> None:
    for at in range(len(given.offsets) - 1):
        _answer(given.values[given.offsets[at] : given.offsets[at + 1]], question, scratch, answers, at)
