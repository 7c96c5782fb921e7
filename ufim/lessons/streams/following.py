"""A growing file on the stage. Only what the picture needs is kept, so memory stays flat."""

from collections import deque
from dataclasses import replace
from typing import Any

from ufim.analysis.history import Recorder
from ufim.analysis.race import TRAIL
from ufim.formats.growing_file import GrowingFile, Source
from ufim.lessons.stage.frames import Frame, Picture
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.stage.shapes import Drawing
from ufim.lessons.streams.flow_picture import flow
from ufim.lessons.streams.race_picture import HEIGHT, NARROW_WIDTH, WIDTH
from ufim.lessons.streams.replay import Stage, stream_dials
from ufim.model.progress import Progress, silent
from ufim.model.query import Query
from ufim.model.words import counted
from ufim.window import Slider, Window

_CHANGES_LISTED = 500


class Follower:
    """`batching` has the `size` or the `period` of a batch."""

    def __init__(self, source: Source, query: Query, window: int, **batching: Any) -> None:
        self._source, self._query, self._window, self._batching = source, query, window, batching
        self._start()

    def catch_up(self, progress: Progress = silent) -> None:
        """Read what has been added. Batches that are too old to show in the picture are passed over."""
        if self._file.is_replaced():
            self._start()
        try:
            for batch in deque(self._file.new_batches(progress), maxlen=2 * self._window + TRAIL):
                self._stage.add(batch, self._recorder.moment(self._slider.add(batch, progress)))
        except BaseException:
            self._start()  # what was read and not yet mined must not go missing
            raise

    def lesson(self) -> Lesson:
        file, read = self._file, f"{counted(self._file.lines, 'line')} read"
        if self._slider.number:
            frame = self._stage.frame()
            frame = replace(frame, arithmetic=f"{frame.arithmetic}. {read}.")
        else:
            wide, narrow = (
                Drawing(width, HEIGHT, flow([], None, self._window, width, has_next=True))
                for width in (WIDTH, NARROW_WIDTH)
            )
            waiting = Picture("race", "The window is empty", wide, narrow=narrow)
            frame = Frame("", "Waiting for the first batch to be complete.", waiting, arithmetic=f"{read}.")
        notes = [f"Skipped {counted(file.skipped, 'bad line')}. The last: {file.last_error}"] * bool(file.skipped)
        return Lesson("The file grows", [frame], notes, dials=stream_dials(self._query, self._window))

    def _start(self) -> None:
        self._file = GrowingFile(self._source, window=self._window, **self._batching)
        self._slider, self._recorder = (
            Slider(Window(self._window), self._query),
            Recorder(self._window, _CHANGES_LISTED),
        )
        self._stage = Stage(self._query, self._window)
