"""Array types, and helpers for ragged rows stored as offsets into one flat array."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Ids = NDArray[np.int32]
Mask = NDArray[np.bool_]


def offsets_of(lengths: NDArray[np.integer]) -> Ints:
    """Where each row starts, followed by where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def count_before(mask: Mask, places: Ints) -> Ints:
    """How many are true before each place. It counts 64 at a time.

    >>> count_before(np.arange(200) % 2 == 0, np.array([0, 1, 64, 65, 200])).tolist()
    [0, 1, 32, 33, 100]
    """
    words = _packed(mask)
    below = (np.uint64(1) << (places & 63).astype(np.uint64)) - np.uint64(1)
    return offsets_of(np.bitwise_count(words))[places >> 6] + np.bitwise_count(words[places >> 6] & below)


def odd_so_far(mask: Mask) -> Mask:
    """Whether an odd number are true, up to and including each place. It works on 64 at a time.

    >>> np.flatnonzero(odd_so_far(np.isin(np.arange(200), [1, 3, 63, 65, 199]))).tolist()
    [1, 2, 63, 64, 199]
    """
    words = _packed(mask)
    for shift in (1, 2, 4, 8, 16, 32):
        words ^= words << np.uint64(shift)
    words[1:] ^= -np.bitwise_xor.accumulate(words[:-1] >> np.uint64(63))
    return np.unpackbits(words.view(np.uint8), count=len(mask), bitorder="little").view(bool)


def _packed(mask: Mask) -> NDArray[np.uint64]:
    words = np.zeros(len(mask) // 64 + 1, "<u8")
    words.view(np.uint8)[: (len(mask) + 7) // 8] = np.packbits(mask, bitorder="little")
    return words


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
