"""Cutting a result into piles of about one size, each a stretch of result order, while it is still in the logs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ufim.engine.compiling import entry, inlined, signed, unsigned
from ufim.engine.results import merit
from ufim.engine.root import Root
from ufim.engine.state import Record, Records, paged
from ufim.engine.threads import Crew
from ufim.model.arrays import Ids, Ints

LARGE = 1 << 20
"""Lines, from which a result's memory matters."""
LISTING = "Listing the itemsets"

Labels = NDArray[np.int16]

_PILE_SIZE, _MOST_PILES, _SAMPLES_PER_PILE = 1 << 14, 129, 32
_FOLLOWERS, _NO_IDS = (1 << 32) - 1, (1 << 63) - 1


class Piles(NamedTuple):
    labels: list[Labels]
    """For each log, each line's pile, or −1 if it is no result."""
    sizes: Ints
    """By log and pile: how many itemsets, and how many cells."""


def piles_of(logs: list[Records], bar: int, root: Root, crew: Crew) -> Piles:
    """The piles of the itemsets that reach the bar."""
    lines = sum(map(len, logs))
    n_piles = min(lines // _PILE_SIZE + 1, _MOST_PILES)
    step = lines // (n_piles * _SAMPLES_PER_PILE) | 1  # an even one can fall in with the search's own rhythm

    def places(log: Records) -> Ints:
        keys_and_starts = np.empty((2, len(log)), np.int64)
        _fill_places(log, root.ids, np.full(root.longest + 2, _NO_IDS), keys_and_starts)
        return keys_and_starts

    def cuts_from(samples: list[Ints]) -> Ints:
        sample = np.concatenate(samples, axis=1)
        sample = sample[:, sample[0] <= -max(bar, 1)]
        ranks = np.arange(1, n_piles if sample.size else 0) * sample.shape[1] // n_piles
        return np.ascontiguousarray(sample[:, np.lexsort(sample[::-1])[ranks]])

    # Lines out of their context have true keys, but not true starts. Those only matter where a tie spans piles.
    cuts = cuts_from([places(log[::step].copy()) for log in logs])
    if len(set(cuts[0])) < cuts.shape[1]:
        cuts = cuts_from(crew.map(lambda log: places(log)[:, ::step].copy(), logs, LISTING))
    labels = [paged(len(log), np.int16, lines > LARGE) for log in logs]
    sizes = np.zeros((len(logs), cuts.shape[1] + 1, 2), np.int64)

    def deal(at: int) -> None:
        _deal(logs[at], bar, root.ids, np.full(root.longest + 2, _NO_IDS), cuts, labels[at], sizes[at])

    crew.map(deal, range(len(logs)), LISTING)
    return Piles(labels, sizes)


@entry
def _fill_places(log: Records, ids: Ids, starts: Ints, places: Ints) -> None:
    for at, line in enumerate(log):
        places[0, at], places[1, at] = _place(line, ids, starts)


@entry
def _deal(log: Records, bar: int, ids: Ids, starts: Ints, cuts: Ints, labels: Labels, sizes: Ints) -> None:
    """Label the lines and count the piles. Each cut is the place where a pile begins."""
    cut_keys, cut_starts = cuts[0], cuts[1]
    for at, line in enumerate(log):
        (key, start), pile = _place(line, ids, starts), 0
        for cut in range(len(cut_keys)):  # in vector registers, this beats a binary search
            pile += cut_keys[cut] < key
        while pile < len(cut_keys) and cut_keys[unsigned(pile)] == key and cut_starts[unsigned(pile)] <= start:
            pile += 1
        kept = key <= -max(bar, 1)
        labels[at] = pile if kept else -1
        sizes[unsigned(pile), 0] += kept
        sizes[unsigned(pile), 1] += kept * (line.level + 1)


@inlined
def _place(line: Record, ids: Ids, starts: Ints) -> tuple[int, int]:
    """Two numbers that never fall in result order: a key, which is 0 for no result, and a start to part its ties."""
    start = starts[unsigned(line.level + 1)] = _with_id(starts[unsigned(line.level)], signed(ids[unsigned(line.item)]))
    return -merit(line.support, line.level + 1) * (line.support > 0), start


@inlined
def _with_id(start: int, item: int) -> int:
    """How an itemset starts, given one more id: its least id, then a bit for each of the next ones that it lacks.

    Among itemsets of one length, this never falls as their names rise.
    """
    least, held = start >> 32, ~start & _FOLLOWERS
    lowest = min(least, item)
    held = held >> min(least - lowest, 32) | 1 << 31 >> min(item - lowest, 32)
    return lowest << 32 | ~held & _FOLLOWERS
