"""Notes, errors and progress, all on standard error."""

import re
import shutil
import sys
import time
from collections.abc import Iterable

from ufim.model.errors import reworded

_CLEAR_LINE = "\r\x1b[K"
_QUIET_SECONDS, _SECONDS_BETWEEN_LOG_LINES = 0.7, 10


def with_flags(message: str) -> str:
    """A message of the library, with flags where it names keywords.

    >>> with_flags('For 10 transactions, use min_count. "top" is no column for item=, nor for batch="".')
    'For 10 transactions, use --min-count. "top" is no column for --item, nor for --batch "".'
    """
    return reworded(message, lambda keyword, value: f"--{keyword.replace('_', '-')} {value or ''}".rstrip())


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in text)


def clear_progress() -> None:
    if sys.stderr.isatty():
        print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)


def say(message: str) -> None:
    clear_progress()
    print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr, flush=True)


class Reporter:
    """A `Progress` that keeps quiet about quick work, and a place for notes."""

    def __init__(self, quiet: bool) -> None:
        self.quiet = quiet
        self._doing = ""
        self._told: set[str] = set()
        self._logged: set[str] = set()
        self.restart()

    def restart(self) -> None:
        self._started = self._due = time.monotonic()

    def __call__(self, share: float, doing: str) -> None:
        now = time.monotonic()
        if self.quiet or now - self._started < _QUIET_SECONDS:
            return
        is_note = doing.endswith(".")
        line = printable(f"{doing} {share:.0%}" if share and not is_note else doing)
        if sys.stderr.isatty():
            print(_CLEAR_LINE + line[: shutil.get_terminal_size().columns - 1], end="", file=sys.stderr, flush=True)
        elif (work := doing.partition(" ")[0]) != self._doing:  # a log names only the work that lasts
            self._doing, self._due = work, now + _QUIET_SECONDS
        elif now > self._due and line not in self._logged:
            self._due = now + _SECONDS_BETWEEN_LOG_LINES
            self._logged |= {line} if is_note else set()
            say(line)

    def tell(self, notes: Iterable[str]) -> None:
        """Say each note, unless one that starts alike was said last time."""
        by_start = {re.split("[:.] ", note)[0]: note for note in notes}
        for start, note in by_start.items():
            if start not in self._told and not self.quiet:
                say(with_flags(note))
        self._told = set(by_start)
