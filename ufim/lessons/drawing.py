"""Any tree of boxes as SVG. It is styled by attributes alone, so that a saved file looks the same in every program."""

import textwrap
import unicodedata
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from itertools import pairwise
from typing import Any, NamedTuple

import networkx as nx

from ufim.figures.style import ACCENT, BAD, GOOD, MUTED
from ufim.lessons.frames import Markup
from ufim.lessons.limits import MAX_NODES, LessonTooLarge

_MARGIN, _GAP_BESIDE, _GAP_BELOW = 14, 14, 24
_LINE, _LETTER, _LETTERS_IN_A_LINE = 17, 8.4, 12
_ROOT_WIDTH, _ROOT_HEIGHT = 46, 24
_MOST_ENLARGED = 1.35
_WIDE, _WORTH_TURNING = 600, 1.1
_TAG_COLOURS = {"good": GOOD, "bad": BAD}


class Box(NamedTuple):
    """A node as it looks in one frame."""

    title: str
    detail: str = ""
    """A line below the title."""
    colour: str = MUTED
    state: str = ""
    """`focus` (heavy outline), `lit` (on the path in focus), `dim`, `gone` or `bad` (both dashed), or `good`."""
    tag: str = ""
    """A word on its corner: "new", "+1"."""
    hint: str = ""
    """Explains it on hovering."""
    edge: str = ""
    """A label on the edge from its parent."""
    inside: str = ""
    """Further SVG, whose origin is the middle of the box's lower side."""


@dataclass(frozen=True)
class Drawing:
    """A finished picture. A notebook shows it, and `markup` goes into a `Panel`."""

    markup: Markup

    def to_svg(self) -> str:
        opening, *rest = self.markup
        return "".join([opening, '<rect width="100%" height="100%" fill="#fff"/>', *rest])

    def _repr_svg_(self) -> str:
        return self.to_svg()


def svg(width: float, height: float, pieces: Iterable[str]) -> Drawing:
    """Wrap shapes into a drawing that the player scales to its panel. Paint text in `currentColor`."""
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="drawing" width="{width:g}" height="{height:g}" '
        f'viewBox="0 0 {width:g} {height:g}" preserveAspectRatio="xMidYMin meet" color="#1B2433" font-size="14" '
        f'font-family="Source Sans, Helvetica, Arial, sans-serif" text-anchor="middle" '
        f'style="max-width:{width * _MOST_ENLARGED:.0f}px">'
    )
    return Drawing((opening, *pieces, "</svg>"))


