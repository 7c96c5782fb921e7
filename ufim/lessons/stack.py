"""The stack of projections while a tree is mined, and how its top is shown beside its parent."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ufim.lessons.frames import Column, Markup, Panel
from ufim.lessons.markup import Row, chip, remark, table
from ufim.lessons.trees import TreePicture
from ufim.lessons.wording import written
from ufim.model.words import number
from ufim.textbook.steps import Counted, Itemset
from ufim.textbook.tree import Node, Path


@dataclass
class Projection:
    """What is known so far of one itemset's projection. The global tree is that of the empty itemset."""

    itemset: Itemset
    paths: list[Path] = field(default_factory=list)
    counts: dict[str, Counted] = field(default_factory=dict)
    picture: TreePicture | None = None

    @property
    def name(self) -> str:
        return f"{written(self.itemset)}-projected tree" if self.itemset else "Global tree"

    @property
    def drawn(self) -> TreePicture:
        """The picture of a tree that is known to have been started."""
        assert self.picture is not None
        return self.picture


class Focus(NamedTuple):
    """What a frame points at: special drawings of the parent tree and of the top's own, an item, a prefix path."""

    parent: Markup = ()
    own: Markup = ()
    item: str | None = None
    path: Path | None = None


NO_FOCUS = Focus()


class Stack:
    """The global tree is at the bottom, and never leaves."""

    def __init__(self, picture: TreePicture, counts: Sequence[Counted]) -> None:
        self._projections = [Projection((), [], {each.itemset[0]: each for each in counts if each.frequent}, picture)]
        self._tree_share = min(max(1.25, picture.layout.width / 320), 1.8)

    def __iter__(self) -> Iterator[Projection]:
        return iter(self._projections)

    @property
    def top(self) -> Projection:
        return self._projections[-1]

    @property
    def parent(self) -> Projection:
        """The one below the top. The global tree stands in for its own."""
        return self._projections[-2:][0]

    def push(self, itemset: Itemset) -> None:
        self._projections.append(Projection(itemset))

    def return_to(self, itemset: Itemset) -> TreePicture:
        """Leave the finished projections, up to the tree in which this itemset's last item is taken."""
        del self._projections[len(itemset) :]
        return self.top.drawn

    def unwind(self) -> None:
        del self._projections[1:]

    def lit(self, paths: Sequence[Path], item: str | None = None) -> Markup:
        """The parent tree with these paths lit. In focus are their nodes of `item`, or else their last nodes."""
        last = self.top.itemset[-1]
        lit = [node for path in paths for node in source_of(path).lineage()]
        focus = [node for node in lit if node.item == (item or last)]
        return self.parent.drawn.draw(focus, lit=lit, linked=last, dim=True).markup

    def columns(self, focus: Focus, verdict_on: Callable[[Counted], str], why_no_tree: str) -> list[Column]:
        """The parent tree, then the tables of the projection on top, then its own tree."""
        top = self.top
        rows = [
            Row([chip(name), number(each.support), verdict_on(each)], "focus" if name == focus.item else "")
            for name, each in top.counts.items()
        ]
        supports = table(["item", "support", ""], rows, most=5 if top.itemset else 10) if rows else ()
        if top.itemset:
            tables = [
                Panel(f"Prefix paths of {written(top.itemset)}", _paths_table(top, focus)),
                Panel(f"Support together with {written(top.itemset)}", supports),
            ]
            parent = focus.parent or self.lit(top.paths)
            own = Panel(top.name, focus.own or (top.picture.draw().markup if top.picture else remark(why_no_tree)))
        else:
            tables = [Panel("Header table", supports)]
            parent = focus.parent or top.drawn.draw().markup
            own = Panel("Projected tree", remark("Each item's projected tree is built here."))
        return [
            Column(self._tree_share, [Panel(self.parent.name, parent)]),
            Column(1, tables, even=True),
            Column(1, [own]),
        ]


def source_of(path: Path) -> Node:
    """The node that a prefix path was read from."""
    assert isinstance(path.source, Node)
    return path.source


def _paths_table(projection: Projection, focus: Focus) -> Markup:
    dropped = {name for name, each in projection.counts.items() if not each.frequent}
    rows = []
    for path in projection.paths:
        states = {name: "gone" if name in dropped else "focus" if name == focus.item else "" for name, _ in path.cells}
        cells = "".join(chip(name, probability, states[name]) for name, probability in path.cells)
        rows.append(Row([number(path.suffix), cells, number(path.count)], "focus" if path == focus.path else ""))
    return table(["P", "path", "count"], rows, most=5) if rows else ()
