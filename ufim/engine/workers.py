"""Running kernels on other threads, while the caller's thread reports progress and stays free to cancel."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from typing import Any, Self, TypeVar

import numpy as np

from ufim.engine.jit import INTERPRETED
from ufim.model.progress import REPORT_SECONDS, Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_COMPILING = "Compiling the engine for this computer. This takes some seconds, and happens only once."


class WorkerPool:
    """Threads for one piece of work. Leaving the pool, also by an exception, tells their kernels to stop."""

    def __init__(self, progress: Progress, is_interpreted: bool) -> None:
        self.size = 1  # plain Python gains nothing from more
        self.stop = np.zeros(1, np.int64)
        """A flag that long kernels watch."""
        self._is_compiling: Callable[[], bool] = lambda: False
        if not is_interpreted:
            from ufim.engine import native

            self.size, self._is_compiling = native.thread_count(), native.is_compiling
        self.report, self._is_interpreted = progress, is_interpreted
        self._threads = ThreadPoolExecutor(self.size, "ufim-engine")

    def __enter__(self) -> Self:
        self._token = INTERPRETED.set(self._is_interpreted)
        return self

    def __exit__(self, *exception: Any) -> None:
        INTERPRETED.reset(self._token)
        self.stop[0] = True
        self._threads.shutdown(wait=False, cancel_futures=True)

    def map(
        self,
        work: Callable[[Item], Result],
        items: Iterable[Item],
        doing: str | Callable[[], tuple[float, str]],
    ) -> list[Result]:
        """`doing` is a description, or a function that gives the share done and a description."""
        futures = [self._threads.submit(copy_context().run, work, item) for item in items]
        while pending := wait(futures, REPORT_SECONDS, "FIRST_EXCEPTION").not_done:
            for future in futures:
                if future.done():
                    future.result()
            share, text = (1 - len(pending) / len(futures), doing) if isinstance(doing, str) else doing()
            self.report(share, _COMPILING if self._is_compiling() else text)
        return [future.result() for future in futures]

    def run(self, work: Callable[[], Result], doing: str) -> Result:
        return self.map(lambda _: work(), [None], doing)[0]
