"""How long work reports its progress, and how it is cancelled."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Called on the caller's thread, several times a second, with the share done and what is being done.

An exception raised in it stops the work and reaches the caller: that is how a run is cancelled.
"""

REPORT_SECONDS = 0.1


def silent(share: float, doing: str) -> None:
    """Report to nobody."""