class Layout:
    """A place for every node that the tree will ever have, so that nodes stay where they are as it grows.

    `edges` are (parent, child) pairs of any hashable keys, siblings from left to right. Boxes are made large enough
    for each of `titles` and `details`, with `room` more pixels at the bottom for `Box.inside`. With `may_turn`, a
    tree that would be too wide for a narrow panel grows from left to right instead.
    """

    def __init__(
        self,
        root: Hashable,
        edges: Iterable[tuple[Hashable, Hashable]],
        titles: Iterable[str],
        details: Iterable[str],
        room: int = 0,
        may_turn: bool = False,
    ) -> None:
        self.root = root
        self.graph = nx.DiGraph(list(edges))
        self.graph.add_node(root)
        if len(self.graph) - 1 > MAX_NODES:
            raise LessonTooLarge
        wrapped = [_wrapped(title) for title in titles]
        widths = [_width(line) for lines in wrapped for line in lines] + [0.86 * _width(each) for each in details]
        self.box_width = round(max([40, *widths]) + 12)
        self.title_lines = max(map(len, wrapped), default=1)
        self.box_height = (self.title_lines + 1) * _LINE + 8 + room
        upright = self._arrange(turned=False)
        if may_turn and upright > _WIDE and self._arrange(turned=True) * _WORTH_TURNING > upright:
            self._arrange(turned=False)

    def draw(self, boxes: Mapping[Any, Box], links: Sequence[Hashable] = ()) -> Drawing:
        """The nodes that have a box. `links` are joined by a dotted line, from left to right."""
        edges, nodes = [], []
        for key, box in boxes.items():
            parent, corner = self._parents[key], self._top_middles[key]
            across, along = self._places[parent]
            start = across, along + (self._root_length if parent == self.root else self._length)
            edges.append(_edge(start, self._places[key], box.state))
            nodes.append(_box(corner, self.box_width, self.box_height, self.title_lines, self._turned, box))
        dotted = [self._link(*pair) for pair in pairwise(sorted(self._places[key] for key in links))]
        lines = ['<g transform="matrix(0 1 1 0 0 0)">' if self._turned else "<g>", *edges, *dotted, "</g>"]
        return svg(self.width, self.height, [*lines, self._root_shape(), *nodes])

    def _arrange(self, turned: bool) -> float:
        """Put leaves side by side and a parent midway between its children. Returns the drawing's longer side.

        A place is (across, along): the middle of the side by which the edge enters, as if the tree were upright.
        """
        self._turned = turned
        sizes = (self.box_width, self.box_height)
        self._breadth, self._length = sizes[::-1] if turned else sizes
        self._root_length = _ROOT_WIDTH if turned else _ROOT_HEIGHT
        first_row = 4 + self._root_length + (3 if turned else 2) * _GAP_BELOW
        depths = nx.single_source_shortest_path_length(self.graph, self.root)
        self._places: dict[Hashable, tuple[float, float]] = {}
        next_leaf = _MARGIN + self._breadth / 2
        for key in nx.dfs_postorder_nodes(self.graph, self.root):
            if below := [self._places[child][0] for child in self.graph[key]]:
                across = (below[0] + below[-1]) / 2
            else:
                across, next_leaf = next_leaf, next_leaf + self._breadth + _GAP_BESIDE
            along = first_row + (depths[key] - 1) * (self._length + _GAP_BELOW) if depths[key] else 4
            self._places[key] = across, along
        self._parents = {child: parent for parent, child in self.graph.edges}
        self._top_middles = {
            key: (along + self.box_width / 2, across - self.box_height / 2) if turned else (across, along)
            for key, (across, along) in self._places.items()
        }
        breadth = max(across for across, _ in self._places.values()) + self._breadth / 2 + _MARGIN
        length = max(along for _, along in self._places.values()) + self._length + _MARGIN
        self.width, self.height = (length, breadth) if turned else (breadth, length)
        return max(breadth, length)

    def _root_shape(self) -> str:
        across, along = self._places[self.root]
        x, y = (along + _ROOT_WIDTH / 2, across - _ROOT_HEIGHT / 2) if self._turned else (across, along)
        return (
            f'<rect x="{x - _ROOT_WIDTH / 2:g}" y="{y:g}" width="{_ROOT_WIDTH}" height="{_ROOT_HEIGHT}" rx="12" '
            f'fill="none" stroke="{MUTED}"/><text x="{x:g}" y="{y + 16.5:g}" fill="currentColor">root</text>'
        )

    def _link(self, left: tuple[float, float], right: tuple[float, float]) -> str:
        x1, x2 = left[0] + self._breadth / 2, right[0] - self._breadth / 2
        y1, y2 = left[1] + self._length / 2, right[1] + self._length / 2
        middle = (x1 + x2) / 2
        curve = f"C{middle:g} {y1:g} {middle:g} {y2:g} {x2:g} {y2:g}"
        if x2 - x1 > self._breadth + _GAP_BESIDE:
            # A long link runs through the gap above the boxes, so as not to seem to join those in between.
            lane, turn = max(left[1], right[1]) - _GAP_BELOW / 2 + 4, _GAP_BESIDE / 2
            curve = f"H{x1 + turn:g}V{lane:g}H{x2 - turn:g}V{y2:g}H{x2:g}"
        return (
            f'<path class="link" d="M{x1:g} {y1:g}{curve}" fill="none" '
            f'stroke="{ACCENT}" stroke-width="2.4" stroke-dasharray="0.1 5" stroke-linecap="round"/>'
        )


