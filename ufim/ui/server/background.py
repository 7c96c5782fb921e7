"""Run work on another thread, so that a page can show progress and cancel even while the work reports nothing."""

from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from typing import TypeVar

from ufim.model.progress import REPORT_SECONDS, Progress

Result = TypeVar("Result")

_SECONDS_BEFORE_PROGRESS = 0.4


def run_in_background(work: Callable[[Progress], Result], show: Progress) -> Result:
    """The work's result. If it takes long, `show` is called repeatedly with its latest report, on this thread.

    If `show` raises, so does this, at once. The work ends at its next report.
    """
    latest, abandoned = (0.0, "Working"), False

    def report(share: float, doing: str) -> None:
        nonlocal latest
        if abandoned:
            raise CancelledError
        latest = (min(max(float(share), 0.0), 1.0), doing)

    thread = ThreadPoolExecutor(1, "ufim-page")
    outcome, timeout = thread.submit(work, report), _SECONDS_BEFORE_PROGRESS
    thread.shutdown(wait=False)
    try:
        while wait([outcome], timeout).not_done:
            show(*latest)
            timeout = REPORT_SECONDS
        return outcome.result()
    finally:
        abandoned = not outcome.done()
        del outcome  # With a refusal's traceback it would form a cycle, which keeps the work in memory.
