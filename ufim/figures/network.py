"""Items as a network: around a ring, where no label can cover another, with linked items side by side."""

from collections.abc import Container, Iterable, Mapping
from itertools import combinations
from typing import Any

import networkx as nx
import numpy as np
import plotly.graph_objects as go

from ufim.analysis.chance import COLUMNS, directions
from ufim.figures import style
from ufim.model.itemsets import Itemsets

_MOST_ITEMS = 36
_MOST_LINKS = 70
_MOST_READ = 2000
_KINDS = {
    1: ("More than chance", style.GOOD, "solid"),
    0: ("Could be chance", style.MUTED, "dot"),
    -1: ("Less than chance", style.BAD, "dash"),
    None: ("Not tested", style.MUTED, "dashdot"),
}

Link = tuple[str, str]


def item_network(found: Itemsets, pairs: Itemsets | None = None) -> go.Figure:
    """Two items are linked when an itemset holds both, as thickly as the highest support of such an itemset.

    A link shows whether its pair is more or less than chance, if that was tested in `pairs`, or else in `found`.
    """
    strengths, used = strongest_links(found)
    db, total = found.task.db, int((found.lengths > 1).sum())
    alone = {name for names in found.take(slice(_MOST_ITEMS)) for name in names} if not strengths else set()
    sizes = {name: float(db.item_supports[db.ids_of([name])[0]]) for name in alone.union(*strengths)}
    title = f"{style.shown_of(used, total, 'itemsets of two or more items')}. Thicker links have more support."
    verdicts = _verdicts(found if pairs is None else pairs, strengths)
    return _ring(sizes, strengths, verdicts, title if used else "No itemset joins two items.")


def strongest_links(found: Itemsets) -> tuple[dict[Link, float], int]:
    """The links of as many of the first itemsets as stay readable, and the number of those."""
    first = found.take(np.flatnonzero(found.lengths > 1)[:_MOST_READ])
    strengths: dict[Link, float] = {}
    used = 0
    for names, support in zip(first, first.expected_support.tolist(), strict=True):
        more = {pair: max(support, strengths.get(pair, 0)) for pair in combinations(names, 2)}
        if used and not _fits(strengths.keys() | more.keys()):
            break
        strengths |= more
        used += 1
    return strengths, used


def _verdicts(tested: Itemsets, links: Container[Link]) -> dict[Link, tuple[int, float]]:
    """Each tested link's direction and lift."""
    if not tested.extra.keys() >= set(COLUMNS):
        return {}
    pairs = tested.take(tested.lengths == 2)
    judged = zip(pairs, directions(pairs).tolist(), pairs["lift"].tolist(), strict=True)
    return {(a, b): (direction, lift) for (a, b), direction, lift in judged if (a, b) in links}


def _fits(links: Iterable[Link]) -> bool:
    """Whether a ring with these links stays readable."""
    links = list(links)
    return len(links) <= _MOST_LINKS and len(set().union(*links)) <= _MOST_ITEMS


def _ring(
    supports: Mapping[str, float],
    strengths: Mapping[Link, float],
    verdicts: Mapping[Link, tuple[int, float]],
    title: str,
) -> go.Figure:
    """Items sized by their supports, and curved links as thick as their strengths."""
    names = _ring_order(supports, strengths)
    points = dict(zip(names, _ring_points(len(names)), strict=True))
    strongest, largest = max(strengths.values(), default=1), max(supports.values(), default=1)
    along = np.linspace(0, 1, 15)[:, None]
    traces: list[go.Scatter] = []
    for (source, target), strength in strengths.items():
        start, end = points[source], points[target]
        x, y = ((1 - along) ** 2 * start + 2 * along * (1 - along) * 0.22 * (start + end) + along**2 * end).T
        line = {"color": style.tint(style.item_colour(source), 0.5), "width": 1 + 5 * strength / strongest}
        hover = style.hover((source, target), strength, "together in an itemset of expected support")
        legend: dict[str, Any] = {"showlegend": False}
        if verdicts:
            direction, lift = verdicts.get((source, target), (None, None))
            name, colour, dash = _KINDS[direction]
            line |= {"color": style.tint(colour, 0.7), "dash": dash}
            hover += "" if lift is None else f"<br>lift {lift:.3g}: {name.lower()}"
            legend = {"name": name, "legendgroup": name, "showlegend": all(name != each.name for each in traces)}
        traces.append(go.Scatter(x=x, y=y, mode="lines", line=line, hovertext=hover, hoverinfo="text", **legend))
    nodes = go.Scatter(
        x=[points[name][0] for name in names],
        y=[points[name][1] for name in names],
        mode="markers+text",
        text=[f" {style.plain(name, 28)} " for name in names],
        textposition=["middle right" if points[name][0] > 0 else "middle left" for name in names],
        marker={
            "size": [9 + 13 * (supports[name] / largest) ** 0.5 for name in names],
            "color": [style.item_colour(name) for name in names],
            "opacity": 1,
            "line": {"width": 0},
        },
        hovertext=[style.hover([name], supports[name]) for name in names],
        hoverinfo="text",
        cliponaxis=False,
        showlegend=False,
    )
    return style.figure(
        [*traces, nodes],
        title=title,
        height=480,
        showlegend=bool(verdicts),
        legend=style.LEGEND_BELOW,
        xaxis={**style.HIDDEN_AXIS, "range": [-1.75, 1.75]},
        yaxis={**style.HIDDEN_AXIS, "range": [-1.03, 1.03]},
    )


def _ring_order(supports: Mapping[str, float], strengths: Mapping[Link, float]) -> list[str]:
    graph = nx.Graph()
    graph.add_nodes_from(sorted(supports))
    graph.add_weighted_edges_from((*link, strength) for link, strength in strengths.items())
    groups = nx.community.greedy_modularity_communities(graph, "weight") if strengths else [supports]
    return [name for group in groups for name in sorted(group, key=lambda name: (-supports[name], name))]


def _ring_points(count: int) -> np.ndarray:
    """Points down the right of a circle and up its left, evenly spaced in height so that each label has a line."""
    right, left = (1 - (2 * np.arange(side) + 1) / max(side, 1) for side in ((count + 1) // 2, count // 2))
    heights = np.r_[right, left[::-1]]
    return np.c_[np.sqrt(1 - heights**2) * np.r_[np.ones(len(right)), -np.ones(len(left))], heights]
