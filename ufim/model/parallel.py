"""Threads for loading data. NumPy and Polars release the interpreter while they work."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

_MOST_THREADS = 8


def mapped(work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    """`map` on several threads. Results and errors come in the jobs' order, and leaving early drops the rest."""
    if len(jobs) < 2:
        yield from map(work, jobs)
        return
    pool = ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1))
    try:
        yield from pool.map(work, jobs)
    finally:
        pool.shutdown(cancel_futures=True)
