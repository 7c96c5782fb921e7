"""Validity in the search, for the conditions that are no budgets: an `or`, a range, distinct values, exclusive items.

They make one formula, whose terms are tried in order. Each term names the one to try next if it is met, and the one if
it is not, which is how `and` and `or` short-circuit. To ask whether further items could mend an itemset, each term is
judged with just those of them that help it.
"""

from ufim.engine.jit import entry, inlined
from ufim.engine.records import Node, Term
from ufim.engine.state import Formula, FormulaScratch, Job, Worker
from ufim.model.arrays import Floats, Ints
from ufim.model.conditions import Measure

NO_HELP, EARLIER_HELP, ALL_HELP = range(3)
"""Which of the other listed items may join an itemset, to help it meet a term."""
HOPELESS, HOPEFUL, MET = range(3)
"""A candidate's `prospect`."""

_SUM, _RANGE, _REPEATS = int(Measure.SUM), int(Measure.RANGE), int(Measure.REPEATS)
_INFINITY = float("inf")


@inlined
def path_meets(job: Job, worker: Worker, length: int) -> bool:
    """Whether the path's first `length` items meet the formula."""
    if not len(job.formula.terms):
        return True
    worker.formula.items[0] = worker.path[length - 1]
    return judge(job.formula, worker.formula, worker.path[: length - 1], 1, NO_HELP) == 1


@inlined
def keep_hopeful(job: Job, worker: Worker, parent: Node, node: Node, size: int) -> int:
    """Of the parent's `size` candidates in `scratch.picked`, keep those that could be in an itemset below `node` that
    meets the formula. Returns how many.
    """
    node.all_meet = True
    if not len(job.formula.terms) or not size:
        return size
    picked, scratch, prefix = worker.scratch.picked, worker.formula, worker.path[: node.length]
    for place in range(size):
        scratch.items[place] = worker.candidates[parent.first + picked[place]].number
    if judge(job.formula, scratch, prefix, size, NO_HELP) == size:
        return size
    node.all_meet = not job.formula.can_be_mended
    if job.formula.can_be_mended:
        judge(job.formula, scratch, prefix, size, ALL_HELP)
    kept = 0
    for place in range(size):
        picked[kept] = picked[place]
        kept += scratch.next_terms[place] == len(job.formula.terms)
    return kept


@inlined
def set_prospects(job: Job, worker: Worker, node: Node) -> None:
    """Say of each candidate whether the prefix meets the formula with it, or might with some of those before it too."""
    scratch, prefix, size = worker.formula, worker.path[: node.length], node.n_candidates
    for place in range(size):
        scratch.items[place] = worker.candidates[node.first + place].number
        worker.candidates[node.first + place].prospect = HOPELESS
    for others in (EARLIER_HELP, NO_HELP):
        if not judge(job.formula, scratch, prefix, size, others):
            break
        for place in range(size):
            worker.candidates[node.first + place].prospect += scratch.next_terms[place] == len(job.formula.terms)


@inlined
def prospect_of_child(worker: Worker, node: Node) -> int:
    return MET if node.all_meet else int(worker.candidates[node.first + node.child].prospect)


@entry
def judge(formula: Formula, scratch: FormulaScratch, prefix: Ints, size: int, others: int) -> int:
    """Try the formula on the `prefix` with each of the first `size` of `scratch.items`. Returns how many meet it.

    `others` says which of those items may help. One that meets it ends with the number of terms as its next term.
    """
    items, next_terms, end = scratch.items[:size], scratch.next_terms[:size], len(formula.terms)
    for place in range(size):
        next_terms[place] = 0
    at = met = 0
    while at < end:
        term, values = formula.terms[at], formula.values[at]
        if term.measure == _SUM:
            _try_sum(term, values, prefix, items, others, next_terms)
        elif term.measure == _RANGE:
            _try_range(term, values, prefix, items, others if term.sign < 0 else NO_HELP, next_terms)
        else:
            _try_distinct(term, values, prefix, items, others if term.sign < 0 else NO_HELP, next_terms, scratch.seen)
        at = end
        for place in range(size):
            at = min(at, next_terms[place])
    for place in range(size):
        met += next_terms[place] == end
    return met


@inlined
def _try_sum(term: Term, costs: Floats, prefix: Ints, items: Ints, others: int, next_terms: Ints) -> None:
    best = 0.0
    for item in prefix:
        best += costs[item]
    for place in range(len(items) if others == ALL_HELP else 0):
        best += min(costs[items[place]], 0.0)
    for place in range(len(items)):
        cost = costs[items[place]]
        _move_on(term, best + (max(cost, 0.0) if others == ALL_HELP else cost), next_terms, place)
        if others == EARLIER_HELP:
            best += min(cost, 0.0)


@inlined
def _try_range(term: Term, values: Floats, prefix: Ints, items: Ints, others: int, next_terms: Ints) -> None:
    lowest, highest = _INFINITY, -_INFINITY
    for item in prefix:
        lowest, highest = min(lowest, values[item]), max(highest, values[item])
    for place in range(len(items) if others == ALL_HELP else 0):
        lowest, highest = min(lowest, values[items[place]]), max(highest, values[items[place]])
    for place in range(len(items)):
        low, high = min(lowest, values[items[place]]), max(highest, values[items[place]])
        _move_on(term, term.sign * (high - low) + term.lean * (abs(high) + abs(low)), next_terms, place)
        if others == EARLIER_HELP:
            lowest, highest = low, high


@inlined
def _try_distinct(
    term: Term, codes: Floats, prefix: Ints, items: Ints, others: int, next_terms: Ints, seen: Ints
) -> None:
    """`seen` has, for each code, the mark of the latest call that met it. Its last element counts the calls."""
    seen[len(seen) - 1] += 1
    mark, distinct = seen[len(seen) - 1], 0
    for item in prefix:
        distinct += seen[int(codes[item])] != mark
        seen[int(codes[item])] = mark
    for place in range(len(items) if others == ALL_HELP else 0):
        distinct += seen[int(codes[items[place]])] != mark
        seen[int(codes[items[place]])] = mark
    for place in range(len(items)):
        code = int(codes[items[place]])
        with_it = distinct + (seen[code] != mark)
        measured = len(prefix) + 1 - with_it if term.measure == _REPEATS else with_it
        _move_on(term, float(term.sign * measured), next_terms, place)
        if others == EARLIER_HELP:
            distinct, seen[code] = with_it, mark


@inlined
def _move_on(term: Term, measured: float, next_terms: Ints, place: int) -> None:
    following = term.if_met if measured <= term.limit else term.if_unmet
    next_terms[place] = following if next_terms[place] == term.place else next_terms[place]
