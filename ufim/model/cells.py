"""Cells in any order, put in the order that a database stores them."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ufim.model.arrays import Floats, Ids, Ints, offsets_of
from ufim.model.parallel import mapped

_CELLS_PER_STRETCH = 1 << 16  # small enough to be sorted within the processor's cache

Stretch = Callable[[], tuple[Ints, Any, Floats]]
"""Gives some successive transactions, on a worker's thread: their lengths, then their cells' codes and chances."""


class Cells(NamedTuple):
    offsets: Ints
    item_ids: Ids
    probabilities: Floats
    repeats: int


def ordered(id_of_code: Ids, stretches: Sequence[Stretch]) -> Cells:
    """Sort each transaction by item. Zeros drop out, and of an item's repeats the highest stays."""
    lengths, ids, chances, repeats = zip(*mapped(partial(_ordered, id_of_code), stretches), strict=True)
    all_ids, all_chances = mapped(np.concatenate, [ids, chances]) if len(ids) > 1 else (ids[0], chances[0].copy())
    return Cells(offsets_of(np.concatenate(lengths)), all_ids, all_chances.astype(np.float64, copy=False), sum(repeats))


def _ordered(id_of_code: Ids, stretch: Stretch) -> tuple[Ints, Ids, Floats, int]:
    lengths, codes, chances = stretch()
    width = len(id_of_code) or 1
    keys = np.repeat(np.arange(len(lengths)) * width, lengths)
    if not chances.all():
        present = np.flatnonzero(chances)
        keys, codes, chances = keys.take(present), codes.take(present), chances.take(present)
    ids: Ids = id_of_code.take(np.asarray(codes))
    keys += ids
    if (keys[1:] <= keys[:-1]).any():
        order = np.argsort(keys, kind="stable")
        keys, ids, chances = keys.take(order), ids.take(order), chances.take(order)
        if (again := keys[1:] == keys[:-1]).any():
            new = np.flatnonzero(np.r_[True, ~again])
            keys, ids, chances = keys[new], ids[new], np.maximum.reduceat(chances, new)
    if len(keys) < lengths.sum():
        lengths = np.bincount(keys // width, minlength=len(lengths))
    return lengths, ids, chances, len(codes) - len(ids)


def stretch_bounds(n_transactions: int, n_cells: int) -> Ints:
    """The first transaction of each stretch, followed by where the last one ends."""
    step = max(1, n_transactions // (n_cells // _CELLS_PER_STRETCH + 1))
    return np.r_[np.arange(0, n_transactions or 1, step), n_transactions]


def stretches_of(n_transactions: int, rows: Any, codes: Any, chances: Floats) -> list[Stretch]:
    """Stretches of cells that come in any order. A cell without a transaction has the row −1, and no chance."""
    if rows.min(initial=0) < 0:
        rows, codes, chances = (each[rows >= 0] for each in (rows, codes, chances))
    firsts = stretch_bounds(n_transactions, len(rows))

    def in_order(first: int, end: int) -> tuple[Ints, Any, Floats]:
        offsets = np.searchsorted(rows, np.arange(first, end + 1, dtype=rows.dtype))
        return np.diff(offsets), codes[offsets[0] : offsets[-1]], chances[offsets[0] : offsets[-1]]

    if (rows[1:] >= rows[:-1]).all():
        return [partial(in_order, first, end) for first, end in pairwise(firsts)]

    def dealt(start: int) -> list[tuple[Any, Any, Floats]]:
        """A part of the cells, dealt out to the stretches."""
        part = slice(start, start + 4 * _CELLS_PER_STRETCH)
        order, counts = _counted(rows[part] // int(firsts[1]), len(firsts) - 1)
        some_rows, some_codes, some_chances = (each[part].take(order) for each in (rows, codes, chances))
        return [(some_rows[a:b], some_codes[a:b], some_chances[a:b]) for a, b in pairwise(offsets_of(counts).tolist())]

    def gathered(first: int, end: int, *hands: tuple[Any, Any, Floats]) -> tuple[Ints, Any, Floats]:
        own_rows, own_codes, own_chances = map(np.concatenate, zip(*hands, strict=True))
        order, lengths = _counted(own_rows - int(first), end - first)
        return lengths, own_codes.take(order), own_chances.take(order)

    deals = mapped(dealt, range(0, len(rows), 4 * _CELLS_PER_STRETCH))
    return [partial(gathered, *each) for each in zip(firsts[:-1], firsts[1:], *deals, strict=True)]


def _counted(keys: Any, size: int) -> tuple[Ints, Ints]:
    """The order that sorts keys below `size`, and how often each occurs. NumPy sorts short integers by radix."""
    return np.argsort(keys.astype(np.min_scalar_type(size)), kind="stable"), np.bincount(keys, minlength=size)
