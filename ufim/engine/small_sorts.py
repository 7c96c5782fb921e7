"""Sorting a few values by their keys, within a kernel."""

from typing import Any

from ufim.engine.jit import inlined, signed, unsigned
from ufim.model.arrays import Floats, Ints


@inlined
def sort_pairs(keys: Any, values: Any) -> None:
    """Shell's sort, by rising key, of as many as there are values. On a short row it is a plain insertion sort."""
    gap = unsigned(1)
    while 13 * signed(gap) < len(values):
        gap = unsigned(3 * signed(gap) + 1)
    while gap:
        for unsorted in range(gap, unsigned(len(values))):
            key, value, place = keys[unsorted], values[unsorted], unsorted
            while place >= gap and keys[place - gap] > key:
                keys[place], values[place] = keys[place - gap], values[place - gap]
                place -= gap
            keys[place], values[place] = key, value
        gap //= unsigned(3)


@inlined
def sort_by_ranking(keys: Floats, values: Ints, spare: Ints) -> None:
    """Sort the `values` by putting each after as many as have a lower key. That takes more steps, but no branch.

    `spare` is room for as many values. The keys stay as they are.
    """
    for place in range(len(keys)):
        key, rank = keys[place], 0
        for other in range(len(keys)):
            rank += (keys[other] < key) | ((keys[other] == key) & (other < place))
        spare[unsigned(rank)] = values[place]
    for place in range(len(keys)):
        values[place] = spare[place]
