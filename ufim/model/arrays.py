"""Array types, and helpers for ragged rows stored as offsets into one flat array."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Ids = NDArray[np.int32]
Mask = NDArray[np.bool_]
Values = NDArray[Any]
"""A column of floats with NaN for no value, or of texts with None. True and false are 1 and 0."""


def is_missing(values: Values) -> Mask:
    return values == None if values.dtype == object else np.isnan(values)  # noqa: E711, as it compares each element


def codes_of(values: Values) -> Ints:
    """A number from 0 up for each distinct value, in sorted order; −1 where there is none."""
    codes, present = np.full(len(values), -1), ~is_missing(values)
    codes[present] = np.unique(values[present], return_inverse=True)[1]
    return codes


def as_texts(values: Values) -> Values:
    """The column as one of texts."""
    if values.dtype == object:
        return values
    return np.array([None if math.isnan(value) else f"{value:.15g}" for value in values.tolist()], object)


def count_distinct(offsets: Ints, codes: Ints) -> Ints:
    """How many different codes each row holds. Codes are −1 or more."""
    size = int(codes.max(initial=0)) + 2
    keys = np.sort(row_of_cell(offsets) * size + codes + 1)
    return np.bincount(keys[np.diff(keys, prepend=-1) > 0] // size, minlength=len(offsets) - 1)


def offsets_of(lengths: NDArray[np.integer]) -> Ints:
    """Where each row starts, followed by where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def row_of_cell(offsets: Ints) -> Ints:
    """The row that each cell of the flat array belongs to."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def take_rows(offsets: Ints, rows: NDArray[np.integer]) -> tuple[Ints, Ints]:
    """The offsets of the chosen rows, and the positions of their cells in the flat array."""
    return spanned(offsets[rows], offsets[rows + 1])


def spanned(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """The offsets of these spans when laid end to end, and every position in them."""
    lengths = ends - starts
    taken = offsets_of(lengths)
    cells = np.repeat(starts - taken[:-1], lengths)
    cells += np.arange(len(cells))
    return taken, cells


def sorted_with_order(keys: Ints) -> tuple[Ints, Ints]:
    """Keys of 0 or more, sorted, and where each came from. `sort` is several times as fast as `argsort`."""
    place_bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + place_bits > 63:
        order = np.argsort(keys)
        return keys[order], order
    packed = keys << place_bits
    packed |= np.arange(len(keys))
    packed.sort()
    order = packed & (1 << place_bits) - 1
    packed >>= place_bits
    return packed, order
