"""The itemsets that a level-wise search meets, a row for each size."""

from collections.abc import Sequence
from itertools import combinations, groupby

from ufim.figures.style import ACCENT, BAD, GOOD, MUTED
from ufim.lessons.stage.nodes import GAP_BESIDE, MARGIN, Boxes, Point, shortened
from ufim.lessons.stage.shapes import INK, Drawing, Path, Shape, key
from ufim.model.words import braces, number
from ufim.textbook.steps import Itemset

_WIDEST_ROW, _LEVEL_GAP, _LINE_GAP = 640, 42, 8
_LOOKS = {"": (ACCENT, ""), "frequent": (GOOD, "✓ "), "gone": (BAD, "✗ "), "ghost": (MUTED, "")}


def itemset_key(itemset: Itemset) -> str:
    return key("itemset", *itemset)


class Lattice:
    """A place for each of `itemsets`, which come by size. A level too wide for one row takes several.

    `states` has those on show: an empty state for a candidate, `frequent`, `gone` if infrequent, `ghost` if pruned.
    If `compact`, items of one letter are written without commas: ABD.
    """

    def __init__(self, itemsets: Sequence[Itemset], *, compact: bool = False) -> None:
        self.states: dict[Itemset, str] = {}
        self._supports: dict[Itemset, float] = {}
        self._origins: dict[Itemset, tuple[str, ...]] = {}
        self._labels = {each: braces(shortened(item, max(8, 26 // len(each))) for item in each) for each in itemsets}
        if compact and all(len(item) == 1 for each in itemsets for item in each):
            self._labels = {each: "".join(each) for each in itemsets}
        self._texts: dict[Itemset, str] = {}
        self._boxes: dict[int, Boxes] = {}
        self._shapes: dict[Itemset, dict[tuple[str, bool], Shape]] = {}
        self._places: dict[Itemset, Point] = {}
        self.height: float = MARGIN
        for size, group in groupby(itemsets, len):
            level = list(group)
            boxes = self._boxes[size] = Boxes(
                map(self._labels.__getitem__, level),
                ["pruned" if size > 2 else "✓ 0"] if compact else ["✓ 0.000"],
                stacked=True,
                letters=99,
            )
            pitch = boxes.width + GAP_BESIDE
            in_a_row = max(2, int(_WIDEST_ROW // pitch))
            for first in range(0, len(level), in_a_row):
                row = level[first : first + in_a_row]
                for at, each in enumerate(row):
                    self._places[each] = (at - (len(row) - 1) / 2) * pitch, self.height + boxes.height / 2
                self.height += boxes.height + _LINE_GAP
            self.height += _LEVEL_GAP - _LINE_GAP
        half = max((x + self._boxes[len(each)].width / 2 for each, (x, _) in self._places.items()), default=0) + MARGIN
        self._places = {each: (x + half, y) for each, (x, y) in self._places.items()}
        self.width, self.height = 2 * half, max(self.height - _LEVEL_GAP, 0) + MARGIN

    def add(self, itemset: Itemset, state: str, parents: Sequence[Itemset], text: str = "0") -> None:
        self._texts[itemset] = text
        self.states[itemset], self._supports[itemset] = state, 0
        self._origins[itemset] = tuple(map(itemset_key, parents))

    def count(self, itemset: Itemset, share: float, origins: Sequence[str]) -> None:
        self._supports[itemset] += share
        self._texts[itemset], self._origins[itemset] = number(self._supports[itemset]), tuple(origins)
        self._shapes.pop(itemset, None)

    def decide(self, itemset: Itemset, is_frequent: bool, text: str) -> None:
        self.states[itemset], self._texts[itemset] = "frequent" if is_frequent else "gone", text

    def drop_infrequent(self) -> None:
        self.states = {each: state for each, state in self.states.items() if state not in ("gone", "ghost")}

    def draw(self, focus: Sequence[Itemset]) -> Drawing:
        """An itemset has lines to its subsets while it is in focus, and once it is known to be frequent."""
        linked = [each for each, state in self.states.items() if state == "frequent" or each in focus]
        lines = [self._lines(each, each in focus) for each in linked if len(each) > 1]
        return Drawing(self.width, self.height, [*lines, *(self._node(each, each in focus) for each in self.states)])

    def _lines(self, itemset: Itemset, is_focus: bool) -> Shape:
        (x, y), half = self._places[itemset], self._boxes[len(itemset)].height / 2
        subsets = (self._places[each] for each in combinations(itemset, len(itemset) - 1) if each in self.states)
        outline = "".join(f"M0 {-half:g}L{to_x - x:g} {to_y - y + half:g}" for to_x, to_y in subsets)
        line = Path(outline, stroke=INK if is_focus else MUTED, thickness=2 if is_focus else 1)
        return Shape(f"{itemset_key(itemset)}/lines", x, y, (line,))

    def _node(self, itemset: Itemset, is_focus: bool) -> Shape:
        state, known = self.states[itemset], self._shapes.setdefault(itemset, {})
        if (state, is_focus) not in known:
            (colour, sign), leaving = _LOOKS[state], state in ("gone", "ghost")
            known[state, is_focus] = self._boxes[len(itemset)].shape(
                itemset_key(itemset),
                self._places[itemset],
                self._labels[itemset],
                "pruned" if state == "ghost" else (sign + self._texts[itemset]).strip(),
                colour=colour,
                state=f"{state} focus" if leaving and is_focus else state if leaving else "focus" * is_focus,
                origins=self._origins[itemset] * (not sign),
                turn=int(self._places[itemset][0]),
                hint=braces(itemset),
            )
        return known[state, is_focus]
