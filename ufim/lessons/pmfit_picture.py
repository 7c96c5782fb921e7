"""The PMFIT drawn: each node with its count, its bounds and what decided it."""

from collections.abc import Collection, Iterable, Mapping

from ufim.figures.style import BAD, GOOD, MUTED
from ufim.lessons.drawing import Box, Layout
from ufim.lessons.frames import Markup
from ufim.lessons.markup import remark
from ufim.lessons.number_line import SMALL_HEIGHT, small_line
from ufim.lessons.wording import written
from ufim.model.words import number
from ufim.textbook.probabilistic import Decided, DecisionMethod, Measured
from ufim.textbook.steps import Itemset

MEANS = {
    DecisionMethod.COVERED: "covered",
    DecisionMethod.COUNT: "count",
    DecisionMethod.LOWER_BOUND: "lower bound",
    DecisionMethod.UPPER_BOUND: "upper bound",
    DecisionMethod.EXACT: "exact",
}
_KEY = (
    "n is the count (▼), μ the expected support (●). The bar spans the bounds, and the upright line is λ. ★ is maximal."
)


class PmfitPicture:
    """A place for each of these nodes that starts with a frequent item. `order` has those, rarest first."""

    def __init__(self, nodes: Iterable[Measured], order: Itemset, threshold: int) -> None:
        self.order, self.threshold = order, threshold
        self.measured = {each.itemset: each for each in nodes if each.itemset[0] in order}
        placed = sorted(self.measured, key=lambda node: [order.index(item) for item in node])
        details = [*map(_detail, self.measured.values()), "✓ covered"]
        self.layout = Layout(
            (), ((node[:-1], node) for node in placed), map(self._title, placed), details, SMALL_HEIGHT
        )

    def searched(self, decided: Mapping[Itemset, Decided], maximal: Collection[Itemset], focus: Itemset) -> Markup:
        """The nodes decided so far, and the path to the one in focus."""
        boxes = {node: self._marked(step, node in maximal) for node, step in decided.items() if node in self.measured}
        if focus and focus not in boxes:
            boxes[focus] = self._box(focus)
        for node in (focus[: length + 1] for length in range(len(focus))):
            boxes[node] = boxes[node]._replace(state="focus" if node == focus else "lit")
        return self._draw(boxes)

    def whole(self, supports: Mapping[Itemset, int], maximal: Collection[Itemset]) -> Markup:
        """Every frequent itemset, with its probabilistic support."""
        boxes = {}
        for node, support in supports.items():
            state, star = ("good", "★ ") if node in maximal else ("", "")
            boxes[node] = self._box(node)._replace(colour=GOOD, state=state, tag=f"{star}◆ {support:,}")
        return self._draw(boxes)

    def _draw(self, boxes: Mapping[Itemset, Box]) -> Markup:
        return (*self.layout.draw(boxes).markup, *remark(_KEY))

    def _title(self, node: Itemset) -> str:
        return "".join(node) if all(len(item) == 1 for item in self.order) else "+ " * (len(node) > 1) + node[-1]

    def _box(self, node: Itemset) -> Box:
        measured = self.measured[node]
        hint = (
            f"{written(node)}: count {measured.count:,}, expected support {number(measured.expected_support)}, bounds "
            f"{number(measured.lower)} to {number(measured.upper)}."
        )
        inside = small_line(measured, self.threshold, self.layout.box_width)
        return Box(self._title(node), _detail(measured), MUTED, hint=hint, inside=inside)

    def _marked(self, decided: Decided, is_maximal: bool) -> Box:
        state, sign = ("good", "★") if is_maximal else ("", "✓") if decided.frequent else ("bad", "✗")
        tag = f"{sign} {MEANS[decided.method].split()[0]}"
        return self._box(decided.itemset)._replace(colour=GOOD if decided.frequent else BAD, state=state, tag=tag)


def _detail(measured: Measured) -> str:
    return f"n{measured.count} μ{number(float(f'{measured.expected_support:.3g}'))}"
