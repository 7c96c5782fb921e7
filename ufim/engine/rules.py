"""Splitting itemsets into the two sides of confident rules."""

from typing import NamedTuple

import numpy as np

from ufim.engine import tiers
from ufim.engine.jit import entry, inlined, kernel
from ufim.engine.supports import supports
from ufim.engine.workers import WorkerPool
from ufim.model.arrays import Floats, Ids, Ints, Mask
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress

_MAX_SUBSET_CELLS = 100_000_000


class ItemsetTable(NamedTuple):
    """Itemsets, found by a 128-bit fingerprint: the exclusive or of their items' random keys."""

    keys: Ints
    """For each item, the two halves of its random key."""
    slots: Ints
    """A hash table. Each row has a fingerprint's two halves and its itemset's place, or −1."""
    offsets: Ints
    """Itemset i owns `item_ids[offsets[i]:offsets[i + 1]]`. Both have room for more itemsets."""
    item_ids: Ids
    supports: Floats
    """Of the itemsets that the table started with. Those that are added have none yet."""
    size: Ints
    """One number: how many itemsets it holds."""


class Split(NamedTuple):
    itemsets: Itemsets
    """Those that were split, followed by the subsets that they lacked."""
    places: Ids
    """For each rule, the places there of its itemset, its antecedent and its consequent."""
    improvements: Floats
    """For each rule, if they were measured."""


class Demands(NamedTuple):
    """What a rule must meet."""

    confidence: float
    may_follow: Mask
    """For each item, whether a consequent may hold it."""
    lift: float
    improvement: float
    """−∞ if it is not to be measured."""
    transactions: float


def split(db: Database, found: Itemsets, demands: Demands, limit: int, progress: Progress) -> Split:
    """Each pass splits as far as the known supports allow, and the subsets that it missed are counted in the data."""
    cells = len(found.item_ids)
    return tiers.run(lambda pool: _split(pool, db, found, demands, limit, progress), _split_all, cells, progress)


def _split(pool: WorkerPool, db: Database, found: Itemsets, demands: Demands, limit: int, progress: Progress) -> Split:
    known, longest = found, int(found.lengths.max(initial=0))
    keys = np.random.default_rng(0).integers(0, 1 << 63, (len(found.items), 2))
    rules = np.empty((min(limit, int(np.exp2(found.lengths.clip(max=40)).sum())) + 1, 3), np.int32)
    improvements = np.empty(len(rules) * (demands.improvement > -np.inf))
    spare = 0
    while True:
        table, moved = _new_table(known, keys, spare, longest), np.empty((3, longest + 1, 3), np.int64)
        arguments = table, len(found), demands, moved[0], moved[1], moved[2], rules, improvements, pool.stop
        [(count, missed)] = pool.map(lambda each: _split_all(*each), [arguments], "Finding rules")
        if count > limit or len(known.item_ids) > _MAX_SUBSET_CELLS:
            raise too_many_rules(limit)
        if not missed:
            return Split(known, rules[:count], improvements[:count])
        offsets = table.offsets[: table.size[0] + 1]
        grown = Itemsets(found.task, offsets, table.item_ids[: offsets[-1]], np.empty(table.size[0]))
        grown.expected_support[:] = np.r_[known.expected_support, supports(db, grown[len(known) :], progress)]
        known, spare = grown, min(missed, 2 * len(grown) + 100_000)


def too_many_rules(limit: int) -> UfimError:
    return UfimError(
        f"There are too many rules to list; the limit is {limit:,}. "
        "Raise min_confidence, or mine fewer or shorter itemsets with a higher threshold or max_len."
    )


