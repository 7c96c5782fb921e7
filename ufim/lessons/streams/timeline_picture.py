"""The batches, a heat map and support lines on one time axis. Only the window and a few marks move."""

from collections.abc import Iterator, Mapping
from itertools import groupby

import numpy as np

from ufim.analysis.history import History
from ufim.analysis.shifts import Names
from ufim.figures.style import ACCENT, BAD, MUTED, PALETTE
from ufim.lessons.stage.shapes import INK, PAPER, Drawing, Mark, Path, Rect, Shape, Text, text_width
from ufim.lessons.streams.news import label
from ufim.model.arrays import Floats
from ufim.model.tolerances import least_reaching
from ufim.model.words import braces, number

_BARS_TOP, _BARS_BOTTOM, _HEAT_TOP, _ROW = 4, 28, 36, 19
_TITLES_WIDTH, _VALUES_WIDTH = 196, 76
_DASHES = ("", "9 4", "2 4", "12 4 2 4", "5 7")
_NEAR = 0.5  # of the threshold
_SHADES = ((MUTED, 0.22), *((ACCENT, opacity) for opacity in (0.3, 0.44, 0.58, 0.72, 0.86, 1)))


class TimelinePicture:
    def __init__(
        self, history: History, rows: Mapping[Names, Floats], lines: Mapping[Names, Floats], *, narrow: bool
    ) -> None:
        self.history, self.lines = history, lines
        labels = max([_TITLES_WIDTH, *(text_width(braces(names)) + 46 * (names in lines) for names in [*rows, *lines])])
        self.width = 470 if narrow else 1080
        self.left: float = 206 if narrow else min(labels + 10, 330)
        self.right = self.width - _VALUES_WIDTH
        self.oldest = history.stream.oldest_held()
        self.step = (self.right - self.left) / len(history.moments)
        self.thresholds = np.array([moment.min_count for moment in history.moments])
        self.by_share = history.query.min_support is not None
        self.units = np.array([(moment.weight / 100 or 1) if self.by_share else 1 for moment in history.moments])
        # In the order of their heydays, so that what comes and goes runs down a diagonal.
        self.rows = dict(sorted(rows.items(), key=lambda row: np.average(range(len(row[1])), weights=row[1] ** 2)))
        self.lines_top = _HEAT_TOP + _ROW * len(rows) + 10
        self.bottom = self.lines_top + _ROW * max(len(lines) + 1, 4)
        self.still = [self._batches(), *self._heat(), *self._lines()]

    def draw(self, at: int) -> Drawing:
        left, right, length = self._x(self.oldest[at]), self._x(at + 1), self.right - self.left
        veil = Rect(0, 0, length, self.bottom - _BARS_TOP, PAPER, 0.6)
        window = Rect(0, 0, length, _BARS_BOTTOM - _BARS_TOP + 6, ACCENT, 0.4)
        side = Path(f"M0 0V{_BARS_BOTTOM - _BARS_TOP + 6}", stroke=ACCENT, thickness=2.5)
        moving = [
            Shape("future", right, _BARS_TOP, (veil,), stretch=(self.right - right) / length),
            Shape("window", left, _BARS_TOP - 3, (window,), stretch=(right - left) / length),
            Shape("window/start", left, _BARS_TOP - 3, (side,)),
            Shape("now", right, _BARS_TOP - 3, (Path(f"M0 0V{self.bottom}", stroke=INK), side)),
        ]
        for row, supports in enumerate(self.rows.values()):
            frequent = bool(supports[at] >= least_reaching(self.thresholds[at]) and supports[at] > 0)
            value = Text(0, 0, self._written(supports[at] / self.units[at]), "end", frequent)
            marks = value, Text(12 - _VALUES_WIDTH + 2, 0, "✓" * frequent, bold=True)
            moving.append(Shape(f"value/{row}", self.width - 2, _HEAT_TOP + (row + 0.5) * _ROW, marks))
        for line, supports in enumerate(self.lines.values()):
            dot = Rect(-5, -5, 10, 10, PALETTE[line], radius=5)
            moving.append(Shape(f"dot/{line}", self._x(at + 0.5), self._y(supports[at] / self.units[at]), (dot,)))
        return Drawing(self.width, self.bottom + 24, [*self.still, *moving])

    def _x(self, position: float) -> float:
        return self.left + position * self.step

    def _y(self, value: float) -> float:
        return self.bottom - (self.bottom - self.lines_top) * value / self.highest

    def _written(self, value: float) -> str:
        return f"{value:.1f}%" if self.by_share else number(round(value, 2))

    def _batches(self) -> Shape:
        batches = self.history.stream.batches
        largest, gap = max(map(len, batches)) or 1, min(2, self.step / 5)
        heights = [1 + (_BARS_BOTTOM - _BARS_TOP - 1) * len(batch) / largest for batch in batches]
        bars = "".join(
            f"M{self._x(at) + gap / 2:.2f} {_BARS_BOTTOM}v{-height:.1f}h{self.step - gap:.2f}v{height:.1f}z"
            for at, height in enumerate(heights)
        )
        names = [str(batch.name)[:20] for batch in batches]
        widest = max(map(text_width, names))
        shown = range(0, len(batches), int((widest + 24) / self.step) + 1)
        dates = [Text(self._x(at + 0.5), self.bottom + 13, names[at], colour=MUTED) for at in shown]
        title = Text(self.left - 8, _BARS_BOTTOM - 11, "Batches, and the window", "end", colour=MUTED)
        return Shape("batches", 0, 0, (Path(bars, MUTED), title, *dates), hint=f"Up to {largest:,} transactions each")

    def _heat(self) -> Iterator[Shape]:
        for row, (names, supports) in enumerate(self.rows.items()):
            multiples = supports / np.where(self.thresholds, self.thresholds, 1)
            steps = np.linspace(least_reaching(1), max(multiples.max(), 1), len(_SHADES))[:-1]
            shades = np.searchsorted([_NEAR, *steps], multiples, side="right")
            runs, at = [""] * (len(_SHADES) + 1), 0
            for shade, run in groupby(shades.tolist()):
                width = (length := len(list(run))) * self.step
                runs[shade] += f"M{self._x(at):.2f} 0h{width:.2f}v{_ROW - 1.5}h{-width:.2f}z"
                at += length
            cells = [Path(outline, *shade) for outline, shade in zip(runs[1:], _SHADES, strict=True) if outline]
            name = Text(self.left - 8, _ROW / 2 - 1, label(names, self.left - 10), "end")
            yield Shape(f"heat/{row}", 0, _HEAT_TOP + row * _ROW, (*cells, name), hint=braces(names))

    def _lines(self) -> Iterator[Shape]:
        level = self.thresholds[0] / self.units[0]
        if self.by_share:
            level = 100 * (self.history.query.min_support or 0)
        values = [supports / self.units for supports in self.lines.values()]
        self.highest = 1.05 * max([level, *(each.max() for each in values)])
        axis: list[Mark] = [
            Path(f"M{self.left} {self.bottom}H{self.right}", stroke=MUTED),
            Text(self.left - 8, self.lines_top + 8, "Support in the window", "end", colour=MUTED),
        ]
        if self._y(level) > self.lines_top + 26:
            axis.append(
                Text(self.right + 6, self.lines_top + 6, self._written(self.highest / 1.05), "start", colour=MUTED)
            )
        yield Shape("axis", 0, 0, tuple(axis))
        minsup = Path(f"M{self.left} 0H{self.right}", stroke=BAD), Text(self.right + 6, 0, "minsup", "start", True, BAD)
        yield Shape("minsup", 0, self._y(level), minsup)
        for line, (names, each) in enumerate(zip(self.lines, values, strict=True)):
            points = "L".join(f"{self._x(at + 0.5):.1f} {self._y(value):.1f}" for at, value in enumerate(each))
            y = self.lines_top + 8 + _ROW * (line + 1)
            curve = Path(
                f"M{points}M{self.left - 38} {y}h30", stroke=PALETTE[line], thickness=2.2, dashes=_DASHES[line]
            )
            name = Text(self.left - 44, y, label(names, self.left - 46), "end")
            yield Shape(f"line/{line}", 0, 0, (curve, name), hint=braces(names))
