"""One point of an experiment: its data, one run of one algorithm, and what is measured of that."""

import gc
import threading
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ufim.analysis.comparisons import Comparison, compare
from ufim.mining import mine
from ufim.model.database import Database
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress
from ufim.synthetic import generate, with_random_probabilities
from ufim.textbook import trace
from ufim.textbook.registry import ALGORITHMS, Family
from ufim.textbook.steps import NODES, Milestone, Projecting
from ufim.window import Window

SECONDS, ANSWER_SECONDS, MEMORY, ITEMSETS = "seconds", "seconds to answer", "peak megabytes", "itemsets"
GLOBAL_NODES, NODES_PER_CELL = "nodes in the global tree", "nodes for each cell"
MAXIMAL_SHARE, PRECISION, RECALL = "maximal share of the frequent", "precision", "recall"

# Each item's value is its rank out of 100, so that a bound of s lets s% of the items pass alone.
CONSTRAINTS = {
    "anti-monotone": "max(rank) <= {passing}",
    "monotone": "min(rank) <= {passing}",
    "convertible anti-monotone": "avg(rank) <= {passing}",
    "convertible monotone": "sum(rank) >= {failing}",
}

_BATCHES, _WINDOW = 10, 5
_LIMIT = 1_000_000
_tracemalloc_lock = threading.Lock()


@dataclass(frozen=True)
class Setup:
    """Everything that a trial depends on. An experiment varies one of these, and each of its series sets others."""

    size: float
    min_support: float
    algorithm: str = "uf-growth"
    items: int = 200
    mean_length: float = 10
    probabilities: str = "uniform"
    mean: float = 0.5
    variance: float = 0.04
    values: int = 5
    constraint: str | None = None
    selectivity: float = 0.5
    min_probability: float | None = None
    maximal: bool = False

    def keywords(self) -> dict[str, Any]:
        passing = 100 * self.selectivity
        where = self.constraint and CONSTRAINTS[self.constraint].format(passing=passing, failing=100 - passing)
        asked = {"min_support": min(self.min_support, 1), "min_probability": self.min_probability}
        return {**asked, "maximal": self.maximal, "where": where, "limit": _LIMIT}


def transactions_for(setup: Setup, progress: Progress) -> Database:
    """Synthetic certain transactions, for `data_for` to take from."""
    return generate(
        round(setup.size), probabilities="certain", mean_length=setup.mean_length, items=setup.items, progress=progress
    )


def data_for(setup: Setup, source: Database, redraw: bool) -> Database:
    """The setup's number of transactions, spread over the source, with ranks and, if asked, new probabilities."""
    size = max(1, min(round(setup.size), len(source)))
    db = source.take(np.arange(size) * len(source) // size)
    ranks = 100 * (np.random.default_rng(0).permutation(len(db.items)) + 0.5) / len(db.items)
    db = replace(db, attributes={"rank": ranks})
    if not redraw:
        return db
    return with_random_probabilities(
        db, setup.probabilities, mean=setup.mean, variance=setup.variance, values=setup.values
    )


@dataclass
class Trial:
    setup: Setup
    db: Database
    progress: Progress

    def measure(self, wanted: set[str]) -> dict[str, float]:
        """Time, the algorithm's own counts of work, and those of the costlier measures that are wanted."""
        # Otherwise one trial in a few is charged for a garbage collection of the whole process.
        gc.freeze()
        try:
            found, measures = self._timed
        finally:
            gc.unfreeze()
        costly: dict[str, Callable[[], float]] = {
            MEMORY: self._peak_megabytes,
            GLOBAL_NODES: lambda: self._global_nodes,
            NODES_PER_CELL: lambda: self._global_nodes / max(len(self.db.item_ids), 1),
            MAXIMAL_SHARE: lambda: len(found) / (len(self._mine("p-apriori", maximal=False)) or np.nan),
            PRECISION: lambda: self._against_exact.precision if len(found) else np.nan,
            RECALL: self._recall,
        }
        return {**measures, ITEMSETS: len(found), **{name: get() for name, get in costly.items() if name in wanted}}

    @cached_property
    def _timed(self) -> tuple[Itemsets, dict[str, float]]:
        # This thread's own processor time, which other programs and other visitors do not add to.
        started = time.thread_time()
        if ALGORITHMS[self.setup.algorithm].family is not Family.STREAM:
            found = self._mine(self.setup.algorithm)
            return found, {SECONDS: time.thread_time() - started, **found.work}
        window = self._filled_window()
        asked = time.thread_time()
        found = window.mine(progress=self.progress, **self.setup.keywords())
        ended = time.thread_time()
        return found, {SECONDS: ended - started, ANSWER_SECONDS: ended - asked, **window.work}

    def _recall(self) -> float:
        sides = self._against_exact
        return sides.recall if len(sides.shared) + len(sides.only_right) else np.nan

    def _mine(self, algorithm: str, **changes: Any) -> Itemsets:
        return mine(self.db, algorithm=algorithm, progress=self.progress, **self.setup.keywords() | changes)

    def _filled_window(self) -> Window:
        batches = self.db.batches(size=-(-len(self.db) // _BATCHES))
        safe = self.setup.min_support * len(batches[0])
        algorithm = self.setup.algorithm
        window = Window(_WINDOW, algorithm=algorithm, pre_min_count=safe if algorithm == "uf-streaming" else None)
        for batch in batches:
            window.add(batch, progress=self.progress)
        return window

    def _peak_megabytes(self) -> float:
        """Measured in a separate run, since tracing slows it. A process has one tracer, hence the lock."""
        while not _tracemalloc_lock.acquire(timeout=0.1):
            self.progress(0, "Waiting for another visitor's experiment")
        try:
            tracemalloc.start()
            self._mine(self.setup.algorithm)
            return tracemalloc.get_traced_memory()[1] / 1e6
        finally:
            tracemalloc.stop()
            _tracemalloc_lock.release()

    @cached_property
    def _global_nodes(self) -> int:
        nodes = 0
        for step in trace(self.db, **self.setup.keywords()):
            if isinstance(step, Projecting):
                break
            if isinstance(step, Milestone):
                self.progress(1, step.doing)
            nodes += step.work == NODES
        return nodes

    @cached_property
    def _against_exact(self) -> Comparison:
        return compare(self._timed[0], self._mine("pmfim"))
