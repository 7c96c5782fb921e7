"""The one search: depth first over projected databases, on an explicit stack of nodes.

In this and the other kernels, `job` and `worker` are the memory that state.py describes, `node` is one of the worker's
open nodes, and a `length` counts items from the start of the worker's path.
"""

from ufim.engine import budgets, dense, formulas, maximal_index, projection, sparse, tails
from ufim.engine.jit import entry, fetch_and_add, inlined, unsigned
from ufim.engine.records import Node
from ufim.engine.results import passes, report
from ufim.engine.state import Job, Worker
from ufim.model.arrays import Floats


@entry
def explore(job: Job, worker: Worker) -> bool:
    """Search on from where the worker stands. Returns False if an array must grow before the next call."""
    status, settings = worker.status[0], job.settings[0]
    while status.depth >= 0 and status.found <= settings.limit and status.ties <= settings.max_ties and not job.stop[0]:
        node = worker.nodes[status.depth]
        if not _has_room(job, worker, node):
            return False
        if node.cursor == 0 and node.child < 0 and node.pairs < 0:
            _examine(job, worker, node)
        if node.child < 0 and not _visit_next(job, worker, node):
            _close(job, worker, node)
            status.depth -= 1
            continue
        below = worker.nodes[status.depth + 1]
        if not projection.open_child(job, worker, node, below):
            return False
        below.pairs, node.child = -1, -1
        status.depth += 1
    return True


@inlined
def _has_room(job: Job, worker: Worker, node: Node) -> bool:
    """Whether the arrays have room for the next step. Opening a child checks the table itself."""
    status, index = worker.status[0], worker.maximal
    status.wanted_candidates = node.first + 2 * node.n_candidates
    status.wanted_log = status.logged + len(worker.path) + node.n_candidates
    status.wanted_supersets = node.supersets_end + status.sets + 1
    return (status.wanted_candidates <= len(worker.candidates) and status.wanted_log <= len(worker.log)) and (
        not job.settings[0].maximal
        or (
            status.wanted_supersets <= len(index.supersets)
            and status.sets < len(index.sets)
            and status.members + len(worker.path) <= len(index.members)
        )
    )


@inlined
def _examine(job: Job, worker: Worker, node: Node) -> None:
    """On the first visit to a node: decide its doubtful candidates, compute its pair supports, and look ahead."""
    settings = job.settings[0]
    node.pairs = node.columns_end
    if settings.min_probability:
        _drop_improbable(job, worker, node)
        candidates = worker.candidates[node.first : node.first + node.n_candidates]
        if settings.maximal and node.length and maximal_index.is_covered(worker.maximal, node, candidates):
            node.n_candidates = node.paired = 0
    if not node.all_meet:
        formulas.set_prospects(job, worker, node)
    if node.is_dense and node.paired:
        source, room = job.root if node.in_root else worker.table, worker.table.columns
        node.columns_end += dense.pair_matrix_size(node.paired)
        dense.pair_supports(
            source.columns,
            worker.candidates[node.first : node.first + node.paired],
            room[node.weights : node.weights + node.rows],
            room[node.pairs : node.columns_end],
            job.stop,
        )
        if settings.maximal and node.paired == node.n_candidates > 2:
            _look_ahead(job, worker, node, source.columns)


@inlined
def _drop_improbable(job: Job, worker: Worker, node: Node) -> None:
    """Decide the candidates whose expected support alone does not tell whether they are frequent.

    Those that fail leave a dense node. A sparse node's cells name them by place, so there they stay, with support zero.
    """
    settings, source = job.settings[0], job.root if node.in_root else worker.table
    kept = paired = 0
    for place in range(node.n_candidates):
        candidate = worker.candidates[node.first + place]
        if candidate.support < settings.accept_from:
            if node.is_dense:
                chances = worker.scratch.chances[: node.rows]
                dense.multiply(worker.table.columns[node.weights :], source.columns[candidate.at :], chances)
            else:
                chances = worker.scratch.chances[: candidate.end - candidate.at]
                for span in range(len(chances)):
                    chances[span] = sparse.joint_of(source, unsigned(candidate.at + span))
            if not tails.reaches(chances, settings.whole_count, settings.min_probability, worker.scratch.masses):
                candidate.support = 0.0
        if candidate.support > 0 or not node.is_dense:
            worker.candidates[node.first + kept] = candidate
            kept += 1
            paired += place < node.paired
    node.n_candidates, node.paired = kept, paired
    budgets.sum_cost_reductions(job, worker, node)


