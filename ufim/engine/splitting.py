"""Splitting itemsets into the two sides of confident rules."""

from typing import NamedTuple

import numpy as np

from ufim.engine.compiling import entry, inlined
from ufim.engine.counting import supports
from ufim.engine.threads import Crew
from ufim.model.arrays import Floats, Ids, Ints
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress

_MAX_SUBSET_CELLS = 100_000_000


class Pool(NamedTuple):
    """Itemsets, found by a 128-bit fingerprint: the exclusive or of their items' random keys."""

    keys: Ints
    slots: Ints
    """Rows of a fingerprint's two halves and its itemset's place, or −1."""
    offsets: Ints
    item_ids: Ids
    supports: Floats
    """Of the itemsets that the pool started with. Those that are added have none yet."""
    size: Ints


def split(db: Database, found: Itemsets, least: float, limit: int, progress: Progress) -> tuple[Itemsets, Ids]:
    """The itemsets followed by the subsets that they lacked, and rows of places there: itemset, antecedent, consequent.

    Each pass splits as far as the known supports allow, and the subsets that it missed are counted in the data.
    """
    known, longest = found, int(found.lengths.max(initial=0))
    keys = np.random.default_rng(0).integers(0, 1 << 63, (len(found.items), 2))
    rules = np.empty((min(limit, int(np.exp2(found.lengths.clip(max=40)).sum())) + 1, 3), np.int32)
    spare = 0
    with Crew(progress) as crew:
        while True:
            pool = _new_pool(known, keys, spare, longest)
            arguments = pool, len(found), least, np.empty((longest + 1, 3), np.int64), rules, crew.stop
            [(count, missed)] = crew.map(lambda each: _split_all(*each), [arguments], "Finding rules")
            if count > limit or len(known.item_ids) > _MAX_SUBSET_CELLS:
                raise too_many_rules(limit)
            if not missed:
                return known, rules[:count]
            offsets = pool.offsets[: pool.size[0] + 1]
            grown = Itemsets(found.task, offsets, pool.item_ids[: offsets[-1]], np.empty(pool.size[0]))
            grown.expected_support[:] = np.r_[known.expected_support, supports(db, grown[len(known) :], progress)]
            known, spare = grown, min(missed, 2 * len(grown) + 100_000)


def too_many_rules(limit: int) -> UfimError:
    return UfimError(
        f"There are too many rules to list; the limit is {limit:,}. "
        "Raise min_confidence, or mine fewer or shorter itemsets with a higher threshold or max_len."
    )


def _new_pool(known: Itemsets, keys: Ints, spare: int, longest: int) -> Pool:
    offsets, item_ids = (
        np.empty(len(known) + spare + 1, np.int64),
        np.empty(len(known.item_ids) + spare * longest + 1, "i4"),
    )
    offsets[: len(known) + 1], item_ids[: len(known.item_ids)] = known.offsets, known.item_ids
    slots = np.full((1 << (3 * len(offsets) // 2).bit_length(), 3), -1)
    return Pool(keys, slots, offsets, item_ids, known.expected_support.copy(), np.array([len(known)]))


@entry
def _split_all(pool: Pool, first: int, least: float, moved: Ints, rules: Ids, stop: Ints) -> tuple[int, int]:
    """Split the pool's `first` itemsets. Returns the numbers of rules and of look-ups that found no support.

    Items move to the consequent depth first, and only while the rule stays confident: moving more cannot raise it.
    Row d of `moved` holds the position of the d-th item moved, and the consequent's fingerprint with it.
    """
    known = len(pool.supports)
    for place in range(known):
        high, low = _fingerprint(pool, place)
        slot = _slot(pool, high, low)
        pool.slots[slot, 0], pool.slots[slot, 1], pool.slots[slot, 2] = high, low, place
    count = missed = 0
    for whole in range(first):
        items = pool.item_ids[pool.offsets[whole] : pool.offsets[whole + 1]]
        whole_high, whole_low = _fingerprint(pool, whole)
        moved[0, 1] = moved[0, 2] = 0
        depth, position = 1, 0
        while depth and count < len(rules) and not stop[0]:
            if position == len(items) or depth == len(items):
                depth -= 1
                position = moved[depth, 0] + 1
                continue
            high, low = (
                moved[depth - 1, 1] ^ pool.keys[items[position], 0],
                moved[depth - 1, 2] ^ pool.keys[items[position], 1],
            )
            moved[depth, 0], moved[depth, 1], moved[depth, 2] = position, high, low
            position += 1
            antecedent = _place(pool, whole_high ^ high, whole_low ^ low, items, moved[1 : depth + 1], False)
            if antecedent >= known:
                missed += 1
            elif pool.supports[whole] >= least * pool.supports[antecedent] and pool.supports[whole] > 0:
                consequent = _place(pool, high, low, items, moved[1 : depth + 1], True)
                missed += consequent >= known
                rules[count, 0], rules[count, 1], rules[count, 2] = whole, antecedent, consequent
                count, depth = count + 1, depth + 1
    return count, missed


@inlined
def _fingerprint(pool: Pool, place: int) -> tuple[int, int]:
    high = low = 0
    for cell in range(pool.offsets[place], pool.offsets[place + 1]):
        high, low = high ^ pool.keys[pool.item_ids[cell], 0], low ^ pool.keys[pool.item_ids[cell], 1]
    return high, low


@inlined
def _slot(pool: Pool, high: int, low: int) -> int:
    slot = low & (len(pool.slots) - 1)
    while pool.slots[slot, 2] >= 0 and (pool.slots[slot, 0] != high or pool.slots[slot, 1] != low):
        slot = (slot + 1) & (len(pool.slots) - 1)
    return slot


@inlined
def _place(pool: Pool, high: int, low: int, items: Ids, moved: Ints, of_moved: bool) -> int:
    """The place of the moved items, or of the others. They join the pool if they are new and there is room."""
    slot, size = _slot(pool, high, low), pool.size[0]
    if pool.slots[slot, 2] >= 0:
        return pool.slots[slot, 2]
    if size + 1 < len(pool.offsets):
        end, passed = pool.offsets[size], 0
        for position in range(len(items)):
            is_moved = passed < len(moved) and moved[passed, 0] == position
            passed += is_moved
            pool.item_ids[end] = items[position]
            end += is_moved == of_moved
        pool.slots[slot, 0], pool.slots[slot, 1], pool.slots[slot, 2] = high, low, size
        pool.offsets[size + 1], pool.size[0] = end, size + 1
    return size
