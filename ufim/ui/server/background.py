"""Work on a thread of its own, so that a page can show progress, and stop, even while the work says nothing."""

from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from typing import TypeVar

from ufim.model.progress import REPORT_SECONDS, Progress

Result = TypeVar("Result")

_QUIET_SECONDS = 0.4


def run_in_background(work: Callable[[Progress], Result], show: Progress) -> Result:
    """The work's result. Once it has proved slow, `show` is given its latest report again and again, on this thread.

    If `show` raises, so does this, at once. The work ends at its next report.
    """
    latest, abandoned = (0.0, "Working"), False

    def report(share: float, doing: str) -> None:
        nonlocal latest
        if abandoned:
            raise CancelledError
        latest = (min(max(float(share), 0.0), 1.0), doing)

    thread = ThreadPoolExecutor(1, "ufim-page")
    outcome, patience = thread.submit(work, report), _QUIET_SECONDS
    thread.shutdown(wait=False)
    try:
        while wait([outcome], patience).not_done:
            show(*latest)
            patience = REPORT_SECONDS
        return outcome.result()
    finally:
        abandoned = not outcome.done()
        del outcome  # With a refusal's traceback it would form a cycle, which keeps the work in memory.
