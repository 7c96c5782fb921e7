"""A file of text that is still being written."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ufim.formats.errors import LineError, NoTransactions
from ufim.formats.sources import GZIP
from ufim.formats.stream import BatchReader, is_text
from ufim.formats.stream_items import ItemDetails
from ufim.formats.stream_text import CHUNK_BYTES, recoder
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.progress import Progress, silent

_BYTES_COMPARED = 1024
_IDS_REMEMBERED = 20_000  # few, as each visitor has a reader


class Source(NamedTuple):
    path: Path
    options: Mapping[str, Any]
    """Those of `ufim.read`."""
    attributes: Sequence[str] | None = None


class GrowingFile:
    """Gives the batches that new lines complete, and skips bad lines. Takes the keywords of `Database.batches`."""

    def __init__(self, source: Source, **batching: Any) -> None:
        self._path, self._position, self._last_bytes = source.path, 0, b""
        self._reader = BatchReader(
            **batching, on_error=self._skip, ids_remembered=_IDS_REMEMBERED, **{**source.options, "encoding": None}
        )
        self._items = ItemDetails(source.attributes, source.options, None, whole=False)
        self._recode = recoder(source.options.get("encoding"))
        self.skipped, self.last_error = 0, ""

    @property
    def lines(self) -> int:
        return self._reader.lines

    def is_replaced(self) -> bool:
        """Whether it no longer holds what was last read, as after a log was rotated."""
        try:
            with self._path.open("rb") as file:
                file.seek(self._position - len(self._last_bytes))
                return file.read(len(self._last_bytes)) != self._last_bytes
        except FileNotFoundError:  # between a log and the next
            return False

    def new_batches(self, progress: Progress = silent) -> Iterator[Database]:
        for chunk in self._new_chunks(progress):
            yield from map(self._items.added_to, self._reader.add(chunk))
            if self._reader.is_document:
                raise self._not_lines()

    def whole_lines(self) -> Database | None:
        """All the transactions that it holds now, in place of batches. None until there is one."""
        text = b"".join(self._new_chunks(silent))
        text = text[: text.rfind(b"\n") + 1]
        with suppress(NoTransactions):
            if text.strip():
                return self._items.added_to(self._reader.read_skipping(text))
        return None

    def _new_chunks(self, progress: Progress) -> Iterator[bytes]:
        if not self._path.exists():
            return
        with self._path.open("rb") as file:
            if not is_text(file) or file.peek(2).startswith(GZIP):
                raise self._not_lines()
            end = os.fstat(file.fileno()).st_size  # a fast writer must not keep this from ending
            file.seek(self._position)
            while self._position < end and (chunk := file.read(CHUNK_BYTES)):
                progress(self._position / end, "Reading the file")
                self._position += len(chunk)
                self._last_bytes = (self._last_bytes + chunk[-_BYTES_COMPARED:])[-_BYTES_COMPARED:]
                yield self._recode(chunk)

    def _skip(self, error: LineError) -> None:
        self.skipped, self.last_error = self.skipped + 1, str(error)

    def _not_lines(self) -> UfimError:
        return UfimError(f'"{self._path.name}" cannot be followed: that takes plain text that grows line by line.')
