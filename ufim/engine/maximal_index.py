"""The maximal itemsets found so far, and whether one of them covers what is left of a branch.

Each node lists the earlier ones that hold its prefix. Those found since it opened hold it too. Here `index` and
`status` are the worker's, and `listed` is a place in `index.sets`.
"""

from ufim.engine.jit import inlined
from ufim.engine.records import Node, Records, Status
from ufim.engine.small_sorts import sort_pairs
from ufim.engine.state import MaximalIndex, Scratch
from ufim.model.arrays import Ints

_SIGNATURE_BITS = 63


@inlined
def remember(index: MaximalIndex, status: Status, path: Ints, scratch: Scratch) -> None:
    """Add the itemset `path` to the index."""
    items = scratch.picked[: len(path)]
    for place, item in enumerate(path):
        scratch.keys[place] = items[place] = item
    sort_pairs(scratch.keys, items)
    found = index.sets[status.sets]
    found.signature, found.first = 0, status.members
    for item in items:
        member = index.members[status.members]
        member.number, member.owner, member.previous = item, status.sets, index.latest[item]
        index.latest[item] = status.members
        found.signature |= _bit(item)
        status.members += 1
    found.end = status.members
    status.sets += 1


@inlined
def list_supersets(index: MaximalIndex, status: Status, parent: Node, node: Node, item: int) -> None:
    """List for `node` those of its parent's supersets that hold `item`, the last of its prefix."""
    end = parent.supersets_end
    if parent.length == 0:
        member = index.latest[item]
        while member >= 0:
            index.supersets[end] = index.members[member].owner
            member, end = index.members[member].previous, end + 1
    else:
        for place in range(parent.supersets, parent.supersets_end + status.sets - parent.first_new_set):
            listed = (
                index.supersets[place]
                if place < parent.supersets_end
                else parent.first_new_set + place - parent.supersets_end
            )
            index.supersets[end] = listed
            end += _holds(index, listed, item)
    node.supersets, node.supersets_end, node.first_new_set = parent.supersets_end, end, status.sets


@inlined
def is_covered(index: MaximalIndex, node: Node, candidates: Records) -> bool:
    """Whether a known set holds the node's prefix with all these candidates."""
    wanted = 0
    for candidate in candidates:
        wanted |= _bit(candidate.number) if candidate.support > 0 else 0
    for listed in index.supersets[node.supersets : node.supersets_end]:
        if index.sets[listed].signature & wanted == wanted and holds_all(index, listed, candidates):
            return True
    return False


@inlined
def holds_all(index: MaximalIndex, listed: int, candidates: Records) -> bool:
    """Whether a set holds all these candidates, apart from those that have been found infrequent."""
    missing = len(candidates)
    while missing and (candidates[missing - 1].support == 0 or _holds(index, listed, candidates[missing - 1].number)):
        missing -= 1
    return missing == 0


@inlined
def _bit(item: int) -> int:
    return 1 << item % _SIGNATURE_BITS


@inlined
def _holds(index: MaximalIndex, listed: int, item: int) -> bool:
    """Whether a set holds an item: by its signature if that tells, and otherwise by binary search."""
    found = index.sets[listed]
    may_hold = found.signature & _bit(item) != 0
    if len(index.latest) <= _SIGNATURE_BITS or not may_hold:
        return may_hold
    first, count = found.first, found.end - found.first
    while count > 1:
        first += count // 2 * (index.members[first + count // 2].number <= item)
        count -= count // 2
    return index.members[first].number == item
