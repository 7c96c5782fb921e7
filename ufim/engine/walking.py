"""The one search: depth first over projected databases, on an explicit stack of frames."""

from ufim.engine import branching, budgets, columns, covers, rows, tails
from ufim.engine.columns import _padded
from ufim.engine.compiling import entry, inlined, take_ticket, unsigned
from ufim.engine.results import report
from ufim.engine.state import Job, Record, Walker
from ufim.model.arrays import Floats


@entry
def walk(job: Job, own: Walker) -> bool:
    """Search on from where the walker stands. Returns False when it must be given room and called again."""
    status, settings = own.status[0], job.settings[0]
    while status.depth >= 0 and status.found <= settings.limit and not job.stop[0]:
        frame = own.frames[status.depth]
        if not _has_room(job, own, frame):
            return False
        if frame.cursor == 0 and frame.child < 0 and frame.pairs < 0:
            _examine(job, own, frame)
        if frame.child < 0 and not _visit_next(job, own, frame):
            _close(job, own, frame)
            status.depth -= 1
            continue
        below = own.frames[status.depth + 1]
        if not branching.branch(job, own, frame, below):
            return False
        below.pairs, frame.child = -1, -1
        status.depth += 1
    return True


@inlined
def _has_room(job: Job, own: Walker, frame: Record) -> bool:
    """Whether the next step fits, its projection aside."""
    status, known = own.status[0], own.covers
    status.wanted_candidates = frame.first + 2 * frame.size
    status.wanted_log = status.logged + len(own.path) + frame.size
    status.wanted_covers = frame.covers_end + status.sets + 1
    return (status.wanted_candidates <= len(own.candidates) and status.wanted_log <= len(own.log)) and (
        not job.settings[0].maximal
        or (
            status.wanted_covers <= len(known.lists)
            and status.sets < len(known.sets)
            and status.members + len(own.path) <= len(known.members)
        )
    )


@inlined
def _examine(job: Job, own: Walker, frame: Record) -> None:
    """A new frame's arithmetic: decide its doubtful candidates, compute its pairs, and look ahead."""
    settings = job.settings[0]
    frame.pairs = frame.columns_end
    if settings.min_probability:
        _drop_improbable(job, own, frame)
        candidates = own.candidates[frame.first : frame.first + frame.size]
        if settings.maximal and frame.length and covers.is_covered(own.covers, frame, candidates):
            frame.size = frame.paired = 0
    if frame.dense and frame.paired:
        source, room = job.root if frame.in_root else own.table, own.table.columns
        frame.columns_end += _padded((frame.paired + 3) ** 2)
        columns.pair_supports(
            source.columns,
            own.candidates[frame.first : frame.first + frame.paired],
            room[frame.weights : frame.weights + frame.rows],
            room[frame.pairs : frame.columns_end],
            job.stop,
        )
        if settings.maximal and frame.paired == frame.size > 2:
            _look_ahead(job, own, frame, source.columns)


@inlined
def _drop_improbable(job: Job, own: Walker, frame: Record) -> None:
    """Columns that fail leave the list. A sparse frame's cells name them by place, so they stay, with no support."""
    settings, source = job.settings[0], job.root if frame.in_root else own.table
    kept = paired = 0
    for place in range(frame.size):
        candidate = own.candidates[frame.first + place]
        if candidate.support < settings.sure:
            if frame.dense:
                chances = own.scratch.chances[: frame.rows]
                columns.multiply(own.table.columns[frame.weights :], source.columns[candidate.at :], chances)
            else:
                chances = own.scratch.chances[: candidate.end - candidate.at]
                for span in range(len(chances)):
                    chances[span] = rows.joint_of(source, unsigned(candidate.at + span))
            if not tails.reaches(chances, settings.whole_count, settings.min_probability, own.scratch.masses):
                candidate.support = 0.0
        if candidate.support > 0 or not frame.dense:
            own.candidates[frame.first + kept] = candidate
            kept += 1
            paired += place < frame.paired
    frame.size, frame.paired = kept, paired
    budgets.sum_hopes(job, own, frame)


