"""UF-trees drawn as they stand, with their header table."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from ufim.figures.style import ACCENT, item_colour
from ufim.lessons.notation import Notation, UfNotation
from ufim.lessons.pictures.header_table import LEAST_PITCH, HeaderTable
from ufim.lessons.stage.frames import Factor
from ufim.lessons.stage.nodes import GAP_BESIDE, MARGIN, Boxes, TreeLayout, shortened, tag
from ufim.lessons.stage.shapes import PAPER, Drawing, Path, Rect, Shape, Text, key, text_width
from ufim.lessons.wording import factor, node_text, written
from ufim.model.words import counted, number
from ufim.textbook.tree import Node, Tree

NEW = "new"
TREE_LEGEND = UfNotation.legend


def draw_tree(tree: Tree) -> Drawing:
    """A picture of a tree and its header table, which a notebook shows and `to_svg()` saves.

    >>> from ufim.samples import SAMPLES
    >>> from ufim.textbook import trace
    >>> from ufim.textbook.steps import TreeStarted
    >>> steps = trace(SAMPLES["example-3.1"].load(), min_count=1)
    >>> trees = [step.tree for step in steps if isinstance(step, TreeStarted)]
    >>> draw_tree(trees[0]).to_svg().count(">×")
    10
    """
    depths = {item: max(len(node.lineage()) for node in nodes) for item, nodes in tree.links.items()}
    order = sorted(depths, key=depths.__getitem__)
    picture = TreePicture(tree, HeaderTable("tree", order, {item: tree.support(item) for item in order}))
    for at, node in enumerate(tree):
        picture.show(node, f"tree/node/{at}")
    return picture.draw()


class TreePicture:
    """A place for each node of a finished tree. It starts empty, and a lesson lets the paths `reach` its nodes.

    Its keys begin with the name of its `header`.
    """

    def __init__(self, tree: Tree, header: HeaderTable, notation: Notation = UfNotation) -> None:
        self.tree, self.header, self.name, self.notation = tree, header, header.name, notation
        nodes = list(tree)
        texts = [self._texts(node, tree.count(node)) for node in nodes]
        # A sum of caps can have more digits on its way than at its end.
        values = {value for value, _ in texts} | ({"0.000"} if notation.count == "cap" else set())
        self.boxes = Boxes(tree.links, values, {count for _, count in texts})
        self._has_suffixes = bool(tree.itemset) and notation.has_probabilities
        size, headroom = (self.boxes.width, self.boxes.height), 20 * self._has_suffixes
        self.layout = TreeLayout(tree.root, ((n.parent, n) for n in nodes), size, left=header.width, headroom=headroom)
        first, rows = self.layout.first_row, len(header.items)
        pitch = min(self.layout.pitch, max(LEAST_PITCH, (self.layout.height - first) / max(rows - 0.5, 1)))
        self._rows = {item: first + at * pitch for at, item in enumerate(header.items)}
        self.counts: dict[Node, float] = {}
        self.keys: dict[Node, str] = {}
        self._origins: dict[Node, tuple[str, ...]] = {}
        self._turns: dict[Node, int] = {}
        self._shapes: dict[Node, dict[str, Shape]] = {}

    def show(self, node: Node, name: str) -> None:
        """Show a node with its whole count, under this key."""
        self.counts[node], self.keys[node] = self.tree.count(node), name

    def reach(self, node: Node, count: float, path: int, origin: str = "") -> None:
        """Path number `path` makes or shares a node. Its item flies there from the thing with the key `origin`."""
        own = f"{self.name}/{key('node', path, node.item)}"
        self.counts[node] = count
        earlier = self._origins.get(node, ())
        if self.tree.itemset:
            self._origins[node], self._turns[node] = (origin, *earlier), 0
        else:
            # If the path had a node of its own before a probability was changed, that node merges into this one.
            merging = (own,) if node in self.keys else ()
            self._origins[node] = (origin, *earlier[1:], *merging)
            self._turns[node] = path * len(self.header.items) + len(node.lineage())
        self.keys.setdefault(node, own)
        self._shapes.pop(node, None)

    def nodes_of(self, item: str) -> list[Node]:
        """An item's nodes so far."""
        return [node for node in self.tree.links.get(item, ()) if node in self.counts]

    def draw(
        self,
        focus: Sequence[Node] = (),
        *,
        lit: Sequence[Node] = (),
        linked: str | None = None,
        tags: Mapping[Node, str] | None = None,
        dim: bool = False,
    ) -> Drawing:
        """Outline the nodes in `focus` and those `lit` on their paths, fading the rest if `dim`.

        The item `linked` is in focus in the header table, and its node links are shown.
        """
        states = dict.fromkeys(lit, "lit") | dict.fromkeys(focus, "focus")
        nodes = {node: self._shape(node, states.get(node, "dim" * dim)) for node in self.counts}
        shapes = [
            *(self.layout.edge_to(node, shape) for node, shape in nodes.items()),
            *(self._links(linked) if linked is not None else ()),
            *self.header.shapes(self._rows, {} if linked is None else {linked: "lit" if focus else "focus"}),
            self.layout.root_shape(self.root_key),
            *(self._branch_head(n, shape) for n, shape in nodes.items() if self._heads_a_branch(n)),
            *nodes.values(),
            *(tag(nodes[node], *self.layout.size, text) for node, text in (tags or {}).items()),
        ]
        height = max([self.layout.height, *(y + LEAST_PITCH / 2 + MARGIN / 2 for y in self._rows.values())])
        return Drawing(self.layout.width, height, shapes)

    @property
    def root_key(self) -> str:
        return f"{self.name}/root"

    def suffix_key(self, node: Node) -> str:
        """Of the probability that heads a node's branch in a projected tree."""
        return f"{self.keys[node.lineage()[0]]}/suffix"

    def label(self, node: Node) -> str:
        """A node in a sentence."""
        return node_text(node) if self.notation.has_probabilities else shortened(node.item, 22)

    def count_factor(self, node: Node) -> Factor:
        return factor(
            self.counts[node], 2, f"{self.keys[node]}/{'count' if self.notation.has_probabilities else 'value'}"
        )

    def probability_factors(self, node: Node) -> list[Factor]:
        """Those whose product is the probability, at this node, of its item with the tree's itemset."""
        suffix = [factor(node.suffix, 0, self.suffix_key(node))] * self._has_suffixes
        return [*suffix, factor(node.probability, 1, f"{self.keys[node]}/value")] * self.notation.has_probabilities

    def _texts(self, node: Node, count: float) -> tuple[str, str]:
        return (
            (number(node.probability), f"×{number(count)}") if self.notation.has_probabilities else (number(count), "")
        )

    def _shape(self, node: Node, state: str) -> Shape:
        known = self._shapes.setdefault(node, {})
        if state not in known:
            (*above, _), origins = node.lineage(), self._origins.get(node, ())
            walks = not self.tree.itemset and any(origins[:1])
            known[state] = self.boxes.shape(
                self.keys[node],
                self.layout.places[node],
                node.item,
                *self._texts(node, self.counts[node]),
                colour=item_colour(node.item),
                state=state,
                origins=tuple(filter(None, origins)),
                via=(self.root_key, *(self.keys[each] for each in above)) if walks else (),
                turn=self._turns.get(node, 0),
                hint=self._hint(node),
            )
        return known[state]

    def _heads_a_branch(self, node: Node) -> bool:
        return self._has_suffixes and node.parent is self.tree.root

    def _branch_head(self, node: Node, shape: Shape) -> Shape:
        """A projected tree's branch is headed by the probability of the tree's own itemset."""
        text = f"P = {number(node.suffix)}"
        span = text_width(text)
        marks = Rect(-span / 2, -9, span, 18, PAPER), Text(0, 0, text, key=self.suffix_key(node))
        return Shape(
            f"{shape.key}/head", shape.x, shape.y - self.boxes.height / 2 - 15, marks, "dim" * (shape.state == "dim")
        )

    def _links(self, item: str) -> Iterator[Shape]:
        half, nodes = self.boxes.width / 2, sorted(self.nodes_of(item), key=self.layout.places.__getitem__)
        places = [(self.header.width - half - 4, self._rows[item]), *map(self.layout.places.__getitem__, nodes)]
        for turn, (node, ((x1, y1), (x2, y2))) in enumerate(zip(nodes, pairwise(places), strict=True)):
            across, down = x2 - x1 - 2 * half, y2 - y1
            curve = f"M0 0C{across / 2:g} 0 {across / 2:g} {down:g} {across:g} {down:g}"
            if across > 3 * GAP_BESIDE:
                # A long link runs through the gap below the boxes, so as not to seem to join those in between.
                lane, side = min(down, 0) + self.boxes.height / 2 + 7, GAP_BESIDE / 2
                curve = f"M0 0H{side:g}V{lane:g}H{across - side:g}V{down:g}H{across:g}"
            line = Path(curve, stroke=ACCENT, thickness=2.6, dashes="5 3")
            yield Shape(f"{self.keys[node]}/link", x1 + half, y1, (line,), "link", turn=turn)

    def _hint(self, node: Node) -> str:
        count, itemset = self.counts[node], self.tree.itemset
        if not self.notation.has_probabilities:
            path = ", ".join(each.item for each in node.lineage())
            return f"The path {path} has the {self.notation.count} {number(count)}."
        path = ", ".join([*map(node_text, node.lineage()[:-1]), f"{node.item}:{number(node.probability)}"])
        along = f", along with {written(itemset)} at {number(node.suffix)}" if itemset else ""
        factors = [node.suffix] * bool(itemset) + [node.probability, count]
        return (
            f"The path {path} stands for {counted(round(count), 'transaction')}{along}. This node adds "
            f"{' × '.join(map(number, factors))} = {number(node.suffix * node.probability * count)} "
            f"to the expected support of {written([*itemset, node.item])}."
        )
