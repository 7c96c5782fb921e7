"""Opening a frame: find the candidates that extend a child, and project the database onto them."""

from ufim.engine import budgets, columns, covers, rows
from ufim.engine.columns import _padded, _suits_columns
from ufim.engine.compiling import inlined, signed, unsigned
from ufim.engine.results import merit
from ufim.engine.short_sorts import sort_by_ranking, sort_pairs
from ufim.engine.state import Job, Record, Table, Walker
from ufim.model.arrays import Floats

# Copying columns pays when there are at least so many, and their rows shrink to this share or may merge.
_PACK_SIZE, _PACK_SHARE = 7, 0.68
_MERGE_SIZE, _MERGE_ROWS = 5, 64
_CELL_BYTES = 32  # of a sparse frame, with a share of those below it: it cannot do without copies
_RANKED = (4, 256)
_ROUNDING = 1 + 1e-10


@inlined
def branch(job: Job, own: Walker, parent: Record, frame: Record) -> bool:
    """Fill in the frame of the parent's current child. Returns False, with nothing lost, if the table must grow."""
    scratch, settings = own.scratch, job.settings[0]
    child = own.candidates[parent.first + parent.child]
    source = job.root if parent.in_root else own.table
    frame.length, frame.support, frame.first = parent.length + 1, child.support, parent.first + parent.size
    frame.cells_end, frame.columns_end = parent.cells_end, parent.columns_end
    frame.cursor, frame.child, frame.paired = 0, -1, 0

    seen, supports = 0, scratch.supports
    if not settings.maximal or extensible(job, own, parent):  # only `maximal` opens a child that is not
        if parent.dense:
            seen, supports = parent.child, own.table.columns[parent.pairs + parent.child * (parent.paired + 3) :]
        else:
            seen = rows.tally(source, child.at, child.end, supports, scratch.counts, scratch.touched)
    frame.size = _pick(job, own, parent, frame, supports, seen)
    picked = scratch.picked[: frame.size]

    cells = 0
    for place in range(0 if parent.dense else frame.size):
        cells += signed(scratch.counts[picked[place]])
    frame.dense = parent.dense or _suits_columns(min(child.end - child.at, cells), frame.size, cells, _CELL_BYTES)
    _list_candidates(job, own, parent, frame, supports)

    fits = True
    if settings.maximal:
        covers.focus(own.covers, own.status[0], parent, frame, child.item)
        if covers.is_covered(own.covers, frame, own.candidates[frame.first : frame.first + frame.size]):
            frame.size = 0
    frame.paired = _count_paired(job, own, parent, frame)
    if frame.paired or _any_undecided(job, own, frame):
        if parent.dense:
            fits = _project_columns(job, own, parent, frame, source)
        else:
            fits = _project_rows(job, own, frame, source, child, cells)
    if not parent.dense:
        rows.forget_tally(scratch, seen)
    return fits


@inlined
def extensible(job: Job, own: Walker, parent: Record) -> bool:
    """Whether the current child, which ends the path, may have a valid extension good enough to look for."""
    at, length = parent.first + parent.child, parent.length + 1
    return (
        0 < parent.child < parent.paired
        and (not parent.dense or _is_in_a_frequent_pair(job, own, parent))
        and passes(job, own.status[0].bar, own.candidates[at].support, length + 1)
        and budgets.can_grow(job, own, length, at)
    )


@inlined
def _is_in_a_frequent_pair(job: Job, own: Walker, parent: Record) -> bool:
    first, least, frequent = parent.pairs + parent.child * (parent.paired + 3), job.settings[0].least, False
    for pair in range(unsigned(first), unsigned(first + parent.child)):
        frequent |= own.table.columns[pair] >= least
    return frequent


@inlined
def passes(job: Job, bar: int, support: float, length: int) -> bool:
    return (support >= job.settings[0].least) & (bar == 0 or merit(support, length) >= bar)


@inlined
def _pick(job: Job, own: Walker, parent: Record, frame: Record, supports: Floats, seen: int) -> int:
    """Pick those of the parent's candidates that may extend the frame's prefix. Returns how many."""
    picked, size, bar = own.scratch.picked, 0, own.status[0].bar * job.settings[0].narrows
    for place in range(seen):
        other = place if parent.dense else signed(own.scratch.touched[place])
        picked[size] = other
        size += passes(job, bar, supports[other], frame.length + 1)
    kept = 0
    for place in range(size):
        other = own.candidates[parent.first + picked[place]]
        if (
            job.settings[0].maximal
            and supports[picked[place]] == frame.support
            and budgets.never_hurts(job, other.item)
        ):
            # It is certain wherever the prefix is, so every maximal itemset here holds it.
            budgets.extend_path(job, own, frame.length, other.item)
            frame.length += 1
        elif other.support > 0:
            picked[kept] = picked[place]
            kept += 1
    return budgets.keep_affordable(job, own, parent, frame.length, kept)


@inlined
def _list_candidates(job: Job, own: Walker, parent: Record, frame: Record, supports: Floats) -> None:
    """Rows keep their order. Columns go by falling support, and last come those that help an unmet budget."""
    picked, keys = own.scratch.picked[: frame.size], own.scratch.keys
    unmet = budgets.first_unmet(job, own, frame.length)
    for place, other in enumerate(picked):
        helps = unmet >= 0 and job.costs[own.candidates[parent.first + other].item, unmet] < 0
        keys[place] = 2 * frame.support * helps - supports[other] if frame.dense else other
    if _RANKED[0] <= frame.size <= _RANKED[1]:
        sort_by_ranking(keys[: frame.size], picked, own.scratch.cursors)
    else:
        sort_pairs(keys, picked)
    for place, other in enumerate(picked):
        candidate, earlier = own.candidates[frame.first + place], own.candidates[parent.first + other]
        candidate.item, candidate.at, candidate.support = earlier.item, earlier.at, supports[other]
    budgets.sum_hopes(job, own, frame)


