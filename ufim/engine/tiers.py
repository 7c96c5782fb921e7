"""Whether a piece of work runs its kernels as plain Python or compiled.

Machine code takes a fraction of a second to load, and many seconds to compile. So small work starts as plain Python.
Once a process has spent on that about as long as getting machine code takes, the work starts again, compiled.
"""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, TypeVar

from ufim.engine.workers import WorkerPool
from ufim.model.progress import Progress

Result = TypeVar("Result")

MAX_INTERPRETED_CELLS = 20_000
_SECONDS_BEFORE_LOADING = 0.3
_SECONDS_BEFORE_COMPILING = 3.0

_interpreted_seconds: defaultdict[Callable[..., Any], float] = defaultdict(float)
"""For each main kernel, the processor time spent on it as plain Python. Infinite once it has run compiled."""
_forced: ContextVar[bool | None] = ContextVar("forced", default=None)
_warm_ups: list[None] = []
"""One element for each warm-up that is under way."""


class _TooSlow(Exception):
    """Ends work that should have been compiled."""


def run(
    work: Callable[[WorkerPool], Result], main_kernel: Callable[..., Any], cells: int, progress: Progress
) -> Result:
    """The result of `work`, which must be safe to start twice.

    `main_kernel` is the entry kernel that it spends most time in, and `cells` the size of its input.
    """
    is_interpreted = _forced.get()
    if is_interpreted is None and cells <= MAX_INTERPRETED_CELLS:
        with suppress(_TooSlow):
            return _interpreted(work, main_kernel, progress)
    with WorkerPool(progress, bool(is_interpreted)) as pool:
        result = work(pool)
    if not is_interpreted:
        _interpreted_seconds[main_kernel] = math.inf
    return result


@contextmanager
def forced(*, interpreted: bool | None) -> Iterator[None]:
    """Run all work that this thread starts in one way, whatever its size. `None` restores the choice."""
    token = _forced.set(interpreted)
    try:
        yield
    finally:
        _forced.reset(token)


@contextmanager
def warming_up() -> Iterator[None]:
    """While machine code is on its way, small questions do not use up the allowance, so none waits for the compiler."""
    _warm_ups.append(None)
    try:
        yield
    finally:
        _warm_ups.pop()


def _interpreted(work: Callable[[WorkerPool], Result], main_kernel: Callable[..., Any], progress: Progress) -> Result:
    start = time.process_time()

    def check_allowance() -> None:
        seconds = _interpreted_seconds[main_kernel] + time.process_time() - start
        if seconds > _SECONDS_BEFORE_LOADING:
            from ufim.engine.native import is_cached

            if seconds > _SECONDS_BEFORE_COMPILING or is_cached(main_kernel):
                raise _TooSlow

    def report(share: float, doing: str) -> None:
        check_allowance()
        progress(share, doing)

    check_allowance()
    try:
        with WorkerPool(report, is_interpreted=True) as pool:
            return work(pool)
    finally:
        if not _warm_ups:
            _interpreted_seconds[main_kernel] += time.process_time() - start
