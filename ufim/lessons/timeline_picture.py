"""The batches, a heat map and support lines on one time axis. Only a veil and a few labels differ between frames."""

from collections.abc import Iterator, Mapping
from html import escape
from itertools import groupby

import numpy as np

from ufim.analysis.history import History, Names
from ufim.figures.style import ACCENT, BAD, MUTED, PALETTE
from ufim.lessons.drawing import svg
from ufim.lessons.frames import Markup
from ufim.model.arrays import Floats
from ufim.model.tolerances import least_reaching
from ufim.model.words import braces, number

_WIDTH, _LEFT, _RIGHT, _HEIGHT = 1000, 268, 938, 440
_BARS_TOP, _BARS_BOTTOM = 20, 50
_HEAT_TOP, _HEAT_BOTTOM, _TALLEST_ROW = 60, 264, 24
_LINES_TOP, _LINES_BOTTOM = 274, 396
_LABEL_LETTERS = 40
_NARROW_FONT = '<g font-family="Source Sans, Helvetica, Arial, Liberation Sans, sans-serif">'
_DASHES = ("none", "9 4", "2 4", "12 4 2 4", "5 7")
_NEAR = 0.5  # of the threshold
_SHADES = ((MUTED, 0.22), *((ACCENT, opacity) for opacity in (0.3, 0.44, 0.58, 0.72, 0.86, 1)))


