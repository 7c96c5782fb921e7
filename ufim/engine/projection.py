"""Opening a node: find the candidates that extend a child, and project the database onto them.

`parent` is the current node and `node` the one being opened. `supports` has, for each of the parent's candidates, its
expected support together with the node's prefix. `source` is the table that holds the parent's projected database.
"""

from ufim.engine import bounds, budgets, dense, formulas, maximal_index, sparse
from ufim.engine.jit import inlined, signed, unsigned
from ufim.engine.records import Candidate, Node
from ufim.engine.results import passes
from ufim.engine.small_sorts import sort_by_ranking, sort_pairs
from ufim.engine.state import Job, Table, Worker
from ufim.model.arrays import Floats

_PACK_SIZE, _PACK_SHARE = 7, 0.68  # packing pays from so many columns, if at most this share of the rows stays
_MERGE_SIZE, _MERGE_ROWS = 5, 64  # merging pays from so many columns and rows
_CELL_BYTES = 32  # for each cell of a sparse node, with a share of the copies that its descendants need
_RANKED = (4, 256)  # the numbers of candidates for which sorting by ranking is quicker
_ROUNDING = 1 + 1e-10
_TIE_BREAK = 1e-14  # a share of a support, just above its rounding error


@inlined
def open_child(job: Job, worker: Worker, parent: Node, node: Node) -> bool:
    """Fill in the node of the parent's current child. Returns False, with nothing lost, if the table must grow."""
    scratch, settings = worker.scratch, job.settings[0]
    child = worker.candidates[parent.first + parent.child]
    source = job.root if parent.in_root else worker.table
    node.length, node.support, node.first = parent.length + 1, child.support, parent.first + parent.n_candidates
    node.cells_end, node.columns_end = parent.cells_end, parent.columns_end
    node.cursor, node.child, node.paired = 0, -1, 0

    seen, supports = 0, scratch.supports
    if not settings.maximal or extensible(job, worker, parent):  # only `maximal` opens a child that is a leaf
        if parent.is_dense:
            seen, supports = (
                parent.child,
                worker.table.columns[parent.pairs + parent.child * dense.pair_stride(parent.paired) :],
            )
        else:
            seen = sparse.add_supports(source, child.at, child.end, supports, scratch.counts, scratch.touched)
    node.n_candidates = _pick(job, worker, parent, node, supports, seen)
    picked = scratch.picked[: node.n_candidates]

    cells = 0
    for place in range(0 if parent.is_dense else node.n_candidates):
        cells += signed(scratch.counts[picked[place]])
    node.is_dense = parent.is_dense or dense.suits_columns(
        min(child.end - child.at, cells), node.n_candidates, cells, _CELL_BYTES
    )
    _list_candidates(job, worker, parent, node, supports)

    fits = True
    if settings.maximal:
        maximal_index.list_supersets(worker.maximal, worker.status[0], parent, node, child.number)
        if maximal_index.is_covered(
            worker.maximal, node, worker.candidates[node.first : node.first + node.n_candidates]
        ):
            node.n_candidates = 0
    node.paired = _count_paired(job, worker, parent, node)
    if node.paired or _any_undecided(job, worker, node):
        if parent.is_dense:
            fits = _project_columns(job, worker, parent, node, source)
        else:
            fits = _project_rows(job, worker, node, source, child, cells)
    if not parent.is_dense:
        sparse.clear_supports(scratch, seen)
    return fits


@inlined
def extensible(job: Job, worker: Worker, parent: Node) -> bool:
    """Whether the current child, which ends the path, may have a valid extension good enough to look for."""
    at, length = parent.first + parent.child, parent.length + 1
    return (
        0 < parent.child < parent.paired
        and (not parent.is_dense or _is_in_a_frequent_pair(job, worker, parent))
        and passes(job, worker.status[0].top_cutoff, worker.candidates[at].support, length + 1)
        and budgets.can_grow(job, worker, length, at)
        and formulas.prospect_of_child(worker, parent) != formulas.HOPELESS
    )


@inlined
def _is_in_a_frequent_pair(job: Job, worker: Worker, parent: Node) -> bool:
    """Whether the dense parent's current child is frequent together with some candidate before it."""
    first, threshold, frequent = (
        parent.pairs + parent.child * dense.pair_stride(parent.paired),
        job.settings[0].reject_below,
        False,
    )
    for pair in range(unsigned(first), unsigned(first + parent.child)):
        frequent |= worker.table.columns[pair] >= threshold
    return frequent


