"""The lattice of itemsets: a layer for each length, each itemset linked to its nearest subsets."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean

import networkx as nx
import numpy as np
import plotly.graph_objects as go

from ufim.figures import style
from ufim.figures.initials import initials
from ufim.model.arrays import Ints
from ufim.model.itemsets import Itemsets
from ufim.model.words import number

_MOST_IN_A_LAYER = 20
_MOST_LAYERS = 5
_ROW_PIXELS = 21
_KEY_PIXELS = 18
_GAP = 7
_NAME_IN_A_KEY = 36
_NAME_WIDTHS = (22, 17, 14)


@dataclass(frozen=True)
class Mark:
    """A state that nodes can be in. It has a shape as well as a colour, and its label goes in the legend."""

    label: str
    colour: str
    symbol: str = "circle"


@dataclass(frozen=True)
class Node:
    names: tuple[str, ...]
    mark: Mark
    detail: str = ""
    """Plain text for the hover label, under the itemset."""


FOUND = Mark("Has a superset in the result", style.ACCENT)
BORDER = Mark("Has no superset in the result", style.WARM, "diamond")


def result_lattice(found: Itemsets) -> go.Figure:
    """The first itemsets of each length in a result, and how they contain each other."""
    lengths = found.lengths
    layers = np.flatnonzero(np.bincount(lengths))[:_MOST_LAYERS]
    longer = [row for length in layers[layers > 1] for row in np.flatnonzero(lengths == length)[:_MOST_IN_A_LAYER]]
    singles = np.flatnonzero(lengths == 1)
    linked = np.isin(found.item_ids[found.offsets[singles]], found.take(np.array(longer, int)).item_ids)
    shown = found.take(np.r_[singles[np.argsort(~linked, kind="stable")][:_MOST_IN_A_LAYER], longer].astype(int))
    holds = {name: found.containing([name]) for name in set().union(*shown)}

    def mark(names: tuple[str, ...]) -> Mark:
        """Judged on the whole result, of which only a part may be drawn."""
        return FOUND if np.logical_and.reduce([lengths > len(names), *map(holds.__getitem__, names)]).any() else BORDER

    nodes = [
        Node(names, mark(names), f"expected support {number(support)}")
        for names, support in zip(shown, shown.expected_support, strict=True)
    ]
    return lattice(nodes, title=f"{style.shown_of(len(shown), len(found), 'itemsets')}, by length")


def lattice(
    nodes: Sequence[Node], *, title: str = "", height: int = 480, width_chars: int = 140, remark: str = ""
) -> go.Figure:
    """These itemsets, each with its mark: top down if they fit in `width_chars` characters, else sideways.

    Names that fit neither way are replaced by initials, with a key. `remark` is plain text to go under that.
    """
    sets = [frozenset(node.names) for node in nodes]
    contained = nx.DiGraph()
    contained.add_nodes_from(range(len(nodes)))
    contained.add_edges_from((i, j) for i, small in enumerate(sets) for j, large in enumerate(sets) if small < large)
    graph = nx.transitive_reduction(contained)
    layers = _ordered_layers(nodes, graph)
    labels, key = _labels(nodes, layers, width_chars)
    longest = _longest(labels, layers)
    points: dict[int, tuple[float, float]]
    if downward := all(longest * list(map(len, layers)) <= width_chars):
        points = {at: (_centre(n, layer), depth) for depth, layer in enumerate(layers) for n, at in enumerate(layer)}
        starts = ends = points
        ranges, texts = ([0, 1], [len(layers) - 0.6, -0.3]), {at: style.plain(labels[at]) for at in points}
    else:
        # The x axis is in characters, and each column of cards gets its share of them.
        widths = longest * (width_chars - _GAP * (len(layers) - 1)) / longest.sum()
        lefts = np.cumsum(widths + _GAP) - widths - _GAP
        places = [(at, depth, _centre(n, layer)) for depth, layer in enumerate(layers) for n, at in enumerate(layer)]
        starts = {at: (lefts[depth], y) for at, depth, y in places}
        points = {at: (lefts[depth] + 1.5, y) for at, depth, y in places}
        ends = {at: (lefts[depth] + widths[depth], y) for at, depth, y in places}
        texts = {at: " " + style.plain(labels[at], max(int(widths[depth]), 4)) for at, depth, _ in places}
        ranges = ([0, width_chars], [1, 0])
        height = max(height, _ROW_PIXELS * max(map(len, layers)) + 45)
    links = [(ends[subset], starts[superset]) for subset, superset in graph.edges]
    traces = [style.segments(links, style.tint(style.MUTED, 0.35), 1)]
    for mark in dict.fromkeys(node.mark for node in nodes):
        chosen = [at for at, node in enumerate(nodes) if node.mark == mark]
        x, y = np.array([points[at] for at in chosen], float).T
        if not downward:
            cards = [(starts[at], ends[at]) for at in chosen]
            traces.append(style.segments(cards, style.tint(mark.colour, 0.14), _ROW_PIXELS - 3))
        traces.append(
            go.Scatter(
                x=x,
                y=y,
                name=mark.label,
                mode="markers+text",
                text=[texts[at] for at in chosen],
                textposition="bottom center" if downward else "middle right",
                marker={"symbol": mark.symbol, "color": mark.colour, "size": 15 if downward else 9},
                hovertext=[
                    f"<b>{style.itemset_label(nodes[at].names)}</b><br>{style.plain(nodes[at].detail)}" for at in chosen
                ],
                hoverinfo="text",
            )
        )
    lines = key + [style.plain(remark, width_chars)] * bool(remark)
    below = {"x": 0, "y": 0, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "top", "align": "left"}
    return style.figure(
        traces,
        title=title,
        height=height + _KEY_PIXELS * max(len(lines) - 1, 0),
        margin={"b": 8 + _KEY_PIXELS * len(lines)},
        annotations=[{"text": "<br>".join(lines), "showarrow": False, **below}] * bool(lines),
        showlegend=True,
        xaxis={**style.HIDDEN_AXIS, "range": ranges[0]},
        yaxis={**style.HIDDEN_AXIS, "range": ranges[1]},
    )


def _ordered_layers(nodes: Sequence[Node], graph: nx.DiGraph) -> list[list[int]]:
    """The layers, each sorted by the mean place of its nodes' subsets, so that fewer links cross."""
    by_length = sorted(range(len(nodes)), key=lambda at: len(nodes[at].names))
    layers = [list(layer) for _, layer in groupby(by_length, key=lambda at: len(nodes[at].names))]
    place: dict[int, float] = {}
    for layer in layers:
        layer.sort(key=lambda at: fmean([place[subset] for subset in graph.predecessors(at)] or [1]))
        place |= {at: _centre(n, layer) for n, at in enumerate(layer)}
    return layers