@inlined
def _look_ahead(job: Job, worker: Worker, node: Node, source: Floats) -> None:
    """If the prefix with all its candidates is frequent and valid, it is the only maximal itemset here: become it.

    `source` is the array that holds the node's columns.
    """
    settings, room = job.settings[0], worker.table.columns
    last = node.n_candidates - 1
    if room[node.pairs + last * dense.pair_stride(node.n_candidates) + last - 1] < settings.reject_below:
        return  # even the last two candidates are no frequent pair
    chances, so_far, support = worker.scratch.chances[: node.rows], room[node.weights :], 0.0
    for place in range(node.n_candidates):
        candidate = worker.candidates[node.first + last - place]
        budgets.extend_path(job, worker, node.length + place, candidate.number)
        dense.multiply(so_far, source[candidate.at :], chances)
        so_far, support = chances, dense.total(chances)
        if support < settings.reject_below:
            return
    if _is_valid(job, worker, node.length + node.n_candidates) and (
        support >= settings.accept_from
        or tails.reaches(chances, settings.whole_count, settings.min_probability, worker.scratch.masses)
    ):
        node.length, node.support = node.length + node.n_candidates, support
        node.n_candidates, node.supersets_end = 0, node.supersets


@inlined
def _visit_next(job: Job, worker: Worker, node: Node) -> bool:
    """Report the node's next children, up to one that is worth opening. Returns whether there is one."""
    settings, length = job.settings[0], node.length + 1
    while True:
        turn = _claim(job, worker, node)
        if turn >= node.n_candidates or (settings.maximal and _rest_is_covered(worker, node, turn)):
            node.child = -1
            return False
        node.child = _child_at(job, node, turn)
        child = worker.candidates[node.first + node.child]
        if passes(job, worker.status[0].top_cutoff, child.support, length):
            budgets.extend_path(job, worker, node.length, child.number)
            meets_formula = formulas.prospect_of_child(worker, node) == formulas.MET
            valid = meets_formula and budgets.first_unmet(job, worker, length) < 0
            if valid and not settings.maximal and not node.joined:
                report(worker, length, child.support)
            if (valid and settings.maximal) or projection.extensible(job, worker, node):
                return True


@inlined
def _is_valid(job: Job, worker: Worker, length: int) -> bool:
    return budgets.first_unmet(job, worker, length) < 0 and formulas.path_meets(job, worker, length)


@inlined
def _rest_is_covered(worker: Worker, node: Node, turn: int) -> bool:
    """Whether the latest maximal itemset was found below this node, and holds all its children from `turn` on."""
    latest, rest = worker.status[0].sets - 1, worker.candidates[node.first : node.first + node.n_candidates - turn]
    return latest >= node.first_new_set and maximal_index.holds_all(worker.maximal, latest, rest)


@inlined
def _child_at(job: Job, node: Node, turn: int) -> int:
    """The place among the candidates of the child that is visited `turn`-th.

    Rare items go first, so that supersets precede their subsets. `top` starts at the other end, to raise its cutoff.
    """
    return turn if job.settings[0].top else node.n_candidates - 1 - turn


@inlined
def _claim(job: Job, worker: Worker, node: Node) -> int:
    """The next turn among the node's children. Workers share the children of the top two levels.

    When the root's children are all claimed, a worker joins one that another has not finished.
    """
    depth = worker.status[0].depth
    if depth == 1:
        return fetch_and_add(job.claimed, worker.path[0])
    if depth == 0:
        turn = fetch_and_add(job.claimed, len(job.claimed) - 1)
        node.joined = turn >= node.n_candidates
        if not node.joined:
            return turn
        while node.cursor < node.n_candidates and not _can_be_joined(job, _child_at(job, node, node.cursor)):
            node.cursor += 1
    node.cursor += 1
    return node.cursor - 1


@inlined
def _can_be_joined(job: Job, item: int) -> bool:
    """Whether another worker is still in the root's child for this item.

    Workers must agree on a node's candidates to share them, and narrowing by their own cutoffs would spoil that.
    """
    return job.claimed[item] > 0 and not job.finished[item] and not job.settings[0].narrows


@inlined
def _close(job: Job, worker: Worker, node: Node) -> None:
    """Leave a node. Its prefix is maximal if it is valid and no itemset, earlier or from below it, holds it."""
    status = worker.status[0]
    if status.depth == 1:
        job.finished[worker.path[0]] = True
    if job.settings[0].maximal and node.length:
        has_no_superset = node.supersets == node.supersets_end and node.first_new_set == status.sets
        if has_no_superset and _is_valid(job, worker, node.length):
            report(worker, node.length, node.support)
            maximal_index.remember(worker.maximal, status, worker.path[: node.length], worker.scratch)