@inlined
def _count_paired(job: Job, own: Walker, parent: Record, frame: Record) -> int:
    """One more than the last candidate that may have an extension. The parent's pairs bound those here."""
    if frame.size < 2 or not budgets.affords_two_more(job, own, frame.length):
        return 0
    if not parent.dense:
        return frame.size
    picked, earlier = own.scratch.picked, own.candidates[parent.first :]
    candidates, pairs = own.candidates[frame.first :], own.table.columns[parent.pairs :]
    without_child, bar = parent.support * _ROUNDING - frame.support, own.status[0].bar * job.settings[0].narrows
    for b in range(frame.size - 1, 0, -1):
        for c in range(b):
            both = pairs[max(picked[b], picked[c]) * (parent.paired + 3) + min(picked[b], picked[c])]
            b_alone = earlier[picked[b]].support - candidates[b].support
            c_alone = earlier[picked[c]].support - candidates[c].support
            # Inclusion and exclusion: the transactions without the child must hold their part of both.
            if passes(job, bar, both - max(b_alone + c_alone - without_child, 0.0), frame.length + 2):
                return b + 1
    return 0


@inlined
def _any_undecided(job: Job, own: Walker, frame: Record) -> bool:
    undecided = False
    for candidate in own.candidates[frame.first : frame.first + frame.size]:
        undecided |= candidate.support < job.settings[0].sure
    return undecided


@inlined
def _project_columns(job: Job, own: Walker, parent: Record, frame: Record, source: Table) -> bool:
    """Weigh the parent's rows by the child's column. Copy the columns only where that leaves far fewer rows."""
    settings, room = job.settings[0], own.table.columns
    size = frame.size if settings.min_probability else frame.paired
    candidates = own.candidates[frame.first : frame.first + size]
    frame.in_root, frame.rows, frame.weights = parent.in_root, parent.rows, frame.columns_end
    frame.columns_end += frame.rows
    merging = settings.certain and _MERGE_SIZE <= size <= columns.MAX_MERGED_COLUMNS and frame.rows > _MERGE_ROWS
    if not _has_columns(own, frame, 0):
        return False
    weights = room[frame.weights : frame.columns_end]
    column = source.columns[own.candidates[parent.first + parent.child].at :]
    live = _padded(columns.multiply(room[parent.weights :], column, weights))
    is_affordable = size * live < columns.LARGE or frame.columns_end + (size + 1) * live <= settings.spare_columns
    if not (is_affordable and (merging or (frame.paired >= _PACK_SIZE and live <= _PACK_SHARE * frame.rows))):
        return True
    if not _has_columns(own, frame, (size + 1) * live):
        return False
    at, scratch = frame.columns_end, own.scratch
    if merging:
        frame.rows = columns.merge(source.columns, candidates, weights, scratch.chances, scratch.slots, room, at)
    else:
        frame.rows = columns.pack(source.columns, candidates, weights, scratch.slots, room, at)
    _place_columns(own, frame, size, at, frame.rows)
    return True


@inlined
def _project_rows(job: Job, own: Walker, frame: Record, source: Table, child: Record, cells: int) -> bool:
    scratch, table = own.scratch, own.table
    picked = scratch.picked[: frame.size]
    for place, other in enumerate(picked):
        scratch.renumbered[other] = place
    least = 1 if job.settings[0].min_probability else 2  # a lone item supports no pair, but is in a distribution
    if frame.dense:
        at, stride = frame.columns_end, _padded(min(child.end - child.at, cells // least) + 1)
        if not _has_columns(own, frame, (frame.size + 2) * stride):
            return False
        block = table.columns[at : at + (frame.size + 2) * stride]
        block[:] = 0.0
        frame.rows = _padded(rows.to_columns(source, child.at, child.end, scratch.renumbered, block, stride, least))
        _place_columns(own, frame, frame.size, at + stride, stride)
        return True
    own.status[0].wanted_cells = frame.cells_end + cells + 1
    if own.status[0].wanted_cells > len(table.items):
        return False
    at = frame.cells_end
    for place, other in enumerate(picked):
        own.candidates[frame.first + place].at = scratch.cursors[place] = frame.cells_end
        frame.cells_end += scratch.counts[other]
    rows.to_rows(source, child.at, child.end, scratch.renumbered, table, at, scratch.cursors, least - 1, cells < 0)
    for place in range(frame.size):
        own.candidates[frame.first + place].end = scratch.cursors[place]
    frame.in_root = False
    return True


@inlined
def _has_columns(own: Walker, frame: Record, more: int) -> bool:
    """Whether so many more numbers fit, and after them the frame's pair supports."""
    own.status[0].wanted_columns = frame.columns_end + more + (frame.size + 4) ** 2
    return own.status[0].wanted_columns <= len(own.table.columns)


@inlined
def _place_columns(own: Walker, frame: Record, size: int, at: int, stride: int) -> None:
    for place in range(size):
        own.candidates[frame.first + place].at = at + place * stride
    frame.in_root, frame.weights, frame.columns_end = False, at + size * stride, at + (size + 1) * stride
