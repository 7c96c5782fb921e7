"""The maximal itemsets found so far, and whether one of them covers what is left of a branch.

Each frame lists the earlier ones that hold its prefix. Those found since it opened hold it too.
"""

from ufim.engine.compiling import inlined, kernel
from ufim.engine.short_sorts import sort_pairs
from ufim.engine.state import Covers, Record, Records, Scratch
from ufim.model.arrays import Ints

_SIGNATURE_BITS = 63


@kernel
def remember(covers: Covers, status: Record, path: Ints, scratch: Scratch) -> None:
    items = scratch.picked[: len(path)]
    for place, item in enumerate(path):
        scratch.keys[place] = items[place] = item
    sort_pairs(scratch.keys, items)
    found = covers.sets[status.sets]
    found.signature, found.first = 0, status.members
    for item in items:
        member = covers.members[status.members]
        member.item, member.owner, member.previous = item, status.sets, covers.latest[item]
        covers.latest[item] = status.members
        found.signature |= _bit(item)
        status.members += 1
    found.end = status.members
    status.sets += 1


@kernel
def focus(covers: Covers, status: Record, parent: Record, frame: Record, item: int) -> None:
    """List for the frame those of its parent's sets that hold its item."""
    end = parent.covers_end
    if parent.length == 0:
        member = covers.latest[item]
        while member >= 0:
            covers.lists[end] = covers.members[member].owner
            member, end = covers.members[member].previous, end + 1
    else:
        for place in range(parent.covers, parent.covers_end + status.sets - parent.first_new_set):
            listed = (
                covers.lists[place] if place < parent.covers_end else parent.first_new_set + place - parent.covers_end
            )
            covers.lists[end] = listed
            end += _holds(covers, listed, item)
    frame.covers, frame.covers_end, frame.first_new_set = parent.covers_end, end, status.sets


@kernel
def is_covered(covers: Covers, frame: Record, candidates: Records) -> bool:
    """Whether a known set holds the frame's prefix with all these candidates."""
    wanted = 0
    for candidate in candidates:
        wanted |= _bit(candidate.item) if candidate.support > 0 else 0
    for listed in covers.lists[frame.covers : frame.covers_end]:
        if covers.sets[listed].signature & wanted == wanted and holds_all(covers, listed, candidates):
            return True
    return False


@kernel
def holds_all(covers: Covers, listed: int, candidates: Records) -> bool:
    missing = len(candidates)
    while missing and (candidates[missing - 1].support == 0 or _holds(covers, listed, candidates[missing - 1].item)):
        missing -= 1
    return missing == 0


@inlined
def _bit(item: int) -> int:
    return 1 << item % _SIGNATURE_BITS


@inlined
def _holds(covers: Covers, listed: int, item: int) -> bool:
    found = covers.sets[listed]
    signed = found.signature & _bit(item) != 0
    if len(covers.latest) <= _SIGNATURE_BITS or not signed:
        return signed
    first, count = found.first, found.end - found.first
    while count > 1:
        first += count // 2 * (covers.members[first + count // 2].item <= item)
        count -= count // 2
    return covers.members[first].item == item
