"""Kernels on sparse projections. Each reads the spans of the table `source` from `first` up to `last`."""

from ufim.engine.jit import entry, inlined, prefetch, signed, unsigned
from ufim.engine.small_sorts import sort_pairs
from ufim.engine.state import Indices, Scratch, Table
from ufim.model.arrays import Floats, Ids, Ints

EXTRA_COLUMNS = 2  # that `to_columns` writes beside the items' own
_AHEAD = 16  # spans


@entry
def add_supports(source: Table, first: int, last: int, supports: Floats, counts: Indices, touched: Indices) -> int:
    """Add each item's expected support to `supports`, and its cells to `counts`.

    Lists in `touched` the items whose count was zero, and returns how many those are.
    """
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
def empty_invalid_spans(source: Table, first: int, last: int, reductions: Floats, limit: float) -> None:
    """Empty the spans that stay above a budget's `limit` even with all their items' negative costs, `reductions`."""
    for span in range(unsigned(first), unsigned(last)):
        best = 0.0
        for cell in range(unsigned(source.starts[span]), unsigned(source.ends[span])):
            best += reductions[source.items[cell]]
        source.ends[span] = source.ends[span] if best <= limit else source.starts[span]


@entry
def to_rows(
    source: Table, first: int, last: int, renumbered: Ids, target: Table, at: int, cursors: Ints, skip: int, sort: bool
) -> None:
    """Project the spans into a sparse node.

    Args:
        renumbered: Each item's new number, or −1 to leave it out.
        target: The table that gets the new rows and their spans.
        at: Where in it the new rows' cells start.
        cursors: For each new number, where its next span goes. They move on.
        skip: So many cells at the start of each row get no span.
        sort: Whether to sort each row, because the new numbers do not keep the old order.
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
def to_columns(
    source: Table, first: int, last: int, renumbered: Ids, block: Floats, stride: int, min_items: int
) -> int:
    """Project the spans into a dense node, a row for each. Returns the number of rows.

    Args:
        renumbered: Each item's new number, or −1 to leave it out.
        block: Zeroed columns: one that takes what is left out, which spares a branch; the items'; and the weights.
        stride: The length of a column.
        min_items: Rows of fewer items are left out. It is 2 at most.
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
        kept = hits >= min_items
        block[unsigned(0 if kept else (highest + 1) * stride + rows)] = 0.0  # a dropped row has one item at most
        block[unsigned(weights + rows)] = joint_of(source, span) * kept
        rows += kept
    return rows


@inlined
def joint_of(source: Table, span: int) -> float:
    """The chance of the prefix and a span's candidate together, in the span's row."""
    return float(source.joints[span] if len(source.joints) else source.chances[source.ends[span]])


@inlined
def clear_supports(scratch: Scratch, seen: int) -> None:
    """Reset the scratch of the first `seen` touched items."""
    for item in scratch.touched[:seen]:
        scratch.supports[item] = 0.0
        scratch.counts[item] = 0
        scratch.renumbered[item] = -1


@inlined
def _fetch_ahead(source: Table, span: int, last: int) -> None:
    """Start loading the cells of a later span. Spans lie far apart, where the processor cannot guess them."""
    ahead = unsigned(min(signed(span) + _AHEAD, last - 1))
    start, end = signed(source.starts[ahead]), signed(source.ends[ahead])
    prefetch(source.items, start)
    prefetch(source.items, end)
    prefetch(source.chances, start)
    prefetch(source.chances, (start + end) >> 1)
    prefetch(source.chances, end)
