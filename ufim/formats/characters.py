"""UTF-8 text as an array of bytes, where NumPy tests many at once."""

import numpy as np
from numpy.typing import NDArray

from ufim.model.arrays import Mask

Characters = NDArray[np.uint8]

NOT_TEXT = b"\xff"
"""No UTF-8 text has this byte."""


def characters_of(data: bytes) -> Characters:
    return np.frombuffer(data, np.uint8)


def is_among(characters: Characters, first: str, last: str) -> Mask:
    return characters - np.uint8(ord(first)) <= ord(last) - ord(first)


def swapped(characters: Characters, places: Mask, old: str, new: str) -> Characters:
    """With `new` at these places, which hold `old`. It is several times as fast as `np.where`."""
    return characters ^ places * np.uint8(ord(old) ^ ord(new))


def without(characters: Characters, places: Mask) -> bytes:
    """Several times as fast as indexing, where many short runs are kept."""
    return (characters | places * np.uint8(NOT_TEXT[0])).tobytes().translate(None, NOT_TEXT)


def follows(places: Mask, *, at_start: bool = False) -> Mask:
    """Whether the character before each is at one of these places."""
    return np.concatenate([[at_start], places[:-1]])


def precedes(places: Mask) -> Mask:
    return np.concatenate([places[1:], [False]])
