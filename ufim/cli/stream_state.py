"""`ufim stream --state`: a feed that goes on where it was.

The state is a checkpoint: the batches in memory, the reader's open batch, and how long the output was. A restart cuts
the output back to that length and does the rest again, from the file, or from the journal of what a pipe gave since.
The last batch of a run may still grow, so the checkpoint lies before it.
"""

import io
import json
import time
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import polars as pl

from ufim.cli.feed import Feed, Mark
from ufim.cli.journal import Journal, Written
from ufim.formats import archive, writing
from ufim.formats.archive import Archive
from ufim.formats.batches import fingerprint
from ufim.formats.errors import LineError
from ufim.formats.stream import BatchReader, is_text
from ufim.formats.stream_text import chunks
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.window.saving import KIND, restored_batches, stored_window

_WORK_PER_SAVE = 10  # a checkpoint waits until this many times its own duration has passed
_READER = "reader "
_NOT_LINES = "--state continues a pipe of lines, and this is one whole document. Give the file itself."


@dataclass
class _Place:
    """How far the feed has come."""

    batches: int = 0
    checksum: int = 0
    """Of all those batches."""
    file: str | None = None
    """Where they came from, unless from a pipe."""
    position: int = 0
    """How many bytes the reader has had from pipes."""
    written: Written = (0, 0)
    """The number and the fingerprint of the last batch whose window was written."""


@dataclass
class _Checkpoint:
    place: _Place
    mark: Mark | None
    batches: list[Database]
    left: dict[tuple[str, ...], int]
    reader: Archive | None
    unfinished: list[Database] = field(default_factory=list)
    """The batches after it that ended a run. They are part of the window for `Window.load` alone."""


