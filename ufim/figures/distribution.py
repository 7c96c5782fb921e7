"""The distribution of one itemset's support."""

import numpy as np
import plotly.graph_objects as go

from ufim.figures import style
from ufim.model.arrays import Floats

_VISIBLE = 1e-4  # of the highest bar
_MOST_BARS = 120


def distribution_figure(masses: Floats, whole_count: int | None = None, *, height: int = 260) -> go.Figure:
    """P(support = i), from `ufim.model.distribution.support_distribution`, with the tail from `whole_count` shaded.

    The x axis is in transactions and the y axis in probability, so a caller can draw lines and curves over it.
    """
    visible = np.flatnonzero(masses >= masses.max() * _VISIBLE)
    counts = np.arange(len(masses)) if len(masses) <= 20 else np.arange(visible[0], visible[-1] + 1)
    parts = [("Probability", counts, style.ACCENT)]
    if whole_count is not None:
        chance = min(masses[whole_count:].sum(), 1)
        parts = [
            (f"Below {whole_count:,}: {1 - chance:.1%}", counts[counts < whole_count], style.LINE),
            (f"At least {whole_count:,}: {chance:.1%}", counts[counts >= whole_count], style.ACCENT),
        ]
    hover = "P(support = %{x:,}) = %{y:.4~g}<extra></extra>"
    traces = [
        go.Bar(x=part, y=masses[part], name=name, marker_color=colour, hovertemplate=hover)
        if len(counts) <= _MOST_BARS
        else go.Scatter(
            x=part, y=masses[part], name=name, mode="none", fill="tozeroy", fillcolor=colour, hovertemplate=hover
        )
        for name, part, colour in parts
    ]
    return style.figure(
        traces,
        height=height,
        barmode="overlay",
        bargap=0.12,
        showlegend=whole_count is not None,
        xaxis={
            "title": "Transactions that really hold it",
            "tickformat": ",d",
            "showgrid": False,
            "dtick": 1 if len(counts) <= 20 else None,
        },
        yaxis={"title": "Probability", "rangemode": "tozero"},
    )
