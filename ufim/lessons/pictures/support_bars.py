"""Each item's expected support as a bar, on an axis that stays fixed, against the threshold."""

from collections.abc import Collection, Mapping, Sequence

from ufim.figures.style import BAD, GOOD, item_colour
from ufim.lessons.stage.nodes import MARGIN, Boxes
from ufim.lessons.stage.shapes import Drawing, Path, Rect, Shape, Text, key, text_width
from ufim.model.words import number

_TOP, _PITCH, _LENGTH = 46, 38, 240


class SupportBars:
    """`totals` are the supports that the bars grow to. `threshold` is the line's name and its value."""

    def __init__(self, totals: Mapping[str, float], threshold: tuple[str, float]) -> None:
        self.boxes, self.threshold = Boxes(totals), threshold
        self.scale = _LENGTH / max([threshold[1], *totals.values(), 1e-300])
        self.left = MARGIN + self.boxes.width + 8
        self.numbers_end = self.left + _LENGTH + 10 + text_width("0.0000")
        self.height = _TOP + _PITCH * (len(totals) - 0.5) + MARGIN

    def draw(
        self,
        supports: Mapping[str, float],
        verdicts: Mapping[str, bool],
        focus: Collection[str] = (),
        origins: Mapping[str, Sequence[str]] | None = None,
    ) -> Drawing:
        """The items of `supports`, in its order. When a number changes, the things at its `origins` fly into it."""
        shapes = []
        for at, (item, support) in enumerate(supports.items()):
            name, y, colour = key("bar", item), _TOP + at * _PITCH, item_colour(item)
            faded = "gone" * (verdicts.get(item) is False)
            state = "focus" if item in focus else faded
            bar = Rect(0, -11, _LENGTH, 22, colour, 0.85)
            total = Text(0, 0, number(support), "end", item in focus)
            sources = tuple((origins or {}).get(item, ()))
            shapes += [
                self.boxes.shape(f"{name}/item", (MARGIN + self.boxes.width / 2, y), item, colour=colour, state=state),
                Shape(name, self.left, y, (bar,), faded, stretch=support * self.scale / _LENGTH),
                Shape(f"{name}/total", self.numbers_end, y, (total,), faded, sources, turn=at),
            ]
            if item in verdicts:
                sign = Text(0, 0, "✗✓"[verdicts[item]], "start", True, GOOD if verdicts[item] else BAD)
                shapes.append(Shape(f"{name}/verdict", self.numbers_end + 8, y, (sign,), faded, turn=at))
        name, value = self.threshold
        label, x = f"{name} = {number(value)}", self.left + value * self.scale
        line = Path(f"M0 12V{self.height - 22:g}", stroke=BAD, thickness=2, dashes="6 4")
        words = Text(max(0, text_width(label) / 2 - x), 0, label, bold=True, colour=BAD)
        return Drawing(self.numbers_end + 34, self.height, [*shapes, Shape("bar-threshold", x, 14, (line, words))])
