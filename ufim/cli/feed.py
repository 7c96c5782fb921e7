"""The work of `ufim stream` for each batch: slide, test for shifts, and write."""

import os
import sys
import zlib
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ufim.analysis.shifts import ShiftDetector
from ufim.cli.inout import ROWS_ON_A_TERMINAL, write_all
from ufim.cli.messages import Reporter, clear_progress
from ufim.cli.options import Output
from ufim.cli.stream_output import as_csv, as_json, as_table
from ufim.formats.stream_items import ItemDetails
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.window import Slider

_BYTES_CHECKED = 4096


class Mark(NamedTuple):
    """A place in a file, with a checksum of the bytes just before it."""

    length: int = 0
    checksum: int = 0

    @classmethod
    def of(cls, path: Path, length: int) -> "Mark":
        with path.open("rb") as file:
            start = file.seek(max(0, length - _BYTES_CHECKED))
            return cls(length, zlib.crc32(file.read(length - start)))


class Destination(ExitStack):
    """Standard output, or a file, which is left alone until there is a window to write."""

    def __init__(self, output: Output) -> None:
        super().__init__()
        self.path = None if output.output in (None, "-") else Path(str(output.output)).expanduser()
        self.is_file = self.path is not None and (self.path.is_file() or not self.path.exists())
        self.length = 0
        self._file: BinaryIO | None = None if self.path else sys.stdout.buffer

    def write(self, data: bytes) -> None:
        if self._file is None and self.path:
            self._file = self.enter_context(self.path.open("ab"))
            if self.is_file:
                self._file.truncate(self.length)
        clear_progress()
        write_all(self._file or sys.stdout.buffer, data)
        self.length += len(data)

    def mark(self) -> Mark | None:
        """The end of what is written, once that is on the disk."""
        if not (self.path and self.is_file):
            return None
        if self._file:
            os.fsync(self._file.fileno())
        return Mark.of(self.path, self.length) if self.length else Mark()

    def go_back_to(self, mark: Mark | None) -> bool:
        """Whether it can: whatever follows the mark will then be replaced. A pipe or a new file has nothing to undo."""
        if not (self.path and self.is_file and self.path.exists() and self.path.stat().st_size):
            return False
        if mark is None or Mark.of(self.path, mark.length) != mark:
            raise UfimError(
                f'"{self.path}" is not the output that the state was written with. Give that file, or a new one.'
            )
        self.length = mark.length
        return True


class Feed:
    def __init__(
        self, slider: Slider, detector: ShiftDetector, items: ItemDetails, output: Output, format: str
    ) -> None:
        self.slider, self.detector, self.out = slider, detector, Destination(output)
        self.report = Reporter(output.quiet)
        self.needs_header = True
        self._items, self._format = items, format
        self._most_rows = None if output.to else ROWS_ON_A_TERMINAL

    def add(self, batch: Database, *, writes: bool = True) -> Database:
        """Gives the batch with its attributes."""
        self.report.restart()
        slide = self.slider.add(self._items.added_to(batch), self.report)
        shifts = self.detector.after(slide, self.report)
        self.report.tell([*slide.batch.notes, *slide.found.notes])
        if writes:
            if self._format == "table":
                self.out.write(as_table(slide, shifts, self._most_rows))
            elif self._format == "json":
                self.out.write(as_json(slide, shifts))
            else:
                self.out.write(as_csv(slide, shifts, self.needs_header))
            self.needs_header = False
        return slide.batch
