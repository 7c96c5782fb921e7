"""UTF-8 text as an array of bytes, where NumPy tests many at once."""

import operator
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from ufim.formats.places import Places
from ufim.model.arrays import Mask

Characters = NDArray[np.uint8]

NOT_TEXT = b"\xff"
"""No UTF-8 text has this byte."""


def characters_of(data: bytes) -> Characters:
    return np.frombuffer(data, np.uint8)


def is_among(characters: Characters, first: str, last: str) -> Mask:
    return characters - np.uint8(ord(first)) <= ord(last) - ord(first)


def places_of(characters: Characters, wanted: str) -> Places:
    """Where any of these ASCII characters stand."""
    return reduce(operator.or_, (Places.of(characters == ord(each)) for each in wanted))


def swapped(characters: Characters, places: Places, old: str, new: str) -> Characters:
    """With `new` at these places, which hold `old`. It is several times as fast as `np.where`."""
    return characters ^ places.mask() * np.uint8(ord(old) ^ ord(new))


def without(characters: Characters, places: Places) -> bytes:
    """Several times as fast as indexing, where many short runs are kept."""
    return (characters | places.mask() * np.uint8(NOT_TEXT[0])).tobytes().translate(None, NOT_TEXT)
