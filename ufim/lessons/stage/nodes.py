"""Nodes, edges and tags as shapes, and a place for each node of any tree."""

from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import Any

import networkx as nx

from ufim.figures.style import ACCENT, MUTED
from ufim.lessons.stage.limits import MAX_NODES, LessonTooLarge
from ufim.lessons.stage.shapes import INK, PAPER, Mark, Path, Rect, Shape, Text, text_width

Point = tuple[float, float]

MARGIN, GAP_BESIDE, GAP_BELOW = 12, 12, 26
LINE_HEIGHT, ROOT_HEIGHT = 20, 26
_PADDING = 7
_WIDEST_NAME_IN_LINE = 62


def shortened(name: str, letters: int = 18) -> str:
    """Cut in the middle, as names that start alike often end differently.

    >>> shortened("hanging heart candle holder, red")
    'hanging hea…r, red'
    """
    return name if len(name) <= letters else f"{name[: letters - 7]}…{name[-6:]}"


def outline(width: float, height: float, colour: str, state: str = "") -> tuple[Mark, ...]:
    """A tinted box around (0, 0). Its border is heavy in `focus`, dark if `lit`, and dashed if it is to go."""
    stroke, thickness = {"focus": (INK, 3), "lit": (INK, 1.8)}.get(state.rpartition(" ")[2], (colour, 1.5))
    box = Rect(-width / 2, -height / 2, width, height, PAPER, radius=8)
    dashes, opacity = ("4 3", 0.04) if state.startswith(("gone", "ghost")) else ("", 0.22)
    return box, box._replace(fill=colour, opacity=opacity, stroke=stroke, thickness=thickness, dashes=dashes)


class Boxes:
    """Nodes of one size, large enough for any of these names, values and counts: `a:0.9 ×3`.

    Long names, or all if `stacked`, get a line of their own. The parts' keys end in `/value` and `/count`.
    """

    def __init__(
        self,
        names: Iterable[str],
        values: Iterable[str] = (),
        counts: Iterable[str] = (),
        *,
        stacked: bool = False,
        letters: int = 18,
    ) -> None:
        self._letters, names = letters, [shortened(each, letters) for each in names]
        name, value, count = (max(map(text_width, texts), default=0) for texts in (names, values, counts))
        self.stacked = bool(value) and (stacked or name > _WIDEST_NAME_IN_LINE)
        numbers = value + (count and count + 6)
        self._name, self._numbers = name + 6 * bool(value), numbers
        self.width = round(max(name, numbers, 24) if self.stacked else max(self._name + numbers, 24)) + 2 * _PADDING
        self.height = 10 + LINE_HEIGHT * (1 + self.stacked)

    def marks(self, key: str, name: str, value: str, count: str, colour: str, state: str) -> tuple[Mark, ...]:
        name, y = shortened(name, self._letters), LINE_HEIGHT / 2 * self.stacked
        left = -self._numbers / 2 if self.stacked else _PADDING - self.width / 2 + self._name
        if self.stacked or not value:
            texts = [Text(0, -y, name, bold=True)]
        else:
            texts = [Text(left - 1, 0, f"{name}:", "end", bold=True)]
        if value:
            x, anchor = (0, "middle") if self.stacked and not count else (left, "start")
            texts.append(Text(x, y, value, anchor, key=f"{key}/value"))
        if count:
            texts.append(Text(left + self._numbers, y, count, "end", bold=True, key=f"{key}/count"))
        return (*outline(self.width, self.height, colour, state), *texts)

    def shape(
        self,
        key: str,
        at: Point,
        name: str,
        value: str = "",
        count: str = "",
        *,
        colour: str = MUTED,
        state: str = "",
        **motion: Any,
    ) -> Shape:
        return Shape(key, *at, self.marks(key, name, value, count, colour, state), state, **motion)


def tag(node: Shape, width: float, height: float, text: str, colour: str = ACCENT) -> Shape:
    """A word on a node's upper right corner: "new", "+1"."""
    span = text_width(text) + 8
    marks = Rect(-span, -9, span, 18, colour, radius=9), Text(-span / 2, -1, text, bold=True, colour="#FFFFFF")
    return Shape(f"{node.key}/tag", node.x + width / 2 + 10, node.y - height / 2 - 6, marks, turn=node.turn)


@lru_cache(4096)
def edge(key: str, start: Point, end: Point, state: str = "", turn: int = 0) -> Shape:
    """From a parent's lower side to its child's upper side. `state` is the child's."""
    across, down = end[0] - start[0], end[1] - start[1]
    bend = min(down, GAP_BELOW)  # It ends early, which leaves a straight piece for a label.
    curve = f"M0 0C0 {bend * 0.6:g} {across:g} {bend * 0.2:g} {across:g} {bend:g}V{down:g}"
    stroke, thickness = (INK, 2.6) if state in ("focus", "lit") else (MUTED, 1.5)
    line = Path(curve, stroke=stroke, thickness=thickness, dashes="4 3" * state.startswith(("gone", "ghost")))
    return Shape(f"{key}/edge", *start, (line,), state.removesuffix("focus").strip(), turn=turn)


class TreeLayout:
    """A place for every node that a tree will ever have, so that nodes stay where they are as it grows.

    `edges` are (parent, child) pairs, siblings from left to right. Leaves stand side by side from `left` on, and a
    parent midway above its children. A tree always grows downwards. Rows are `gap` apart, and `headroom` is added
    below the root.
    """

    def __init__(
        self,
        root: Hashable,
        edges: Iterable[tuple[Hashable, Hashable]],
        size: Point,
        *,
        left: float = 0,
        headroom: float = 0,
        gap: float = GAP_BELOW,
    ) -> None:
        graph = nx.DiGraph(list(edges))
        graph.add_node(root)
        if len(graph) - 1 > MAX_NODES:
            raise LessonTooLarge
        self.root, self.size = root, size
        self.parents = {child: parent for parent, child in graph.edges}
        width, height = size
        self.first_row = 4 + ROOT_HEIGHT + GAP_BELOW + headroom + height / 2
        self.pitch = height + gap
        depths = nx.single_source_shortest_path_length(graph, root)
        self.places: dict[Any, Point] = {}
        """Each node's middle."""
        next_leaf = left + MARGIN + width / 2
        for node in nx.dfs_postorder_nodes(graph, root):
            if below := [self.places[child][0] for child in graph[node]]:
                x = (below[0] + below[-1]) / 2
            else:
                x, next_leaf = next_leaf, next_leaf + width + GAP_BESIDE
            depth = depths[node]
            self.places[node] = x, self.first_row + (depth - 1) * self.pitch if depth else 4 + ROOT_HEIGHT / 2
        self.width = max(x for x, _ in self.places.values()) + width / 2 + MARGIN
        self.height = max(y for _, y in self.places.values()) + height / 2 + MARGIN

    def root_shape(self, key: str, label: str = "root", state: str = "") -> Shape:
        width = text_width(label) + 16
        ring = Rect(-width / 2, -ROOT_HEIGHT / 2, width, ROOT_HEIGHT, PAPER, stroke=MUTED, radius=ROOT_HEIGHT / 2)
        return Shape(key, *self.places[self.root], (ring, Text(0, 0, label)), state)

    def edge_to(self, node: Hashable, shape: Shape) -> Shape:
        parent = self.parents[node]
        (x, y), half = self.places[parent], self.size[1] / 2
        start = x, y + (ROOT_HEIGHT / 2 if parent == self.root else half)
        return edge(shape.key, start, (shape.x, shape.y - half), shape.state, shape.turn)
