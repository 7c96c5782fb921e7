"""The possible worlds of a tiny database, as columns of dots."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from ufim.analysis.worlds import possible_worlds
from ufim.figures import style
from ufim.model.arrays import row_of_cell
from ufim.model.database import Database
from ufim.model.words import number

_MOST_LABELLED = 20
_NARROWEST_GROUP = 0.15


def worlds_figure(db: Database, names: Sequence[str], labels: Sequence[str]) -> go.Figure:
    """A column for each world, grouped by the itemset's support in it. `labels` name the transactions."""
    present, chances, supports = possible_worlds(db, names)
    _, group, sizes = np.unique(supports, return_inverse=True, return_counts=True)
    # A group of few worlds gets room on both sides, for its label.
    room = np.maximum(_NARROWEST_GROUP * len(chances) - sizes, 0) / 2 + 0.4
    x = np.arange(len(chances)) + (2 * np.cumsum(room) - room)[group]
    rows = row_of_cell(db.offsets)
    y = np.arange(len(rows)) + 0.5 * rows
    items = db.names_of(db.item_ids)
    world, cell = np.indices(present.shape).reshape(2, -1)
    dots = go.Scatter(
        x=x[world],
        y=y[cell],
        mode="markers",
        marker={
            "size": np.where(present.ravel(), 13 if len(x) <= 32 else 8, 6),
            "color": [
                style.item_colour(items[at]) if on else style.FAINT for at, on in zip(cell, present.flat, strict=True)
            ],
            "opacity": 1,
            "line": {"width": 0},
        },
        hoverinfo="skip",
    )
    factors = np.where(present, db.probabilities, 1 - db.probabilities)
    bars = go.Bar(
        x=x,
        y=chances,
        yaxis="y2",
        marker_color=style.ACCENT,
        texttemplate="%{y:.1%}" if len(x) <= _MOST_LABELLED else None,
        textposition="outside",
        textfont_size=11,
        constraintext="none",
        cliponaxis=False,
        hovertext=[f"{' × '.join(map(number, row))} = {number(row.prod())}" for row in factors],
        hoverinfo="text",
    )
    groups = {support: x[supports == support] for support in np.unique(supports).tolist()}
    band = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "line_width": 0, "layer": "below"}
    return style.figure(
        [dots, bars],
        height=330,
        showlegend=False,
        shapes=[
            {**band, "x0": at[0] - 0.6, "x1": at[-1] + 0.6, "fillcolor": style.tint(style.MUTED, 0.08)}
            for at in groups.values()
        ],
        xaxis={
            "tickvals": [at.mean() for at in groups.values()],
            "ticktext": [f"<b>support {s}</b><br>{chances[supports == s].sum():.1%}" for s in groups],
            "tickangle": 0,
            "range": [-0.8, x[-1] + room[-1] + 0.4],
            "showgrid": False,
            "fixedrange": True,
        },
        yaxis={
            "domain": [0, 0.55],
            "range": [y.max(initial=0) + 0.7, -0.7],
            "tickvals": y,
            "ticktext": [style.plain(f"{labels[row]}: {item}") for row, item in zip(rows, items, strict=True)],
            "showgrid": False,
            "fixedrange": True,
        },
        yaxis2={**style.HIDDEN_AXIS, "domain": [0.57, 1], "range": [0, chances.max() * 1.25]},
    )
