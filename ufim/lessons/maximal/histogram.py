"""A support distribution as a histogram, on axes that stay fixed."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import NormalDist

from ufim.figures.style import ACCENT, BAD, GOOD, MUTED
from ufim.lessons.stage.shapes import INK, Drawing, Mark, Path, Rect, Shape, Text, text_width
from ufim.model.words import number

_LEFT, _TOP, _WIDEST, _PITCH = 14, 58, 520, 58
_MOST_LABELLED = 9


def rounded(probability: float) -> str:
    """
    >>> rounded(0.24609), rounded(0.5), rounded(0.00001)
    ('0.246', '0.5', '0')
    """
    return number(round(probability, 3))


class Histogram:
    """Has a column for each support from 0 to `most`, and room for the probability `highest`."""

    def __init__(self, name: str, most: int, highest: float = 1, height: float = 250) -> None:
        self.name, self.most, self.scale, self.base = name, most, height / highest, _TOP + height
        self.pitch = min(_PITCH, _WIDEST / (most + 1))
        self.width = max(2 * _LEFT + self.pitch * (most + 1), 230)

    def x(self, support: float) -> float:
        return self.width / 2 + (support - self.most / 2) * self.pitch

    def bar(
        self, name: str, support: int, mass: float, below: float = 0, colour: str = ACCENT, lift: float = 0
    ) -> Shape:
        """It stands on a bar of the mass `below`."""
        width, height = self.pitch * 0.8, mass * self.scale
        box = Rect(-width / 2, -height, width, height, colour, 0.85)
        return Shape(f"{self.name}/{name}", self.x(support), self.base - below * self.scale - lift, (box,))

    def bars(self, masses: Sequence[float], marked_from: float = math.inf) -> list[Shape]:
        """Those from the support `marked_from` on make the tail, and have a colour of their own."""
        return [self.bar(f"bar/{i}", i, mass, 0, GOOD if i >= marked_from else ACCENT) for i, mass in enumerate(masses)]

    def label_key(self, support: int) -> str:
        return f"{self.name}/mass/{support}/value"

    def labels(self, masses: Sequence[float], lift: float = 0) -> Iterator[Shape]:
        for i, mass in enumerate(masses if self.is_labelled else ()):
            text = Text(0, 0, rounded(mass), key=self.label_key(i))
            yield Shape(f"{self.name}/mass/{i}", self.x(i), self.base - mass * self.scale - 12 - lift, (text,), turn=1)

    @property
    def is_labelled(self) -> bool:
        return self.most < _MOST_LABELLED

    def threshold(self, least: int, name: str = "λ") -> Shape:
        """The line at which the tail begins."""
        line = Path(f"M0 11V{self.base - 34:g}", stroke=BAD, thickness=2, dashes="6 4")
        caption = self.caption("threshold", least - 0.5, f"{name} = {least}", 34, BAD)
        return replace(caption, marks=(line, *caption.marks))

    def caption(self, name: str, support: float, words: str, y: float = 10, colour: str = INK) -> Shape:
        x, half = min(max(self.x(support), 3), self.width - 3), text_width(words) / 2
        text = Text(min(max(0, half - x), self.width - half - x), 0, words, bold=True, colour=colour)
        return Shape(f"{self.name}/{name}", x, y, (text,))

    def span(self, least: float, most: float, words: str) -> list[Shape]:
        """A band between two supports, to stand behind the bars."""
        left, right = (min(max(self.x(each), 2), self.width - 2) for each in (least, most))
        band = Rect(0, 0, right - left, self.base - 22, MUTED, 0.2)
        return [Shape(f"{self.name}/span", left, 22, (band,), "link"), self.caption("words", (least + most) / 2, words)]

    def bell(self, mean: float, deviation: float) -> Shape:
        curve, top = NormalDist(mean, max(deviation, 0.05)), self.base - _TOP + 14
        supports = ((self.most + 1) * at / 160 - 0.5 for at in range(161))
        points = (f"{self.x(each):.1f} {-min(curve.pdf(each) * self.scale, top):.1f}" for each in supports)
        return Shape(
            f"{self.name}/bell", 0, self.base, (Path("M" + "L".join(points), stroke=INK, thickness=2.5),), "link"
        )

    def draw(self, *shapes: Shape) -> Drawing:
        every = next(each for each in (1, 2, 5, 10, 20, 50, 100, 10**9) if each * self.pitch >= 40)
        marks: tuple[Mark, ...] = (
            Path(f"M{_LEFT} 0H{self.width - _LEFT:g}", stroke=MUTED),
            *(Text(self.x(i), 15, str(i), bold=True) for i in range(0, self.most + 1, every)),
            Text(self.width / 2, 37, "support", colour=MUTED),
        )
        return Drawing(self.width, self.base + 50, [Shape(f"{self.name}/axis", 0, self.base, marks), *shapes])
