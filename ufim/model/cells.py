"""Cells in any order, put in the order that a database stores them."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ufim.model.arrays import Floats, Ids, Ints, offsets_of, spanned
from ufim.model.parallel import by_parts, mapped

_CELLS_PER_STRETCH = 1 << 17  # small enough to be sorted within the processor's cache
_WINDOW = 256  # NumPy sorts up to so many numbers in vector registers, without a branch

Column = Any
"""An array, or a Polars series, of which only a slice at a time becomes one: fresh memory costs more than the work."""
Stretch = Callable[[], tuple[Ints, Any, Floats]]
"""Gives some successive transactions, on a worker's thread: their lengths, then their cells' codes and chances."""


class Naming(NamedTuple):
    items: tuple[str, ...]
    """The distinct names, sorted."""
    id_of_code: Ids
    """Each code's place among them, or −1 if it is no item."""

    @classmethod
    def of(cls, names: Sequence[str]) -> "Naming":
        """For codes that are places among these names. Unlike `Coded.naming`, it does not wait for Polars to load."""
        items = tuple(sorted(set(names)))
        id_of = {name: at for at, name in enumerate(items)}
        return cls(items, np.array([id_of[name] for name in names], np.int32))


class Cells(NamedTuple):
    offsets: Ints
    item_ids: Ids
    probabilities: Floats
    repeats: int


def ordered(id_of_code: Ids, stretches: Sequence[Stretch], most_cells: int) -> Cells:
    """Sort each transaction by item. Zeros and ids of −1 drop out, and of an item's repeats the highest stays."""
    all_lengths, all_ids, all_chances = [], np.empty(most_cells, np.int32), np.empty(most_cells)
    end = all_repeats = 0
    for lengths, ids, chances, repeats in mapped(partial(_ordered, id_of_code), stretches):
        all_lengths.append(lengths)
        all_ids[end : end + len(ids)], all_chances[end : end + len(ids)] = ids, chances
        end, all_repeats = end + len(ids), all_repeats + repeats
    all_ids.resize(end, refcheck=False)
    all_chances.resize(end, refcheck=False)
    return Cells(offsets_of(np.concatenate(all_lengths)), all_ids, all_chances, all_repeats)


def _ordered(id_of_code: Ids, stretch: Stretch) -> tuple[Ints, Ids, Floats, int]:
    lengths, codes, chances = stretch()
    ids: Ids = id_of_code.take(np.asarray(codes))
    id_bits = len(id_of_code).bit_length()
    keys = np.repeat(np.arange(len(lengths)) << id_bits, lengths)
    if chances.min(initial=1) == 0 or ids.min(initial=0) < 0:
        present = np.flatnonzero((chances > 0) & (ids >= 0))
        keys, ids, chances = keys.take(present), ids.take(present), chances.take(present)
    keys |= ids
    n_present = len(keys)
    if (keys[1:] <= keys[:-1]).any():
        chances = chances.take(_sort_nearly_sorted(keys, (len(lengths) << id_bits).bit_length()))
        if (again := keys[1:] == keys[:-1]).any():
            new = np.flatnonzero(np.r_[True, ~again])
            keys, chances = keys[new], np.maximum.reduceat(chances, new)
        ids = (keys & (1 << id_bits) - 1).astype(np.int32)
    if len(keys) < len(codes):
        lengths = np.bincount(keys >> id_bits, minlength=len(lengths))
    return lengths, ids, chances, n_present - len(keys)


def _sort_nearly_sorted(keys: Ints, key_bits: int) -> Ints:
    """Sort in place, and return where each key came from. Three times as fast as `argsort` on short transactions."""
    place_bits = len(keys).bit_length()
    if key_bits + place_bits > 63:
        order = np.argsort(keys)
        keys[:] = keys[order]
        return order
    keys <<= place_bits
    keys |= np.arange(len(keys))
    keys[: len(keys) // _WINDOW * _WINDOW].reshape(-1, _WINDOW).sort()
    keys.sort(kind="stable")  # which only has to merge the windows' ends
    order = keys & (1 << place_bits) - 1
    keys >>= place_bits
    return order


def stretch_bounds(n_transactions: int, n_cells: int) -> Ints:
    """The first transaction of each stretch, followed by where the last one ends."""
    step = max(1, n_transactions // (n_cells // _CELLS_PER_STRETCH + 1))
    return np.r_[np.arange(0, n_transactions or 1, step), n_transactions]


def stretches_of(
    n_transactions: int, rows: Any, codes: Column, chances: Column, runs: Ints | None = None
) -> list[Stretch]:
    """Stretches of cells that come in any order. A cell without a transaction has the row −1, and no chance.

    With `runs`, each of the rows stands for that many successive cells.
    """
    if rows.min(initial=0) >= 0 and (rows[1:] >= rows[:-1]).all():
        return grouped_stretches(np.bincount(rows, runs, n_transactions).astype(np.int64), codes, chances)
    if runs is not None:
        rows = np.repeat(rows, runs)
    if rows.min() < 0:
        return stretches_of(n_transactions, *(np.asarray(each)[rows >= 0] for each in (rows, codes, chances)))
    return _dealt(n_transactions, rows, codes, chances)


def grouped_stretches(lengths: Ints, codes: Column, chances: Column) -> list[Stretch]:
    """Stretches of cells that come transaction by transaction."""
    offsets = offsets_of(lengths)

    def stretch(first: int, end: int) -> tuple[Ints, Any, Floats]:
        cells = slice(*offsets[[first, end]].tolist())
        return lengths[first:end], np.asarray(codes[cells]), np.asarray(chances[cells])

    return [partial(stretch, *each) for each in pairwise(stretch_bounds(len(lengths), len(codes)))]


def _dealt(n_transactions: int, rows: Any, codes: Column, chances: Column) -> list[Stretch]:
    """Each part of the cells is sorted by stretch, and each stretch then collects its own from every part."""
    firsts = stretch_bounds(n_transactions, len(rows)).tolist()
    columns = (rows, codes, chances)
    by_stretch = [np.empty(len(rows), np.asarray(column[:1]).dtype) for column in columns]

    def deal(part: slice) -> Ints:
        order, counts = _counted(rows[part] // firsts[1], len(firsts) - 1)
        for column, target in zip(columns, by_stretch, strict=True):
            np.asarray(column[part]).take(order, out=target[part], mode="wrap")  # the default mode makes a copy
        return part.start + offsets_of(counts)

    bounds = np.array(by_parts(deal, len(rows)))

    def stretch(at: int) -> tuple[Ints, Any, Floats]:
        cells = spanned(bounds[:, at], bounds[:, at + 1])[1]
        own_rows, own_codes, own_chances = (column.take(cells) for column in by_stretch)
        order, lengths = _counted(own_rows - firsts[at], firsts[at + 1] - firsts[at])
        return lengths, own_codes.take(order), own_chances.take(order)

    return [partial(stretch, at) for at in range(len(firsts) - 1)]


def _counted(keys: Any, size: int) -> tuple[Ints, Ints]:
    """The order that sorts keys below `size`, and how often each occurs. NumPy sorts short integers by radix."""
    return np.argsort(keys.astype(np.min_scalar_type(size)), kind="stable"), np.bincount(keys, minlength=size)