class SavedFeed:
    def __init__(self, path: Path, options: Mapping[str, Any], feed: Feed, reader: BatchReader) -> None:
        self._path, self._feed, self._reader = path, feed, reader
        self._options = json.loads(json.dumps({name: value for name, value in options.items() if value is not None}))
        self._place, self._save_at = _Place(), 0.0
        self._seen = _Place()
        """While a file is read again: how far that has come."""

    def run(self, source: str | list[str] | io.BufferedReader) -> None:
        """Go on with a file, or with a pipe."""
        self._journal, is_new, is_complete = Journal(self._path), not self._path.exists(), False
        try:
            unsaved = self._start() if is_new else self._resume(isinstance(source, str | list))
            if isinstance(source, str | list):
                self._read_file(source)
            else:
                self._read_pipe(source, unsaved)
            is_complete = True
        except UfimError:
            if is_complete := is_new and not self._place.written[0]:  # so that other options can be tried
                self._path.unlink(missing_ok=True)
            raise
        finally:
            self._journal.close(is_needed=not is_complete and self._journal.has_news)

    def _read_file(self, source: str | list[str]) -> None:
        batches, error = list[Database](), None
        self._place.file = str(Path(source).expanduser().resolve()) if isinstance(source, str) else ", ".join(source)
        try:
            batches.extend(self._reader.from_file(source, self._feed.report))
        except LineError as bad_line:
            error = bad_line
        for batch in batches[:-1]:
            self._add(batch)
            if self._seen.batches == self._place.batches:
                self._save_if_due()
        if len(batches) > self._place.batches:
            self._finish(batches[-1:])
        elif not error:
            raise self._another_file()
        if error:
            raise error

    def _read_pipe(self, stream: io.BufferedReader, unsaved: bytes) -> None:
        encoding = self._reader.given.encoding
        if self._place.file:  # the pipe continues its open batch
            with _opened(self._place.file) as file:
                for chunk in chunks(file, encoding):
                    self._add_all(self._reader.add(chunk))
            self._add_all(self._reader.add(self._reader.missing_line_end))
            if self._seen.batches < self._place.batches:
                raise self._another_file()
            self._place.file = None
        self._take(unsaved)
        if not is_text(stream):
            raise UfimError(_NOT_LINES)
        for chunk in chunks(stream, encoding):
            self._journal.append(chunk)
            self._take(chunk)
        self._journal.append(self._reader.missing_line_end)
        self._take(self._reader.missing_line_end)
        self._finish(self._reader.finish())

    def _take(self, chunk: bytes) -> None:
        try:
            self._add_all(self._reader.add(chunk))
        except LineError as error:
            if not self._place.written[0]:
                raise
            advice = "The state keeps this line and what was read after it. To go on, add --on-error skip."
            raise UfimError(f"{error} {advice}") from None
        if self._reader.is_document:
            raise UfimError(_NOT_LINES)
        self._place.position += len(chunk)
        self._save_if_due()

    def _add_all(self, batches: Iterable[Database]) -> None:
        for batch in batches:
            self._add(batch)

    def _add(self, batch: Database) -> Database:
        """Pass over a batch that the state has had, and give any other to the feed."""
        place, seen = self._place, self._seen
        seen.batches, seen.checksum = seen.batches + 1, fingerprint(batch, seen.checksum)
        if seen.batches <= place.batches:
            if seen.batches == place.batches and seen.checksum != place.checksum:
                raise self._another_file()
            return batch
        window = (seen.batches, seen.checksum)
        is_new = window[0] >= place.written[0] and window != place.written
        batch = self._feed.add(batch, writes=is_new)
        place.batches, place.checksum = window
        if is_new:
            place.written = window
            self._journal.note(window)
        return batch

    def _another_file(self) -> UfimError:
        return UfimError(
            f'The file does not start with the {self._place.batches:,} batches that "{self._path}" has had. '
            "To add it to that stream, pipe it in. To start afresh, remove the state."
        )

    def _finish(self, last_batches: Iterable[Database]) -> None:
        checkpoint = self._checkpoint()
        checkpoint.unfinished = list(map(self._add, last_batches))
        checkpoint.place.written = self._place.written
        self._save(checkpoint)

    def _save_if_due(self) -> None:
        if (start := time.monotonic()) >= self._save_at:
            self._save(self._checkpoint())
            self._journal.restart(self._place.position, self._place.written)
            self._save_at = start + (1 + _WORK_PER_SAVE) * (time.monotonic() - start)

    def _checkpoint(self) -> _Checkpoint:
        detector, reader = self._feed.detector, None if self._place.file else self._reader.saved()
        return _Checkpoint(replace(self._place), self._feed.out.mark(), detector.batches, dict(detector.left), reader)

    def _save(self, point: _Checkpoint) -> None:
        window = self._feed.slider.window
        document, tables = stored_window(window.settings, [*point.batches, *point.unfinished], window.database)
        reader = point.reader or Archive({}, {})
        document["feed"] = {
            "options": self._options,
            "place": asdict(point.place),
            "mark": point.mark,
            "unfinished": len(point.unfinished),
            "reader": reader.document,
        }
        left = pl.DataFrame(
            {"itemset": list(map(list, point.left)), "slide": list(point.left.values())},
            {"itemset": pl.List(pl.String), "slide": pl.Int64},
        )
        tables = {**tables, "left": left, **{_READER + name: table for name, table in reader.tables.items()}}
        writing.save(archive.pack(KIND, document, tables), self._path)

    def _start(self) -> bytes:
        self._journal.restart(0, self._place.written)
        self._save(self._checkpoint())
        return b""

    def _resume(self, reads_file: bool) -> bytes:
        """Gives the text that a pipe brought after the checkpoint."""
        feed, saved = self._feed, archive.unpack(self._path, KIND)
        if "feed" not in saved.document:
            raise UfimError(f'"{self._path}" was saved from Python, and holds no place in a feed. Name a new file.')
        with archive.damage_refused(self._path):
            document, batches = saved.document["feed"], restored_batches(saved)
            self._check_options(document["options"])
            place = self._place = _Place(**document["place"])
            for batch in batches[: len(batches) - document["unfinished"]]:
                feed.slider.window.add(batch)
                feed.detector.add(batch)
            feed.slider.resume(place.batches)
            feed.detector.left = {tuple(names): slide for names, slide in saved.tables["left"].rows()}
            if not (reads_file or place.file):
                own = {name.removeprefix(_READER): table for name, table in saved.tables.items() if _READER in name}
                self._reader.resume(Archive(document["reader"], own))
                self._seen = replace(place)
            mark = document["mark"] and Mark(*document["mark"])
            unsaved, place.written = self._journal.read(place.position, (place.written[0], place.written[1]))
        if feed.out.go_back_to(mark):
            place.written = (place.batches, place.checksum)
        elif feed.out.is_file:
            note = f'"{feed.out.path}" is new. The windows up to {place.written[0]:,} are not written again.'
            feed.report.tell([note] * bool(place.written[0]))
            saved.document["feed"] |= {"mark": Mark(), "place": asdict(place)}
            writing.save(archive.pack(KIND, *saved), self._path)
        feed.needs_header = not (feed.out.length if feed.out.is_file else place.written[0])
        return unsaved

    def _check_options(self, saved: Mapping[str, Any]) -> None:
        for name in sorted({*saved, *self._options}):
            if saved.get(name) != self._options.get(name):
                flag = f"--{name.replace('_', '-')}"
                then = f"with {flag} {saved[name]}" if name in saved else f"without {flag}"
                raise UfimError(f'"{self._path}" was made with other options: {then}. Use those, or another state.')


def _opened(path: str) -> io.BufferedReader:
    if not Path(path).is_file():
        raise UfimError(f'The state was made from "{path}". A pipe can continue only one file that is still there.')
    return Path(path).open("rb")
