"""An itemset's count, bounds and probabilistic support, on an axis that is the same for every itemset of a lesson."""

from collections.abc import Iterable

from ufim.figures.style import ACCENT, BAD, MUTED
from ufim.lessons.stage.frames import Picture
from ufim.lessons.stage.shapes import INK, PAPER, Drawing, Mark, Path, Rect, Shape, Text, text_width
from ufim.lessons.wording import written
from ufim.model.words import number
from ufim.textbook.probabilistic import Decided, DecisionMethod, Measured

COUNT_KEY, MEAN_KEY = "line/count/label", "line/mean/label"

_LEFT, _LENGTH, _TOP, _PITCH = 12, 290, 62, 52
_DOT = Rect(-6, -6, 12, 12, INK, radius=6)
_BOUNDS = (DecisionMethod.LOWER_BOUND, DecisionMethod.UPPER_BOUND)


class NumberLine:
    def __init__(self, measures: Iterable[Measured], threshold: int) -> None:
        self.threshold = threshold
        self.most = max([threshold, 1, *(max(each.count, each.upper) for each in measures)])

    def picture(self, measured: Measured, decided: Decided | None = None) -> Picture:
        """A labelled line for each figure. The one that decided is bold."""
        support, method = (decided.support, decided.method) if decided else (None, None)
        lower, bottom = max(measured.lower, 0), _TOP + 3 * _PITCH + 14
        rows = {
            "count": (f"count: {measured.count:,}", method is DecisionMethod.COUNT),
            "mean": (f"expected support μ: {number(measured.expected_support)}", False),
            "bounds": (f"bounds: {number(measured.lower)} to {number(measured.upper)}", method in _BOUNDS),
            "support": (f"probabilistic support: {'?' if support is None else f'{support:,}'}", support is not None),
        }
        words, x = f"λ = {self.threshold:,}", self._x(self.threshold)
        label = Text(min(max(0, 34 - x), _LENGTH - 10 - x), 0, words, bold=True, colour=BAD)
        shapes = [Shape("line/threshold", x, 12, (Path(f"M0 12V{bottom - 12}", stroke=BAD, thickness=2.5), label))]
        for at, (name, (words, decides)) in enumerate(rows.items()):
            marks: tuple[Mark, ...] = (
                Path(f"M0 0H{_LENGTH}", stroke=MUTED),
                Rect(-2, -30, 0.88 * text_width(words), 20, PAPER),
                Text(0, -20, words, "start", decides, key=f"line/{name}/label"),
            )
            shapes.append(Shape(f"line/{name}", _LEFT, _TOP + at * _PITCH, marks))
        bar, span = Rect(0, -6, _LENGTH, 12, ACCENT, 0.7), (measured.upper - lower) / self.most
        ends = Text(0, 0, "0", "start", colour=MUTED), Text(_LENGTH, 0, number(self.most), "end", colour=MUTED)
        shapes += [
            Shape("line/count/mark", self._x(measured.count), _TOP, (_DOT,)),
            Shape("line/mean/mark", self._x(measured.expected_support), _TOP + _PITCH, (_DOT,)),
            Shape("line/bounds/mark", self._x(lower), _TOP + 2 * _PITCH, (bar,), stretch=span),
            Shape("line/ends", _LEFT, bottom + 6, ends),
        ]
        if support is not None:
            shapes.append(Shape("line/support/mark", self._x(support), _TOP + 3 * _PITCH, (_DOT,)))
        return Picture("line", written(measured.itemset), Drawing(_LENGTH + 2 * _LEFT, bottom + 20, shapes))

    def _x(self, value: float) -> float:
        return _LEFT + _LENGTH * value / self.most