@inlined
def _pick(job: Job, worker: Worker, parent: Node, node: Node, supports: Floats, seen: int) -> int:
    """Put into `scratch.picked` those of the parent's candidates that may extend the node's prefix. Returns how many.

    It considers the first `seen` candidates of a dense parent, or of `scratch.touched` for a sparse one.
    """
    picked, size, cutoff = worker.scratch.picked, 0, worker.status[0].top_cutoff * job.settings[0].narrows
    for place in range(seen):
        other = place if parent.is_dense else signed(worker.scratch.touched[place])
        picked[size] = other
        size += passes(job, cutoff, supports[other], node.length + 1)
    kept = 0
    for place in range(size):
        other = worker.candidates[parent.first + picked[place]]
        if (
            job.settings[0].maximal
            and supports[picked[place]] == node.support
            and budgets.never_hurts(job, other.number)
        ):
            # It is certain wherever the prefix is, so every maximal itemset here holds it.
            budgets.extend_path(job, worker, node.length, other.number)
            node.length += 1
        elif other.support > 0:
            picked[kept] = picked[place]
            kept += 1
    kept = budgets.keep_affordable(job, worker, parent, node.length, kept)
    kept = formulas.keep_hopeful(job, worker, parent, node, kept)
    return bounds.keep_promising(job, worker, parent, node, supports, kept)


@inlined
def _list_candidates(job: Job, worker: Worker, parent: Node, node: Node, supports: Floats) -> None:
    """Write the picked items as the node's candidates.

    A sparse node keeps the parent's order, which its rows are sorted by. In a dense one they go by falling support,
    ties keep their order, and those that help an unmet budget come last.
    """
    picked, keys = worker.scratch.picked[: node.n_candidates], worker.scratch.keys
    unmet = budgets.first_unmet(job, worker, node.length)
    for place, other in enumerate(picked):
        helps = unmet >= 0 and job.costs[worker.candidates[parent.first + other].number, unmet] < 0
        support = supports[other] * (1 - other * _TIE_BREAK)
        keys[place] = 2 * node.support * helps - support if node.is_dense else other
    if _RANKED[0] <= node.n_candidates <= _RANKED[1]:
        sort_by_ranking(keys[: node.n_candidates], picked, worker.scratch.cursors)
    else:
        sort_pairs(keys, picked)
    for place, other in enumerate(picked):
        candidate, earlier = worker.candidates[node.first + place], worker.candidates[parent.first + other]
        candidate.number, candidate.at, candidate.support = earlier.number, earlier.at, supports[other]
    budgets.sum_cost_reductions(job, worker, node)


@inlined
def _count_paired(job: Job, worker: Worker, parent: Node, node: Node) -> int:
    """One more than the last candidate that may have an extension. The parent's pairs bound those here."""
    if node.n_candidates < 2 or not budgets.affords(job, worker, node.length, 2):
        return 0
    if not parent.is_dense:
        return node.n_candidates
    picked, earlier = worker.scratch.picked, worker.candidates[parent.first :]
    candidates, pairs = worker.candidates[node.first :], worker.table.columns[parent.pairs :]
    without_child, cutoff = (
        parent.support * _ROUNDING - node.support,
        worker.status[0].top_cutoff * job.settings[0].narrows,
    )
    for b in range(node.n_candidates - 1, 0, -1):
        for c in range(b):
            both = pairs[max(picked[b], picked[c]) * dense.pair_stride(parent.paired) + min(picked[b], picked[c])]
            b_alone = earlier[picked[b]].support - candidates[b].support
            c_alone = earlier[picked[c]].support - candidates[c].support
            # Inclusion and exclusion: the transactions without the child must hold their part of both.
            if passes(job, cutoff, both - max(b_alone + c_alone - without_child, 0.0), node.length + 2):
                return b + 1
    return 0


@inlined
def _any_undecided(job: Job, worker: Worker, node: Node) -> bool:
    """Whether some candidate needs its distribution, and so a projection, to be decided."""
    undecided = False
    for candidate in worker.candidates[node.first : node.first + node.n_candidates]:
        undecided |= candidate.support < job.settings[0].accept_from
    return undecided


