"""The header table, drawn to the left of a tree or of prefix paths."""

from collections.abc import Iterator, Mapping, Sequence

from ufim.figures.style import BAD, GOOD, MUTED, item_colour
from ufim.lessons.stage.nodes import MARGIN, ROOT_HEIGHT, outline, shortened
from ufim.lessons.stage.shapes import Rect, Shape, Text, key, text_width
from ufim.model.words import number

LEAST_PITCH = 34
_ROW_HEIGHT, _GAP, _SIGN_WIDTH = 28, 8, 18


class HeaderTable:
    """A row for each item, with room for its support. `column` is a further one: its heading, and its texts.

    Only the supports in `supports` are shown. `signs` puts a ✓ or a ✗ at the end of a row, if `signed` made room.
    """

    def __init__(
        self,
        name: str,
        items: Sequence[str],
        supports: Mapping[str, float],
        column: tuple[str, Mapping[str, str]] | None = None,
        *,
        signed: bool = False,
        heading: str = "support",
    ) -> None:
        self.name, self.items, self.supports, self.column = name, items, dict(supports), column
        self.heading = heading
        self.signs: dict[str, bool] = {}
        self._item_width = max([30, *(text_width(shortened(item)) + 12 for item in items)])
        self._support_end = self._item_width + _GAP + text_width("0.000") + 4
        self._column_end = self._support_end
        if column:
            self._column_end += _GAP + max(map(text_width, [shortened(column[0], 12), *column[1].values()]))
        self.width = MARGIN / 2 + self._column_end + _SIGN_WIDTH * signed + _GAP + 2

    def key(self, item: str) -> str:
        return f"{self.name}/{key('header', item)}"

    def shapes(self, heights: Mapping[str, float], states: Mapping[str, str]) -> Iterator[Shape]:
        headings = [Text(self._support_end, 0, self.heading, "end", colour=MUTED)]
        if self.column:
            headings.append(Text(self._column_end, 0, shortened(self.column[0], 12), "end", colour=MUTED))
        bottom = max(heights.values(), default=0) + LEAST_PITCH / 2 + 2
        sheet = Rect(0, 0, self.width - 4, bottom - 2, MUTED, 0.1, radius=8)
        yield Shape(f"{self.name}/sheet", 1, 2, (sheet,))
        yield Shape(f"{self.name}/headings", MARGIN / 2, 4 + ROOT_HEIGHT / 2, tuple(headings))
        for item in self.items:
            yield self._row(item, heights[item], states.get(item, ""))

    def _row(self, item: str, y: float, state: str) -> Shape:
        name, middle = self.key(item), self._item_width / 2
        support = number(self.supports[item]) if item in self.supports else ""
        marks = [
            *outline(self._item_width, _ROW_HEIGHT, item_colour(item), state),
            Text(0, 0, shortened(item), bold=True),
            Text(self._support_end - middle, 0, support, "end", state == "focus", key=f"{name}/support"),
        ]
        if self.column:
            marks.append(Text(self._column_end - middle, 0, self.column[1][item], "end", key=f"{name}/column"))
        if item in self.signs:
            sign, colour = ("✓", GOOD) if self.signs[item] else ("✗", BAD)
            marks.append(Text(self._column_end - middle + 4, 0, sign, "start", True, colour))
        return Shape(name, MARGIN / 2 + middle, y, tuple(marks), state, hint=item * (shortened(item) != item))