@lru_cache(4096)
def _edge(start: tuple[float, float], end: tuple[float, float], state: str) -> str:
    lit = state in ("focus", "lit")
    look = 'stroke="currentColor" stroke-width="2.6"' if lit else f'stroke="{MUTED}" stroke-width="1.4"'
    faint = ' opacity="0.4"' if state in ("dim", "gone") else ""
    # The bend ends early, which leaves a straight piece above the box for the edge's label.
    bend = min(start[1] + _GAP_BELOW, end[1])
    middle = (start[1] + bend) / 2
    curve = f"M{start[0]:g} {start[1]:g}C{start[0]:g} {middle:g} {end[0]:g} {middle:g} {end[0]:g} {bend:g}V{end[1]:g}"
    return f'<path d="{curve}" fill="none" {look}{faint}/>'


@lru_cache(4096)
def _box(place: tuple[float, float], width: int, height: int, title_lines: int, turned: bool, box: Box) -> str:
    shape = f'x="{-width / 2:g}" width="{width}" height="{height}" rx="8"'
    outline = {
        "focus": 'stroke="currentColor" stroke-width="3.2"',
        "lit": 'stroke="currentColor" stroke-width="1.8"',
        "good": f'stroke="{box.colour}" stroke-width="2.8"',
    }.get(box.state, f'stroke="{box.colour}" stroke-width="1.5"')
    dashes = ' stroke-dasharray="4 3"' if box.state in ("gone", "bad") else ""
    lines = _wrapped(box.title)
    top = _LINE + 1 + (title_lines - len(lines)) * _LINE / 2
    parts = [
        f'<g class="node {box.state}" transform="translate({place[0]:g} {place[1]:g})" data-hint="{escape(box.hint)}">',
        f'<rect class="paper" {shape} fill="#fff"/>',
        f'<g fill="currentColor" opacity="{0.42 if box.state in ("dim", "gone") else 1}">',
        f'<rect {shape} fill="{box.colour}" fill-opacity="0.22" {outline}{dashes}/>',
        *(f'<text y="{top + at * _LINE:g}" font-weight="700">{escape(line)}</text>' for at, line in enumerate(lines)),
        f'<text y="{(title_lines + 1) * _LINE}" font-size="13">{escape(box.detail)}</text>',
        f'<g transform="translate(0 {height})">{box.inside}</g>' if box.inside else "",
        "</g>",
    ]
    if box.edge:
        span = 0.8 * _width(box.edge) + 2
        x, y = (-(width + span) / 2 - 4, height / 2 - 8) if turned else (0, -27)
        parts.append(f'<rect class="paper" x="{x - span / 2:g}" y="{y:g}" width="{span:g}" height="16" fill="#fff"/>')
        parts.append(f'<text x="{x:g}" y="{y + 12:g}" font-size="12" fill="currentColor">{escape(box.edge)}</text>')
    if box.tag:
        span = 0.76 * _width(box.tag) + 9
        left, colour = width / 2 + 9 - span, _TAG_COLOURS.get(box.state, ACCENT)
        parts.append(f'<rect x="{left:g}" y="-9" width="{span:g}" height="15" rx="7.5" fill="{colour}"/>')
        label = f'x="{left + span / 2:g}" y="2" font-size="11" font-weight="700" fill="#fff"'
        parts.append(f"<text {label}>{escape(box.tag)}</text>")
    return "".join([*parts, "</g>"])


def _wrapped(title: str) -> list[str]:
    """At most two lines. A hint holds what is cut off."""
    lines = textwrap.wrap(title, _LETTERS_IN_A_LINE) or [""]
    return lines if len(lines) <= 2 else [lines[0], f"{lines[1][: _LETTERS_IN_A_LINE - 1]}…"]


def _width(text: str) -> float:
    """An estimate for bold text, on the generous side."""
    wide = sum(unicodedata.east_asian_width(letter) in "WF" or letter in "MWmw@%" for letter in text)
    return _LETTER * (len(text) + 0.7 * wide + 0.2 * sum(map(str.isupper, text)))
