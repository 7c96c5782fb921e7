"""Itemsets as a matrix of dots under their supports, after UpSet (Lex et al. 2014)."""

import numpy as np
import plotly.graph_objects as go

from ufim.figures import style
from ufim.model.itemsets import Itemsets

_MOST_ITEMSETS = 36
_MOST_ITEMS = 16
_ROW_PIXELS = 19
_BAR_PIXELS = 135


def itemset_matrix(found: Itemsets, *, singles: bool = False) -> go.Figure:
    """A column of dots for each of the first itemsets, and a row for each of their items.

    The bars beside the rows give each item's own support, so single items get a column only with `singles`,
    or when there is nothing else.
    """
    rows = np.flatnonzero(found.lengths > 1)
    noun = "itemsets of two or more items"
    if singles or not len(rows):
        rows, noun = np.arange(len(found)), "itemsets"
    shown = _fitting(found.take(rows[:_MOST_ITEMSETS]))
    db = found.task.db
    items = sorted(set(shown.item_ids.tolist()), key=lambda item: -db.item_supports[item])
    place = {item: row for row, item in enumerate(items)}
    names = db.names_of(items)
    columns = [[place[item] for item in shown.ids(column)] for column in range(len(shown))]
    hover = [style.hover(each, support) for each, support in zip(shown, shown.expected_support, strict=True)]
    dots = [(column, row) for column, held in enumerate(columns) for row in held]
    traces = [
        go.Bar(y=shown.expected_support, marker_color=style.ACCENT, yaxis="y2", hovertext=hover, hoverinfo="text"),
        go.Scatter(
            x=np.repeat(np.arange(len(shown)), len(items)),
            y=np.tile(np.arange(len(items)), len(shown)),
            mode="markers",
            marker={"size": 7, "color": style.FAINT},
            hoverinfo="skip",
        ),
        style.segments([((at, min(held)), (at, max(held))) for at, held in enumerate(columns)], style.MUTED, 2),
        go.Scatter(
            x=[column for column, _ in dots],
            y=[row for _, row in dots],
            mode="markers",
            marker={"size": 13, "color": [style.item_colour(names[row]) for _, row in dots], "line": {"width": 0}},
            hovertext=[hover[column] for column, _ in dots],
            hoverinfo="text",
        ),
        go.Bar(
            x=db.item_supports[items],
            orientation="h",
            xaxis="x2",
            marker_color=[style.tint(style.item_colour(name), 0.75) for name in names],
            hovertext=[style.hover([db.items[item]], db.item_supports[item]) for item in items],
            hoverinfo="text",
        ),
    ]
    dot_pixels = _ROW_PIXELS * max(len(items), 6)
    split = dot_pixels / (dot_pixels + _BAR_PIXELS)
    return style.figure(
        traces,
        title=style.shown_of(len(shown), len(rows), noun),
        height=dot_pixels + _BAR_PIXELS + 75,
        showlegend=False,
        bargap=0.35,
        xaxis={**style.HIDDEN_AXIS, "domain": [0, 0.87], "range": [-0.6, max(len(shown), 10) - 0.4]},
        xaxis2={**style.AXIS, "domain": [0.89, 1], "title": "Alone", "nticks": 3, "fixedrange": True},
        yaxis={
            "domain": [0, split - 0.02],
            "range": [len(items) - 0.5, -0.5],
            "tickvals": list(range(len(items))),
            "ticktext": [style.plain(name, 28) for name in names],
            "showgrid": False,
            "fixedrange": True,
        },
        yaxis2={**style.AXIS, "domain": [split, 1], "title": "Expected support", "fixedrange": True},
    )


def _fitting(found: Itemsets) -> Itemsets:
    """The first itemsets, for as long as their items fit in the rows; but always one."""
    fit = sum(len(np.unique(found.item_ids[:end])) <= _MOST_ITEMS for end in found.offsets[1:])
    return found.take(slice(max(fit, 1)))
