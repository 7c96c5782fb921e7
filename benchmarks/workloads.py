"""The data that the benchmarks share, and their stopwatch."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

import ufim

# name: lowest probability, min_support
_FIMI = {
    "T10I4D100K": (0.5, 1e-4),
    "retail": (0.01, 5e-5),
    "BMS-WebView-1": (0.5, 3e-4),
    "mushroom": (0.5, 0.02),
    "chess": (0.5, 0.12),
    "connect": (0.5, 0.25),
}


class Workload(NamedTuple):
    name: str
    db: ufim.Database
    min_support: float


def workloads(folder: Path | None) -> Iterator[Workload]:
    """The well-known FIMI files of a folder, or else two synthetic sets, with uniform probabilities."""
    if folder is None:
        yield Workload("synthetic sparse", uncertain(ufim.generate(100_000), 0.5), 2e-4)
        yield Workload("synthetic dense", uncertain(ufim.generate(10_000, mean_length=25, items=60), 0.5), 0.01)
        return
    for name, (lowest, min_support) in _FIMI.items():
        for path in sorted(folder.glob(f"{name}.*"))[:1]:
            yield Workload(name, uncertain(ufim.read(path), lowest), min_support)


def uncertain(db: ufim.Database, lowest: float) -> ufim.Database:
    return db.with_probabilities(np.random.default_rng(1).uniform(lowest, 1, len(db.item_ids)).round(2))


def long_table(db: ufim.Database) -> pl.DataFrame:
    """The cells, with each transaction's items in no order."""
    rows = np.repeat(np.arange(len(db)), db.lengths)
    frame = pl.DataFrame({"transaction": rows, "item": db.item_ids, "probability": db.probabilities})
    return frame[np.argsort(rows + np.random.default_rng(0).random(len(rows)))]


def timed(work: Callable[..., Any], *args: Any, rounds: int = 3, **keywords: Any) -> tuple[float, Any]:
    """The best seconds on the clock, and the result."""
    best = np.inf
    for _ in range(rounds):
        start = time.perf_counter()
        result = work(*args, **keywords)
        best = min(best, time.perf_counter() - start)
    return best, result
