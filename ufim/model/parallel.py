"""Threads for loading data. NumPy and Polars release the interpreter while they work."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

ROWS_AT_ONCE = 1 << 17
"""So many that a call's overhead is small, and so few that its arrays stay in the processor's cache."""

_MOST_THREADS = 8


def mapped(work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """`map` on several threads. Results and errors come in the jobs' order, and leaving early drops the rest.

    Only a few jobs run ahead of the caller, so neither jobs nor results pile up.
    """
    jobs = iter(jobs)
    first = list(islice(jobs, 2))
    if len(first) < 2:
        yield from map(work, first)
        return
    threads = min(_MOST_THREADS, (os.cpu_count() or 1) + 1)  # one is often waiting, for Polars or the interpreter
    pool = ThreadPoolExecutor(threads)
    running: deque[Future[Result]] = deque()
    try:
        for job in chain(first, jobs):
            running.append(pool.submit(work, job))
            if len(running) > threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        # After an error, the garbage collector may run this on any thread, where waiting could deadlock.
        pool.shutdown(wait=False, cancel_futures=True)


def by_parts(work: Callable[[slice], Result], n_rows: int) -> list[Result]:
    """`work` on successive parts of so many rows. No rows make one empty part."""
    return list(mapped(work, (slice(at, min(at + ROWS_AT_ONCE, n_rows)) for at in range(0, n_rows or 1, ROWS_AT_ONCE))))
