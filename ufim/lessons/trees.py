"""UF-trees drawn as they stand."""

from collections.abc import Mapping, Sequence
from typing import cast

from ufim.figures.style import item_colour
from ufim.lessons.drawing import Box, Drawing, Layout
from ufim.lessons.wording import node_text
from ufim.model.words import braces, counted, number
from ufim.textbook.steps import Inserting, NodeReached, Step
from ufim.textbook.tree import Node, Tree

NEW = "new"
TREE_KEY = "A node shows its item, then its probability ×count. Hover over it for more."


def draw_tree(tree: Tree) -> Drawing:
    """A picture of a tree, which a notebook shows and `to_svg()` saves.

    >>> from ufim.samples import SAMPLES
    >>> from ufim.textbook import trace
    >>> from ufim.textbook.steps import TreeStarted
    >>> steps = trace(SAMPLES["example-3.1"].load(), min_count=1)
    >>> trees = [step.tree for step in steps if isinstance(step, TreeStarted)]
    >>> draw_tree(trees[0]).to_svg().count('class="node')
    10
    """
    return TreePicture(tree).draw()


class TreePicture:
    """A tree's layout, with the `counts` to show in it. A lesson starts `empty`, and fills them in step by step.

    For a tree that keeps more than one count in a node, override `detail`.
    """

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.counts = {node: tree.count(node) for node in tree}
        self.layout = Layout(
            tree.root,
            ((node.parent, node) for node in self.counts),
            {node.item for node in self.counts},
            [*map(self.detail, self.counts), *map(self._edge, self.counts)],
            may_turn=True,
        )
        self._boxes: dict[tuple[Node, float], Box] = {}

    @classmethod
    def empty(cls, tree: Tree) -> "TreePicture":
        """A finished tree's picture, as it was before its first path."""
        picture = cls(tree)
        picture.counts = {}
        return picture

    def take_in(self, steps: Sequence[Step], at: int) -> dict[Node, str]:
        """Show the whole path that step `at` inserts. Returns a tag for each of its nodes, from the root down."""
        inserting = cast(Inserting, steps[at])
        reached = cast(Sequence[NodeReached], steps[at + 1 : at + 1 + len(inserting.kept)])
        self.counts |= {each.node: each.count for each in reached}
        return {each.node: NEW if each.is_new else f"+{number(inserting.path.count)}" for each in reached}

    def detail(self, node: Node) -> str:
        return f"{number(node.probability)} ×{number(self.counts[node])}"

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

        The node links of the item `linked` are shown.
        """
        states = dict.fromkeys(lit, "lit") | dict.fromkeys(focus, "focus")
        boxes = {}
        for node in self.counts:
            box, state, tag = self._box(node), states.get(node, "dim" if dim else ""), (tags or {}).get(node, "")
            boxes[node] = box._replace(state=state, tag=tag) if state or tag else box
        return self.layout.draw(boxes, self.nodes_of(linked) if linked is not None else ())

    def _box(self, node: Node) -> Box:
        key = (node, self.counts[node])
        if key not in self._boxes:
            colour = item_colour(node.item)
            self._boxes[key] = Box(node.item, self.detail(node), colour, hint=self._hint(node), edge=self._edge(node))
        return self._boxes[key]

    def _edge(self, node: Node) -> str:
        """A projected tree's branch is headed by the probability of the tree's own itemset."""
        return f"{number(node.suffix)} ×" if self.tree.itemset and node.parent is self.tree.root else ""

    def _hint(self, node: Node) -> str:
        count, itemset = self.counts[node], self.tree.itemset
        path = ", ".join(map(node_text, node.lineage()))
        along = f", along with {braces(sorted(itemset))} at {number(node.suffix)}" if itemset else ""
        factors = [node.suffix] * bool(itemset) + [node.probability, count]
        return (
            f"The path {path} stands for {counted(round(count), 'transaction')}{along}. This node adds "
            f"{' × '.join(map(number, factors))} = {number(node.suffix * node.probability * count)} "
            f"to the expected support of {braces(sorted([*itemset, node.item]))}."
        )
