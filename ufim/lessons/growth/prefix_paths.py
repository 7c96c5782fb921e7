"""An item's prefix paths, lifted out of their tree: a column for each path, and a row for each item on them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import cast

from ufim.figures.style import MUTED, item_colour
from ufim.lessons.pictures.header_table import HeaderTable
from ufim.lessons.stage.frames import Picture, Question
from ufim.lessons.stage.nodes import GAP_BESIDE, MARGIN, Boxes, Point, edge
from ufim.lessons.stage.shapes import Drawing, Shape, Text, key
from ufim.lessons.trees import TreePicture
from ufim.lessons.wording import Parts, factor, product, written
from ufim.model.words import number
from ufim.textbook.steps import Counted, Itemset
from ufim.textbook.tree import Node, Path

_TOP, _GAP_BELOW = 38, 16
_MOST_BESIDE_THE_TREE = 4


class PrefixPaths:
    """Each column ends in its path's own node, which shows P, the probability of the `itemset` there, and the count."""

    def __init__(self, name: str, itemset: Itemset, parent: TreePicture) -> None:
        self.name, self.itemset, self.parent = name, itemset, parent
        self.paths: Sequence[Path] = list(parent.tree.prefix_paths(itemset[-1]))
        self.sources = [cast(Node, path.source) for path in self.paths]
        self.above = [node for source in self.sources for node in source.lineage()[:-1]]
        on_paths = {node.item for node in self.above}
        self.notation, items = parent.notation, [item for item in parent.header.items if item in on_paths]
        self.header = HeaderTable(name, items, {}, signed=True, heading=self.notation.heading)
        self._boxes = Boxes(on_paths, map(self._value, self.above))
        self._feet = Boxes(*zip(*map(self._foot, self.paths), strict=True))

    def cell_key(self, at: int, item: str) -> str:
        return f"{self.name}/{key('path', at, item)}"

    def add(self, step: Counted) -> None:
        self.header.supports[step.itemset[-1]], self.header.signs[step.itemset[-1]] = step.support, step.frequent

    def picture(self, focus: str | None = None) -> Picture:
        pitch, width = self._boxes.height + _GAP_BELOW, max(self._boxes.width, self._feet.width)
        rows = {item: _TOP + self._boxes.height / 2 + at * pitch for at, item in enumerate(self.header.items)}
        bottom = _TOP + len(rows) * pitch + self._feet.height / 2
        states = {item: "gone" for item, frequent in self.header.signs.items() if not frequent}
        if focus is not None:
            states.setdefault(focus, "focus")
        shapes = list(self.header.shapes(rows, states))
        for at in range(len(self.paths)):
            x = self.header.width + MARGIN + width / 2 + at * (width + GAP_BESIDE)
            shapes += self._column(at, (x, bottom), rows, states)
        right = self.header.width + MARGIN + len(self.paths) * (width + GAP_BESIDE)
        drawing = Drawing(right, bottom + self._feet.height / 2 + MARGIN, shapes)
        name = written(self.itemset)
        return Picture(self.name, f"Prefix paths of {name}", drawing, self.notation.paths_legend.format(name=name))

    def terms(self, item: str) -> list[Parts]:
        """The sum for the itemset with `item`. Paths with equal probabilities share a term, and add up their counts."""
        if not self.notation.has_probabilities:
            return [[factor(self.paths[at].count, 2, f"{self._foot_key(at)}/value")] for at in self._holding(item)]
        alike: dict[tuple[float, float], list[int]] = {}
        for at, probability in self._holding(item).items():
            alike.setdefault((self.paths[at].suffix, probability), []).append(at)
        return [
            product(
                factor(suffix, 0, *(f"{self._foot_key(at)}/value" for at in group)),
                factor(probability, 1, *(f"{self.cell_key(at, item)}/value" for at in group)),
                [factor(self.paths[at].count, 2, f"{self._foot_key(at)}/count") for at in group],
            )
            for (suffix, probability), group in alike.items()
        ]

    def ask_support(self, step: Counted, tree: Picture) -> Question:
        """Call it before `add`."""
        item, name, count = step.itemset[-1], written(self.itemset), self.notation.count
        holding = [(self.paths[at], self.sources[at], probability) for at, probability in self._holding(item).items()]

        def ancestors_count(source: Node) -> float:
            return next(self.parent.counts[node] for node in source.lineage() if node.item == item)

        mistakes: dict[str | float, str] = {
            sum(path.suffix * p for path, _, p in holding): f"You left out the {count}s.",
            sum(path.suffix * path.count for path, _, _ in holding): f"You left out the probability of {item}.",
            sum(p * path.count for path, _, p in holding): f"You left out P, the probability of {name}.",
            sum(path.suffix * p * ancestors_count(source) for path, source, p in holding): (
                f"You took the {count} of the ancestor {item}. A path has the {count} of its own last node."
            ),
        }
        prompt = f"From the prefix paths of {name}, work out the {self.notation.sum_gives} of {written(step.itemset)}."
        beside = tree if len(self.paths) <= _MOST_BESIDE_THE_TREE else None
        return Question(prompt, step.support, self.picture(item), beside, mistakes=mistakes)

    def ask_paths(self, tree: Picture) -> Question:
        item, keys = self.itemset[-1], self.parent.keys
        return Question(
            f"Select every node that is on a prefix path of {item}.",
            tuple(dict.fromkeys(keys[node] for node in self.above)),
            tree,
            pickable=tuple(keys.values()),
            several=True,
            mistakes={keys[node]: f"A prefix path ends just above {item}." for node in self.parent.nodes_of(item)},
        )

    def _column(self, at: int, foot: Point, rows: Mapping[str, float], states: Mapping[str, str]) -> Iterator[Shape]:
        """An item without a row is left out: a SUF-tree also holds items that are known to be infrequent."""
        path, source, (x, _) = self.paths[at], self.sources[at], foot
        above = [node for node in source.lineage()[:-1] if node.item in rows]

        def lifted(boxes: Boxes, name: str, place: Point, node: Node, *texts: str, state: str = "") -> Shape:
            colour, origins = item_colour(node.item), (self.parent.keys[node],)
            return boxes.shape(name, place, *texts, colour=colour, state=state, origins=origins, turn=at)

        yield Shape(f"{self._foot_key(at)}/title", x, 17, (Text(0, 0, f"path {at + 1}", colour=MUTED),), turn=at)
        if above:
            yield edge(self._foot_key(at), (x, rows[above[0].item]), foot, turn=at)
        for node in above:
            name, place, state = self.cell_key(at, node.item), (x, rows[node.item]), states.get(node.item, "")
            yield lifted(self._boxes, name, place, node, node.item, self._value(node), state=state)
        yield lifted(self._feet, self._foot_key(at), foot, source, *self._foot(path))

    def _value(self, node: Node) -> str:
        return number(node.probability) * self.notation.has_probabilities

    def _foot(self, path: Path) -> tuple[str, str, str]:
        if self.notation.has_probabilities:
            return "P", number(path.suffix), f"×{number(path.count)}"
        return self.itemset[-1], number(path.count), ""

    def _holding(self, item: str) -> dict[int, float]:
        return {at: dict(path.cells)[item] for at, path in enumerate(self.paths) if item in dict(path.cells)}

    def _foot_key(self, at: int) -> str:
        return f"{self.name}/foot/{at}"
