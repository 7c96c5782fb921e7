"""The PMFIT drawn: a plain node for each itemset, with the sign of its verdict."""

from collections.abc import Collection, Iterable, Mapping

from ufim.figures.style import ACCENT, BAD, GOOD
from ufim.lessons.stage.nodes import Boxes, TreeLayout, shortened
from ufim.lessons.stage.shapes import Drawing, Shape, key
from ufim.model.words import braces
from ufim.textbook.probabilistic import Decided
from ufim.textbook.steps import Itemset


def node_key(node: Itemset) -> str:
    return key("pmfit", *node)


class PmfitPicture:
    """A place for each of these nodes that starts with a frequent item. `order` has those, rarest first."""

    def __init__(self, nodes: Iterable[Itemset], order: Itemset, details: Iterable[str] = ("✓",)) -> None:
        placed = sorted((n for n in nodes if n[0] in order), key=lambda node: [order.index(item) for item in node])
        is_short = all(len(item) == 1 for item in order)
        self.labels = {n: "".join(n) if is_short else "+ " * (len(n) > 1) + shortened(n[-1], 16) for n in placed}
        self.boxes = Boxes(self.labels.values(), details, stacked=True)
        self.layout = TreeLayout((), ((node[:-1], node) for node in placed), (self.boxes.width, self.boxes.height))

    def searched(self, decided: Mapping[Itemset, Decided], maximal: Collection[Itemset], focus: Itemset) -> Drawing:
        """The nodes decided so far, and the path to the one in focus."""
        looks = {
            node: ("★" if node in maximal else "✓", GOOD) if step.frequent else ("✗", BAD)
            for node, step in decided.items()
            if node in self.labels
        }
        if focus:
            looks.setdefault(focus, ("?", ACCENT))
        states = {focus[:length]: "lit" for length in range(len(focus))} | {focus: "focus"}
        return self._draw({node: self._node(node, *look, states.get(node, "")) for node, look in looks.items()})

    def whole(self, details: Mapping[Itemset, str], visited: Collection[Itemset]) -> Drawing:
        """Every frequent itemset. Those that the search never visited are ghosts."""
        return self._draw({n: self._node(n, text, GOOD, "ghost" * (n not in visited)) for n, text in details.items()})

    def _node(self, node: Itemset, detail: str, colour: str, state: str) -> Shape:
        # A child is made of its parent and one of the root's children.
        origins = (node_key(node[:-1]), node_key(node[-1:])) if len(node) > 1 and detail == "?" else ()
        place, label = self.layout.places[node], self.labels[node]
        look = {"colour": colour, "state": state, "hint": braces(node)}
        return self.boxes.shape(node_key(node), place, label, detail, origins=origins, turn=len(node), **look)

    def _draw(self, nodes: Mapping[Itemset, Shape]) -> Drawing:
        edges = [self.layout.edge_to(node, shape) for node, shape in nodes.items()]
        return Drawing(
            self.layout.width, self.layout.height, [*edges, self.layout.root_shape("pmfit"), *nodes.values()]
        )
