"""Sets of places in a text, as a bit for each byte, so that NumPy works on 64 at a time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ufim.model.arrays import Ints, Mask

_ONE, _LAST = np.uint64(1), np.uint64(63)


@dataclass(frozen=True)
class Places:
    """They combine as sets do, with `&`, `|` and `-`.

    >>> commas = Places.of(np.isin(np.arange(200), [1, 3, 63, 65, 199]))
    >>> commas.odd_so_far().indices().tolist(), (commas.after() & commas.before()).indices().tolist()
    ([1, 2, 63, 64, 199], [2, 64])
    >>> commas.count_before(np.array([0, 2, 63, 64, 200])).tolist()
    [0, 1, 2, 3, 5]
    """

    words: NDArray[np.uint64]
    size: int

    @classmethod
    def of(cls, mask: Mask) -> "Places":
        words = np.zeros(len(mask) // 64 + 1, "<u8")
        words.view(np.uint8)[: (len(mask) + 7) // 8] = np.packbits(mask, bitorder="little")
        return cls(words, len(mask))

    def __and__(self, other: "Places") -> "Places":
        return Places(self.words & other.words, self.size)

    def __or__(self, other: "Places") -> "Places":
        return Places(self.words | other.words, self.size)

    def __sub__(self, other: "Places") -> "Places":
        return Places(self.words & ~other.words, self.size)

    def __bool__(self) -> bool:
        return bool(self.words.any())

    def __len__(self) -> int:
        return int(np.bitwise_count(self.words).sum())

    def mask(self) -> Mask:
        return np.unpackbits(self.words.view(np.uint8), count=self.size, bitorder="little").view(bool)

    def indices(self) -> Ints:
        return np.flatnonzero(self.mask())

    def has(self, indices: Ints) -> Mask:
        return (self.words.take(indices >> 6) >> (indices & 63).view(np.uint64) & _ONE).astype(bool)

    def count_before(self, indices: Ints) -> Ints:
        word = indices >> 6
        counts = np.cumsum(np.bitwise_count(self.words), dtype=np.int64).take(word)
        counts -= np.bitwise_count(self.words.take(word) >> (indices & 63).view(np.uint64))
        return counts

    def after(self, *, and_start: bool = False) -> "Places":
        """The place after each."""
        words = self.words << _ONE
        words[1:] |= self.words[:-1] >> _LAST
        words[0] |= np.uint64(and_start)
        return self._within(words)

    def before(self) -> "Places":
        """The place before each."""
        words = self.words >> _ONE
        words[:-1] |= self.words[1:] << _LAST
        return Places(words, self.size)

    def odd_so_far(self) -> "Places":
        """From the first up to the second, from the third up to the fourth, and so on."""
        words = self.words.copy()
        for shift in (1, 2, 4, 8, 16, 32):
            words ^= words << np.uint64(shift)
        words[1:] ^= -np.bitwise_xor.accumulate(words[:-1] >> _LAST)
        return self._within(words)

    def _within(self, words: NDArray[np.uint64]) -> "Places":
        words[-1] &= np.uint64((1 << self.size % 64) - 1)
        return Places(words, self.size)
