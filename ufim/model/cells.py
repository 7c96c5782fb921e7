"""Cells in any order, put in the order that a database stores them."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ufim.model.arrays import Floats, Ids, Ints, offsets_of
from ufim.model.parallel import mapped

_CELLS_PER_STRETCH = 1 << 16  # small enough to be sorted within the processor's cache


class Cells(NamedTuple):
    offsets: Ints
    item_ids: Ids
    probabilities: Floats
    repeats: int


def ordered(n_transactions: int, id_of_code: Ids, rows: Any, codes: Any, chances: Floats) -> Cells:
    """Sort by transaction and item. Zeros drop out, and of an item's repeats the highest stays."""
    if not chances.all():
        present = chances > 0
        rows, codes, chances = rows[present], codes[present], chances[present]
    step = max(1, n_transactions // (len(rows) // _CELLS_PER_STRETCH + 1))
    firsts = np.r_[np.arange(0, n_transactions or 1, step), n_transactions]
    if (rows[1:] < rows[:-1]).any():
        stretches = (rows // step).astype(np.min_scalar_type(len(firsts)))  # NumPy sorts short integers by radix
        shuffle, bounds = (
            np.argsort(stretches, kind="stable"),
            offsets_of(np.bincount(stretches, minlength=len(firsts) - 1)),
        )
        places: list[Any] = [shuffle[start:end] for start, end in pairwise(bounds)]
    else:
        places = [slice(*each) for each in pairwise(np.searchsorted(rows, firsts.astype(rows.dtype)))]

    def stretch(at: int) -> tuple[Ints, Ids, Floats]:
        local, ids, values = rows[places[at]] - firsts[at], id_of_code.take(codes[places[at]]), chances[places[at]]
        keys = local * len(id_of_code) + ids
        if (keys[1:] <= keys[:-1]).any():
            order = np.argsort(keys, kind="stable")
            keys, ids, values = keys.take(order), ids.take(order), values.take(order)
            if (again := keys[1:] == keys[:-1]).any():
                new = np.flatnonzero(np.r_[True, ~again])
                local, ids, values = keys[new] // len(id_of_code), ids[new], np.maximum.reduceat(values, new)
        return np.bincount(local, minlength=firsts[at + 1] - firsts[at]), ids, values

    lengths, ids, values = map(np.concatenate, zip(*mapped(stretch, range(len(places))), strict=True))
    return Cells(offsets_of(lengths), ids, values.astype(np.float64, copy=False), len(rows) - len(ids))