@inlined
def _look_ahead(job: Job, own: Walker, frame: Record, source: Floats) -> None:
    """If the prefix with all its candidates is frequent and valid, it is the only maximal itemset here."""
    settings, room = job.settings[0], own.table.columns
    if room[frame.pairs + (frame.size - 1) * (frame.size + 3) + frame.size - 2] < settings.least:
        return
    chances, so_far, support = own.scratch.chances[: frame.rows], room[frame.weights :], 0.0
    for place in range(frame.size):
        candidate = own.candidates[frame.first + frame.size - 1 - place]
        budgets.extend_path(job, own, frame.length + place, candidate.item)
        columns.multiply(so_far, source[candidate.at :], chances)
        so_far, support = chances, columns.total(chances)
        if support < settings.least:
            return
    if budgets.first_unmet(job, own, frame.length + frame.size) < 0 and (
        support >= settings.sure
        or tails.reaches(chances, settings.whole_count, settings.min_probability, own.scratch.masses)
    ):
        frame.length, frame.support = frame.length + frame.size, support
        frame.size, frame.covers_end = 0, frame.covers


@inlined
def _visit_next(job: Job, own: Walker, frame: Record) -> bool:
    """Report the frame's next children, up to one that is worth opening. Returns whether there is one."""
    settings, length = job.settings[0], frame.length + 1
    while True:
        turn = _claim(job, own, frame)
        if turn >= frame.size or (settings.maximal and _rest_is_covered(own, frame, turn)):
            frame.child = -1
            return False
        frame.child = _child_at(job, frame, turn)
        child = own.candidates[frame.first + frame.child]
        if branching.passes(job, own.status[0].bar, child.support, length):
            budgets.extend_path(job, own, frame.length, child.item)
            valid = budgets.first_unmet(job, own, length) < 0
            if valid and not settings.maximal and not frame.joined:
                report(own, length, child.support)
            if (valid and settings.maximal) or branching.extensible(job, own, frame):
                return True


@inlined
def _rest_is_covered(own: Walker, frame: Record, turn: int) -> bool:
    """Whether the latest maximal itemset, if it was found below this frame, holds all the children that are left."""
    latest, rest = own.status[0].sets - 1, own.candidates[frame.first : frame.first + frame.size - turn]
    return latest >= frame.first_new_set and covers.holds_all(own.covers, latest, rest)


@inlined
def _child_at(job: Job, frame: Record, turn: int) -> int:
    """Rare items go first, so that supersets precede their subsets. `top` starts at the other end, to raise its bar."""
    return turn if job.settings[0].top else frame.size - 1 - turn


@inlined
def _claim(job: Job, own: Walker, frame: Record) -> int:
    """The next turn among the frame's children. Threads share those of the top two levels.

    When the root's children are all taken, a thread joins one that another has not finished.
    """
    depth = own.status[0].depth
    if depth == 1:
        return take_ticket(job.tickets, own.path[0])
    if depth == 0:
        turn = take_ticket(job.tickets, len(job.tickets) - 1)
        frame.joined = turn >= frame.size
        if not frame.joined:
            return turn
        while frame.cursor < frame.size and not _can_be_joined(job, _child_at(job, frame, frame.cursor)):
            frame.cursor += 1
    frame.cursor += 1
    return frame.cursor - 1


@inlined
def _can_be_joined(job: Job, item: int) -> bool:
    """Threads must agree on a frame's candidates to share them, which their own bars would spoil."""
    return job.tickets[item] > 0 and not job.finished[item] and not job.settings[0].narrows


@inlined
def _close(job: Job, own: Walker, frame: Record) -> None:
    """A frame that no known set covers, with none found below it, is maximal."""
    status = own.status[0]
    if status.depth == 1:
        job.finished[own.path[0]] = True
    if job.settings[0].maximal and frame.length:
        alone = frame.covers == frame.covers_end and frame.first_new_set == status.sets
        if alone and budgets.first_unmet(job, own, frame.length) < 0:
            report(own, frame.length, frame.support)
            covers.remember(own.covers, status, own.path[: frame.length], own.scratch)
