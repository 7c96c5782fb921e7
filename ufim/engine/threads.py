"""Running kernels on every core, while the caller's thread reports progress and stays free to cancel."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, Self, TypeVar

import numba
import numpy as np

from ufim.engine.compiling import is_compiling
from ufim.model.progress import REPORT_SECONDS, Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_COMPILING = "Compiling the engine for this computer. This takes some seconds, and happens only once."


class Crew:
    """Threads for one piece of work. Leaving it, also by an exception, tells their kernels to stop."""

    def __init__(self, progress: Progress) -> None:
        self.size: int = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
        self.stop = np.zeros(1, np.int64)
        self._progress = progress
        self._pool = ThreadPoolExecutor(self.size, "ufim-engine")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: Any) -> None:
        self.stop[0] = True
        self._pool.shutdown(wait=False, cancel_futures=True)

    def map(
        self,
        work: Callable[[Item], Result],
        items: Iterable[Item],
        doing: str | Callable[[], tuple[float, str]],
    ) -> list[Result]:
        """`doing` is a description, or a function that gives the share done and a description."""
        futures = [self._pool.submit(work, item) for item in items]
        while pending := wait(futures, REPORT_SECONDS, "FIRST_EXCEPTION").not_done:
            for future in futures:
                if future.done():
                    future.result()
            share, text = (1 - len(pending) / len(futures), doing) if isinstance(doing, str) else doing()
            self._progress(share, _COMPILING if is_compiling() else text)
        return [future.result() for future in futures]

    def run(self, work: Callable[[], Result], doing: str) -> Result:
        return self.map(lambda _: work(), [None], doing)[0]