def _centre(position: int, layer: Sequence[int]) -> float:
    return (position + 0.5) / len(layer)


def _labels(nodes: Sequence[Node], layers: list[list[int]], width_chars: int) -> tuple[list[str], list[str]]:
    """A label for each node, and the lines of the key to any initials in them."""

    def fit_downward(labels: list[str]) -> bool:
        return all(_longest(labels, layers) * list(map(len, layers)) <= width_chars)

    items = sorted({name for node in nodes for name in node.names})
    separator = "" if all(len(name) == 1 for name in items) else ", "
    for width in (None, *_NAME_WIDTHS):
        shortened = {name: name if len(name) <= (width or len(name)) else f"{name[:width].rstrip()}…" for name in items}
        labels = [separator.join(map(shortened.__getitem__, node.names)) or "∅" for node in nodes]
        fit_sideways = _longest(labels, layers).sum() + _GAP * (len(layers) - 1) <= width_chars
        if len(set(shortened.values())) == len(items) and (fit_downward(labels) or fit_sideways):
            return labels, []
    short = initials(items)
    labels = [(separator and " ").join(map(short.__getitem__, node.names)) or "∅" for node in nodes]
    unexplained = {name: None for name in items if short[name] != name}
    if not fit_downward(labels):  # The column of single items has room to be their key.
        for at, node in enumerate(nodes):
            if len(node.names) == 1 and node.names[0] in unexplained:
                labels[at] += f" = {node.names[0][:_NAME_IN_A_KEY]}"
                del unexplained[node.names[0]]
    key: list[str] = []
    room = 0
    for name in unexplained:
        width = len(short[name]) + min(len(name), _NAME_IN_A_KEY) + 4
        if width > room:
            key.append("")
            room = width_chars
        key[-1] += f"<b>{style.plain(short[name])}</b> {style.plain(name, _NAME_IN_A_KEY)}    "
        room -= width
    return labels, key


def _longest(labels: Sequence[str], layers: list[list[int]]) -> Ints:
    return np.array([max(len(labels[at]) for at in layer) + 2 for layer in layers], np.int64)
