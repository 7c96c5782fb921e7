"""What has happened to a feed since its state was last saved: the text that was read, and the last window written."""

import struct
import sys
from pathlib import Path

from ufim.cli.inout import write_all
from ufim.model.errors import UfimError

_HEADING = struct.Struct("<3q")  # where the text starts in the stream; the last window's number; its fingerprint

Written = tuple[int, int]


class Journal:
    """A file beside the state, which also keeps a second process away from it."""

    def __init__(self, state: Path) -> None:
        self._path = state.with_name(f"{state.name}.journal")
        self._path.touch()
        self._file = self._path.open("r+b", buffering=0)
        self._start, self._has_noted = 0, bool(self._path.stat().st_size)
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self._file.close()
                raise UfimError(f'Another "ufim stream" is running with "{state}". Stop it first.') from None

    @property
    def has_news(self) -> bool:
        return self._file.seek(0, 2) > _HEADING.size or self._has_noted

    def read(self, position: int, written: Written) -> tuple[bytes, Written]:
        """The text after this position of the stream, and the last window written, if later than this one."""
        content = self._file.read()
        if len(content) >= _HEADING.size:
            self._start, number, checksum = _HEADING.unpack_from(content)
            if self._start <= position <= self._start + len(content) - _HEADING.size:
                return content[_HEADING.size + position - self._start :], (number, checksum)
        self.restart(position, written)
        return b"", written

    def append(self, text: bytes) -> None:
        self._file.seek(0, 2)
        write_all(self._file, text)

    def note(self, written: Written) -> None:
        self._has_noted = True
        self._file.seek(0)
        write_all(self._file, _HEADING.pack(self._start, *written))

    def restart(self, position: int, written: Written) -> None:
        self._file.truncate(0)
        self._start = position
        self.note(written)
        self._has_noted = False

    def close(self, *, is_needed: bool) -> None:
        self._file.close()
        if not is_needed:
            self._path.unlink(missing_ok=True)