@inlined
def _project_columns(job: Job, worker: Worker, parent: Node, node: Node, source: Table) -> bool:
    """Project a dense parent: multiply its weights by the child's column. Returns False if the table must grow.

    The node reads its parent's columns, unless a copy would have far fewer rows.
    """
    settings, room = job.settings[0], worker.table.columns
    size = node.n_candidates if settings.min_probability else node.paired
    candidates = worker.candidates[node.first : node.first + size]
    node.in_root, node.rows, node.weights = parent.in_root, parent.rows, node.columns_end
    node.columns_end += node.rows
    merging = settings.certain and _MERGE_SIZE <= size <= dense.MAX_MERGED_COLUMNS and node.rows > _MERGE_ROWS
    if not _has_columns(worker, node, 0):
        return False
    weights = room[node.weights : node.columns_end]
    column = source.columns[worker.candidates[parent.first + parent.child].at :]
    live = dense.padded(dense.multiply(room[parent.weights :], column, weights))
    is_affordable = size * live < dense.LARGE or node.columns_end + (size + 1) * live <= settings.spare_columns
    if not (is_affordable and (merging or (node.paired >= _PACK_SIZE and live <= _PACK_SHARE * node.rows))):
        return True
    if not _has_columns(worker, node, (size + 1) * live):
        return False
    at, scratch = node.columns_end, worker.scratch
    if merging:
        node.rows = dense.merge(source.columns, candidates, weights, scratch.chances, scratch.slots, room, at)
    else:
        node.rows = dense.pack(source.columns, candidates, weights, scratch.slots, room, at)
    _place_columns(worker, node, size, at, node.rows)
    return True


@inlined
def _project_rows(job: Job, worker: Worker, node: Node, source: Table, child: Candidate, cells: int) -> bool:
    """Project a sparse parent onto the `child`'s spans, where the picked items have so many `cells`.

    Returns False if the table must grow.
    """
    scratch, table = worker.scratch, worker.table
    picked = scratch.picked[: node.n_candidates]
    for place, other in enumerate(picked):
        scratch.renumbered[other] = place
    # A row with one item supports no pair. It is needed only for that item's distribution.
    min_items = 1 if job.settings[0].min_probability else 2
    if node.is_dense:
        at, stride = node.columns_end, dense.padded(min(child.end - child.at, cells // min_items) + 1)
        if not _has_columns(worker, node, (node.n_candidates + sparse.EXTRA_COLUMNS) * stride):
            return False
        block = table.columns[at : at + (node.n_candidates + sparse.EXTRA_COLUMNS) * stride]
        block[:] = 0.0
        node.rows = dense.padded(
            sparse.to_columns(source, child.at, child.end, scratch.renumbered, block, stride, min_items)
        )
        _place_columns(worker, node, node.n_candidates, at + stride, stride)
        return True
    worker.status[0].wanted_cells = node.cells_end + cells + 1
    if worker.status[0].wanted_cells > len(table.items):
        return False
    at = node.cells_end
    for place, other in enumerate(picked):
        worker.candidates[node.first + place].at = scratch.cursors[place] = node.cells_end
        node.cells_end += scratch.counts[other]
    sparse.to_rows(source, child.at, child.end, scratch.renumbered, table, at, scratch.cursors, min_items - 1, False)
    for place in range(node.n_candidates):
        worker.candidates[node.first + place].end = scratch.cursors[place]
    node.in_root = False
    return True


@inlined
def _has_columns(worker: Worker, node: Node, more: int) -> bool:
    """Whether so many more numbers fit, and after them the node's pair supports."""
    worker.status[0].wanted_columns = node.columns_end + more + dense.pair_matrix_size(node.n_candidates)
    return worker.status[0].wanted_columns <= len(worker.table.columns)


@inlined
def _place_columns(worker: Worker, node: Node, size: int, at: int, stride: int) -> None:
    """Point the node at its own `size` columns, which start at `at`, `stride` apart, with the weights after them."""
    for place in range(size):
        worker.candidates[node.first + place].at = at + place * stride
    node.in_root, node.weights, node.columns_end = False, at + size * stride, at + (size + 1) * stride
