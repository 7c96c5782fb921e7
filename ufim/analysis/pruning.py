"""What each way of handling a constraint visits, and what that costs."""

import time
from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum
from itertools import combinations
from typing import NamedTuple

from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.task import Task
from ufim.textbook import run
from ufim.textbook.drain import drain
from ufim.textbook.registry import ALGORITHMS, Family, able_algorithms, of_families
from ufim.textbook.steps import CHECKS, SUPPORTS, TREES, Counted, Steps, Verdict

# Mining everything and checking afterwards is what the thesis calls the naive approach.
STRATEGIES = {"uf-growth": "Naive"} | {name: each.title for name, each in of_families(Family.CONSTRAINED).items()}
_MIN_SECONDS_TIMED = 0.03


class VisitStatus(StrEnum):
    KEPT = "Valid and frequent"
    INFREQUENT = "Infrequent"
    INVALID = "Invalid"
    SPARED = "Spared by the constraint"
    """Never visited, though the naive way visits it."""
    UNVISITED = "Skipped by the naive way too"


class Visit(NamedTuple):
    status: VisitStatus
    support: float | None
    """None if it was never computed."""
    checked: bool | None
    """Whether the search checked it or inferred its verdict; None if it did neither."""


class StrategyRun(NamedTuple):
    strategy: str
    found: Itemsets
    seconds: float


def strategies(task: Task) -> list[str]:
    """The algorithms of the thesis that can answer this task. U-FPS is left out where it could push nothing."""
    able, is_succinct = able_algorithms(task), any(each.aggregate in ("min", "max") for each in task.constraints)
    return [name for name in STRATEGIES if name in able and (is_succinct or name != "u-fps")]


def run_strategies(task: Task, progress: Progress = silent) -> list[StrategyRun]:
    """Run each strategy. A short run is repeated, and its best time counts."""
    names, results = strategies(task), []
    for done, name in enumerate(names):

        def report(share: float, doing: str, done: int = done, name: str = name) -> None:
            progress((done + share) / len(names), f"{STRATEGIES[name]}: {doing.lower()}")

        times: list[float] = []
        while sum(times) < _MIN_SECONDS_TIMED:
            start = time.perf_counter()
            found = run(name, task, report)
            times.append(time.perf_counter() - start)
        results.append(StrategyRun(STRATEGIES[name], found, min(times)))
    return results


def visits(task: Task, algorithm: str, progress: Progress = silent) -> dict[tuple[str, ...], Visit]:
    """What a run decided about each itemset over the task's items, which should be few."""
    kept, counts, verdicts = _recorded_run(task, algorithm, progress)
    _, naive, _ = _recorded_run(task, "uf-growth", progress)

    def visit(names: Iterable[str]) -> Visit:
        key = frozenset(names)
        count, verdict = counts.get(key), verdicts.get(key)
        if key in kept:
            status = VisitStatus.KEPT
        elif count and not count.frequent:
            status = VisitStatus.INFREQUENT
        elif count or verdict:
            status = VisitStatus.INVALID
        else:
            status = VisitStatus.SPARED if key in naive else VisitStatus.UNVISITED
        checked = None if verdict is None else verdict.checked
        return Visit(status, None if count is None else count.support, checked)

    items = task.db.items
    return {names: visit(names) for size in range(1, len(items) + 1) for names in combinations(items, size)}


def savings(runs: Sequence[StrategyRun]) -> str:
    """What the last of these strategies saved against the first, which is the naive one."""
    naive, last = runs[0].found.work, runs[-1].found.work
    figures = ", ".join(f"{label} {naive[label]:,} → {last[label]:,}" for label in (CHECKS, SUPPORTS, TREES))
    return f"From the naive way to {runs[-1].strategy}: {figures}."


def _recorded_run(
    task: Task, algorithm: str, progress: Progress
) -> tuple[Collection[frozenset[str]], dict[frozenset[str], Counted], dict[frozenset[str], Verdict]]:
    counts, verdicts = {}, {}

    def recording(steps: Steps) -> Steps:
        for step in steps:
            if isinstance(step, Counted):
                counts[frozenset(step.itemset)] = step
            elif isinstance(step, Verdict):
                verdicts[frozenset(step.itemset)] = step
            yield step

    return drain(recording(ALGORITHMS[algorithm].steps(task)), task, progress).to_dict(), counts, verdicts