def _new_table(known: Itemsets, keys: Ints, spare: int, longest: int) -> ItemsetTable:
    """A table of the known itemsets, with room for `spare` more of up to `longest` items. Its slots are empty."""
    offsets, item_ids = (
        np.empty(len(known) + spare + 1, np.int64),
        np.empty(len(known.item_ids) + spare * longest + 1, "i4"),
    )
    offsets[: len(known) + 1], item_ids[: len(known.item_ids)] = known.offsets, known.item_ids
    slots = np.full((1 << (3 * len(offsets) // 2).bit_length(), 3), -1)
    return ItemsetTable(keys, slots, offsets, item_ids, known.expected_support.copy(), np.array([len(known)]))


@entry
def _split_all(
    table: ItemsetTable,
    first: int,
    demands: Demands,
    moved: Ints,
    dropped: Ints,
    absent: Ints,
    rules: Ids,
    improvements: Floats,
    stop: Ints,
) -> tuple[int, int]:
    """Split the table's `first` itemsets. Returns the numbers of rules and of look-ups that found no support.

    Items move to the consequent depth first, and only while the rule stays confident: moving more cannot raise it.

    Args:
        moved: Room whose row d has the position of the d-th item moved, and the consequent's fingerprint with it.
        dropped, absent: Room for `_best_simpler`.
        rules: Gets a row of three places for each rule, until it is full.
        improvements: Gets each rule's, unless it is empty.
        stop: A flag that cancels.
    """
    known = len(table.supports)
    for place in range(known):
        high, low = _fingerprint(table, place)
        slot = _slot(table, high, low)
        table.slots[slot, 0], table.slots[slot, 1], table.slots[slot, 2] = high, low, place
    count = missed = 0
    for whole in range(first):
        items = table.item_ids[table.offsets[whole] : table.offsets[whole + 1]]
        (whole_high, whole_low), support = _fingerprint(table, whole), table.supports[whole]
        moved[0, 0] = moved[0, 1] = moved[0, 2] = 0
        depth, position = 1, 0
        while depth and count < len(rules) and not stop[0]:
            if position == len(items) or depth == len(items):
                depth -= 1
                position = moved[depth, 0] + 1
                continue
            if not demands.may_follow[items[position]]:
                position += 1
                continue
            high, low = (
                moved[depth - 1, 1] ^ table.keys[items[position], 0],
                moved[depth - 1, 2] ^ table.keys[items[position], 1],
            )
            moved[depth, 0], moved[depth, 1], moved[depth, 2] = position, high, low
            position += 1
            antecedent = _place(table, whole_high ^ high, whole_low ^ low, items, moved[1 : depth + 1], False)
            if antecedent >= known:
                missed += 1
            elif support >= demands.confidence * table.supports[antecedent] and support > 0:
                consequent = _place(table, high, low, items, moved[1 : depth + 1], True)
                confidence, depth = support / table.supports[antecedent], depth + 1
                if consequent >= known:
                    missed += 1
                    if demands.lift or len(improvements):
                        continue
                elif confidence * demands.transactions < demands.lift * table.supports[consequent]:
                    continue
                elif len(improvements):
                    rival = table.supports[consequent] / demands.transactions
                    rival, lacking = _best_simpler(
                        table, whole, moved[1:depth], dropped, absent, rival, confidence - demands.improvement, stop
                    )
                    improvements[count], missed = confidence - rival, missed + lacking
                    if lacking or rival > confidence - demands.improvement:
                        continue
                rules[count, 0], rules[count, 1], rules[count, 2] = whole, antecedent, consequent
                count += 1
    return count, missed


@kernel
def _best_simpler(
    table: ItemsetTable, whole: int, moved: Ints, dropped: Ints, absent: Ints, best: float, enough: float, stop: Ints
) -> tuple[float, int]:
    """The highest confidence, from `best` on, of a rule with fewer antecedents; and how many supports were lacking.

    Bit b of a mask drops the antecedent's b-th item. The search ends at a confidence above `enough`.

    Args:
        moved: The positions of the consequent's items, as in `_split_all`.
        dropped: Room for the positions that the simpler rule's itemset lacks.
        absent: The same, for its antecedent.
    """
    items = table.item_ids[table.offsets[whole] : table.offsets[whole + 1]]
    mask, end, missed = 1, (1 << min(len(items) - len(moved), 62)) - 1, 0
    while mask < end and best <= enough and not stop[0]:
        high, low = _fingerprint(table, whole)
        n_dropped = n_moved = 0
        for position in range(len(items)):
            absent[n_dropped + n_moved, 0] = position
            if n_moved < len(moved) and moved[n_moved, 0] == position:
                n_moved += 1
            elif mask >> min(position - n_moved, 62) & 1:
                high, low = high ^ table.keys[items[position], 0], low ^ table.keys[items[position], 1]
                dropped[n_dropped, 0], n_dropped = position, n_dropped + 1
        both = _place(table, high, low, items, dropped[:n_dropped], False)
        high, low = high ^ moved[n_moved - 1, 1], low ^ moved[n_moved - 1, 2]
        antecedent = _place(table, high, low, items, absent[: n_dropped + n_moved], False)
        if max(both, antecedent) < len(table.supports):
            best = max(best, table.supports[both] / table.supports[antecedent])
        else:  # ask for a few more, as one of those may settle it
            end, missed = min(end, 4 * mask + 16), missed + 2
        mask += 1
    return best, missed * (best <= enough)


@inlined
def _fingerprint(table: ItemsetTable, place: int) -> tuple[int, int]:
    """The high and the low half of the fingerprint of the itemset at this place."""
    high = low = 0
    for cell in range(table.offsets[place], table.offsets[place + 1]):
        high, low = high ^ table.keys[table.item_ids[cell], 0], low ^ table.keys[table.item_ids[cell], 1]
    return high, low


@inlined
def _slot(table: ItemsetTable, high: int, low: int) -> int:
    """The slot that holds this fingerprint, or the empty one where it would go."""
    slot = low & (len(table.slots) - 1)
    while table.slots[slot, 2] >= 0 and (table.slots[slot, 0] != high or table.slots[slot, 1] != low):
        slot = (slot + 1) & (len(table.slots) - 1)
    return slot


@inlined
def _place(table: ItemsetTable, high: int, low: int, items: Ids, moved: Ints, of_moved: bool) -> int:
    """The place of the subset of `items` with this fingerprint: those in `moved` if `of_moved`, or else the others.

    The subset joins the table if it is new and there is room.
    """
    slot, size = _slot(table, high, low), table.size[0]
    if table.slots[slot, 2] >= 0:
        return table.slots[slot, 2]
    if size + 1 < len(table.offsets):
        end, passed = table.offsets[size], 0
        for position in range(len(items)):
            is_moved = passed < len(moved) and moved[passed, 0] == position
            passed += is_moved
            table.item_ids[end] = items[position]
            end += is_moved == of_moved
        table.slots[slot, 0], table.slots[slot, 1], table.slots[slot, 2] = high, low, size
        table.offsets[size + 1], table.size[0] = end, size + 1
    return size