class TimelinePicture:
    def __init__(self, history: History, rows: Mapping[Names, Floats], lines: Mapping[Names, Floats]) -> None:
        self.history, self.lines = history, lines
        self.oldest = history.stream.oldest_held()
        self.step = (_RIGHT - _LEFT) / len(history.moments)
        self.thresholds = np.array([moment.min_count for moment in history.moments])
        self.by_share = history.query.min_support is not None
        self.units = np.array([(moment.weight / 100 or 1) if self.by_share else 1 for moment in history.moments])
        # In the order of their heydays, so that what comes and goes runs down a diagonal.
        self.rows = dict(sorted(rows.items(), key=lambda row: np.average(range(len(row[1])), weights=row[1] ** 2)))
        self.row_height = min(_TALLEST_ROW, (_HEAT_BOTTOM - _HEAT_TOP) / max(len(rows), 1))
        self.still = "".join([*self._batches(), *self._heat(), *self._lines()])
        self.key = "".join(self._key())

    def draw(self, at: int) -> Markup:
        left, right = self._x(self.oldest[at]), self._x(at + 1)
        veil = f'x="{right:.1f}" y="{_BARS_TOP}" width="{_RIGHT - right + 2:.1f}" height="{_LINES_BOTTOM - _BARS_TOP}"'
        moving = [
            f'<rect class="paper" {veil} fill="#fff" opacity="0.55"/>',
            f'<rect class="window" x="{left:.1f}" y="{_BARS_TOP - 3}" width="{right - left:.1f}" rx="3" '
            f'height="{_BARS_BOTTOM - _BARS_TOP + 6}" fill="{ACCENT}" fill-opacity="0.25" stroke="{ACCENT}" '
            'stroke-width="2"/>',
            _text(min(max((left + right) / 2, _LEFT + 24), _RIGHT - 24), 12, "window", "middle", ACCENT, bold=True),
            f'<path d="M{right:.1f} {_BARS_BOTTOM + 3}V{_LINES_BOTTOM}" stroke="currentColor" stroke-width="1.2"/>',
        ]
        for row, supports in enumerate(self.rows.values()):
            frequent = supports[at] >= least_reaching(self.thresholds[at]) and supports[at] > 0
            y = _HEAT_TOP + (row + 0.5) * self.row_height + 4
            value = self._written(supports[at] / self.units[at])
            moving.append(_text(_WIDTH - 2, y, "✓ " * bool(frequent) + value, "end", bold=frequent))
        for line, supports in enumerate(self.lines.values()):
            x, y = self._x(at + 0.5), self._y(supports[at] / self.units[at])
            moving.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4" fill="{PALETTE[line]}"/>')
        return svg(_WIDTH, _HEIGHT, [_NARROW_FONT, self.still, "".join(moving), self.key, "</g>"]).markup

    def _x(self, position: float) -> float:
        return _LEFT + position * self.step

    def _y(self, value: float) -> float:
        return _LINES_BOTTOM - (_LINES_BOTTOM - _LINES_TOP) * value / self.highest

    def _written(self, value: float) -> str:
        return f"{value:.3g}%" if self.by_share and value >= 0.01 else "0" if self.by_share else number(round(value, 2))

    def _batches(self) -> Iterator[str]:
        batches = self.history.stream.batches
        largest, gap = max(map(len, batches)) or 1, min(2, self.step / 5)
        heights = [1 + (_BARS_BOTTOM - _BARS_TOP - 1) * len(batch) / largest for batch in batches]
        bars = "".join(
            f"M{self._x(at) + gap / 2:.2f} {_BARS_BOTTOM}v{-height:.1f}h{self.step - gap:.2f}v{height:.1f}z"
            for at, height in enumerate(heights)
        )
        yield f'<path d="{bars}" fill="{MUTED}"/>'
        yield _text(_LEFT - 8, _BARS_BOTTOM - 10, f"Batches, of up to {largest:,} transactions", "end", MUTED)
        names = [str(batch.name)[:20] for batch in batches]
        every = int((7 * max(map(len, names)) + 28) / self.step) + 1
        for at in range(0, len(batches), every):
            yield _text(self._x(at + 0.5), _LINES_BOTTOM + 16, names[at], "middle", MUTED)

    def _heat(self) -> Iterator[str]:
        for row, (names, supports) in enumerate(self.rows.items()):
            top = _HEAT_TOP + row * self.row_height
            multiples = supports / np.where(self.thresholds, self.thresholds, 1)
            steps = np.linspace(least_reaching(1), max(multiples.max(), 1), len(_SHADES))[:-1]
            shades = np.searchsorted([_NEAR, *steps], multiples, side="right")
            runs, at = [""] * (len(_SHADES) + 1), 0
            for shade, run in groupby(shades.tolist()):
                width = (length := len(list(run))) * self.step
                runs[shade] += f"M{self._x(at):.2f} {top:.1f}h{width:.2f}v{self.row_height - 1.5:.1f}h{-width:.2f}z"
                at += length
            yield f'<g data-hint="{escape(braces(names))}">'
            for cells, (colour, opacity) in zip(runs[1:], _SHADES, strict=True):
                yield f'<path d="{cells}" fill="{colour}" fill-opacity="{opacity}"/>' * bool(cells)
            yield _text(_LEFT - 8, top + self.row_height / 2 + 4, _label(names, _LABEL_LETTERS), "end") + "</g>"

    def _lines(self) -> Iterator[str]:
        levels = self.thresholds / self.units
        if self.by_share:
            levels = np.full(len(levels), 100 * (self.history.query.min_support or 0))
        values = [supports / self.units for supports in self.lines.values()]
        self.highest = 1.05 * max(each.max() for each in [levels, *values])
        yield f'<path d="M{_LEFT} {_LINES_BOTTOM}H{_RIGHT}" stroke="{MUTED}"/>'
        yield f'<path d="M{_LEFT} {self._y(levels[0]):.1f}H{_RIGHT}" stroke="{BAD}" stroke-width="1.5"/>'
        yield _text(_RIGHT + 6, self._y(levels[0]) + 4, "minsup", "start", BAD, bold=True)
        if self._y(levels[0]) > _LINES_TOP + 22:
            yield _text(_RIGHT + 6, _LINES_TOP + 10, self._written(self.highest / 1.05), "start", MUTED)
        yield _text(_LEFT - 8, _LINES_TOP + 14, "Expected support in the window", "end", MUTED)
        for line, (names, each) in enumerate(zip(self.lines, values, strict=True)):
            look = f'fill="none" stroke="{PALETTE[line]}" stroke-width="2.2" stroke-dasharray="{_DASHES[line]}"'
            points = " ".join(f"{self._x(at + 0.5):.1f},{self._y(value):.1f}" for at, value in enumerate(each))
            y = _LINES_TOP + 31 + 19 * line
            yield f'<g data-hint="{escape(braces(names))}"><polyline points="{points}" {look}/>'
            yield f'<path d="M{_LEFT - 38} {y}h30" {look}/>'
            yield _text(_LEFT - 44, y + 4, _label(names, _LABEL_LETTERS - 6), "end") + "</g>"

    def _key(self) -> Iterator[str]:
        y = _HEIGHT - 15
        for at, (colour, opacity) in enumerate(_SHADES):
            x = _LEFT + (250 + 18 * at if at else 0)
            yield f'<rect x="{x}" y="{y:.1f}" width="18" height="11" fill="{colour}" fill-opacity="{opacity}"/>'
        yield _text(_LEFT + 24, y + 10, "half of minsup or more", "start", MUTED)
        yield _text(_LEFT + 262, y + 10, "just frequent", "end", MUTED)
        yield _text(_LEFT + 256 + 18 * len(_SHADES), y + 10, "at the itemset's peak", "start", MUTED)


def _text(x: float, y: float, words: str, anchor: str, colour: str = "currentColor", bold: bool = False) -> str:
    look = f'text-anchor="{anchor}" fill="{colour}" font-size="13"' + ' font-weight="700"' * bool(bold)
    return f'<text x="{x:.1f}" y="{y:.1f}" {look}>{escape(words)}</text>'


def _label(names: Names, letters: int) -> str:
    """An itemset in so many letters, of which a capital takes more than one. The longest names are cut first."""
    for width in range(letters, 3, -1):
        label = braces(name if len(name) <= width else f"{name[: width - 1]}…" for name in names)
        if sum(1.3 if letter.isupper() else 1 if letter.isascii() else 2 for letter in label) <= letters:
            return label
    return f"{label[: letters * 2 // 3]}…"
