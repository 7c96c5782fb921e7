"""Kernels on sparse projections. Each reads the spans `first` to `last` of a table."""

from ufim.engine.compiling import entry, inlined, prefetch, signed, unsigned
from ufim.engine.short_sorts import sort_pairs
from ufim.engine.state import Indices, Scratch, Table
from ufim.model.arrays import Floats, Ids, Ints

_AHEAD = 16


@entry
def tally(source: Table, first: int, last: int, supports: Floats, counts: Indices, touched: Indices) -> int:
    """Add up each item's support and cells. List the items that were not seen before, and return how many."""
    seen = unsigned(0)
    for span in range(unsigned(first), unsigned(last)):
        _fetch_ahead(source, span, last)
        joint = joint_of(source, span)
        for cell in range(unsigned(source.starts[span]), unsigned(source.ends[span])):
            item = source.items[cell]
            supports[item] += joint * source.chances[cell]
            touched[seen] = item
            seen += unsigned(counts[item] == 0)
            counts[item] += 1
    return signed(seen)


@entry
def empty_hopeless(source: Table, first: int, last: int, helps: Floats, limit: float) -> None:
    """Empty the spans whose items, with all the help that they give, stay above a budget's limit."""
    for span in range(unsigned(first), unsigned(last)):
        best = 0.0
        for cell in range(unsigned(source.starts[span]), unsigned(source.ends[span])):
            best += helps[source.items[cell]]
        source.ends[span] = source.ends[span] if best <= limit else source.starts[span]


@entry
def to_rows(
    source: Table, first: int, last: int, renumbered: Ids, target: Table, at: int, cursors: Ints, skip: int, sort: bool
) -> None:
    """Copy the renumbered items' cells to `at`, and file each one's span at its item's cursor.

    The first `skip` cells of a row get no span. With `sort`, the new numbers need not keep the old order.
    """
    end = unsigned(at)
    for span in range(unsigned(first), unsigned(last)):
        _fetch_ahead(source, span, last)
        start = end
        for cell in range(unsigned(source.starts[span]), unsigned(source.ends[span])):
            number = renumbered[source.items[cell]]
            target.items[end] = max(number, 0)
            target.chances[end] = source.chances[cell]
            end += unsigned(number >= 0)
        if sort:
            sort_pairs(target.items[start:end], target.chances[start:end])
        joint = joint_of(source, span)
        for cell in range(start + unsigned(skip), end):
            item = target.items[cell]
            slot = unsigned(cursors[item])
            cursors[item] += 1
            target.starts[slot], target.ends[slot] = start, cell
            if len(target.joints):
                target.joints[slot] = joint * target.chances[cell]


@entry
def to_columns(source: Table, first: int, last: int, renumbered: Ids, block: Floats, stride: int, least: int) -> int:
    """Write the spans as rows of zeroed columns: a spare one, the renumbered items', and last the weights.

    Rows of fewer than `least` items are left out. Returns the number of rows.
    """
    weights = len(block) // stride * stride - stride
    rows = 0
    for span in range(unsigned(first), unsigned(last)):
        _fetch_ahead(source, span, last)
        hits, highest = 0, -1
        for cell in range(unsigned(source.starts[span]), unsigned(source.ends[span])):
            number = renumbered[source.items[cell]]
            block[unsigned((number + 1) * stride + rows)] = source.chances[cell]
            hits += number >= 0
            highest = max(highest, number)
        kept = hits >= least
        block[unsigned(0 if kept else (highest + 1) * stride + rows)] = 0.0  # a dropped row has one item at most
        block[unsigned(weights + rows)] = joint_of(source, span) * kept
        rows += kept
    return rows


@inlined
def joint_of(source: Table, span: int) -> float:
    return float(source.joints[span] if len(source.joints) else source.chances[source.ends[span]])


@inlined
def forget_tally(scratch: Scratch, seen: int) -> None:
    for item in scratch.touched[:seen]:
        scratch.supports[item] = 0.0
        scratch.counts[item] = 0
        scratch.renumbered[item] = -1


@inlined
def _fetch_ahead(source: Table, span: int, last: int) -> None:
    ahead = unsigned(min(signed(span) + _AHEAD, last - 1))
    start, end = signed(source.starts[ahead]), signed(source.ends[ahead])
    prefetch(source.items, start)
    prefetch(source.items, end)
    prefetch(source.chances, start)
    prefetch(source.chances, (start + end) >> 1)
    prefetch(source.chances, end)
