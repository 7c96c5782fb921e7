"""What treating uncertain data as certain does to each itemset's support."""

import math
from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from ufim.analysis.comparisons import CutoffGroup
from ufim.figures import style

_MARKS = {
    "In both": (style.LINE, "circle"),
    "Invented": (style.BAD, "triangle-up"),
    "Lost": (style.ACCENT, "square"),
    "Weak": (style.WARM, "x"),
}


def cutoff_scatter(groups: Mapping[str, CutoffGroup], min_count: float, title: str = "") -> go.Figure:
    """The groups of `ufim.analysis.comparisons.cutoff_groups`, by expected support and by count after the cut."""
    points = [
        go.Scatter(
            x=groups[name][1],
            y=groups[name][2],
            name=name,
            mode="markers",
            marker={"color": colour, "symbol": symbol, "size": 8},
            text=[style.itemset_label(names) for names in groups[name][0]],
            hovertemplate="<b>%{text}</b><br>expected support %{x:,.4~r}<br>after the cut %{y:,}<extra></extra>",
        )
        for name, (colour, symbol) in _MARKS.items()
    ]
    # Single items can be far commoner than the rest; the view starts on the itemsets that change sides.
    changed = [values.max() for name in ("Invented", "Lost", "Weak") for values in groups[name][1:] if len(values)]
    end = 1.15 * max(*changed, 1.5 * min_count) if changed else math.inf
    inside = np.concatenate([(group[1] <= end) & (group[2] <= end) for group in groups.values()])
    axis = {"rangemode": "tozero"} if inside.all() else {"range": [0, end]}
    if not inside.all():
        title = f"Zoomed in on {inside.sum():,} of {len(inside):,} points: double-click for all."
    return style.figure(
        points,
        title=title,
        height=390,
        shapes=[style.threshold_at(min_count, axis) for axis in "xy"] if min_count else [],
        legend=style.LEGEND_BELOW,
        xaxis={"title": "Expected support" + " (dashes: the threshold)" * bool(min_count), **axis},
        yaxis={"title": "Count after the cut", **axis},
    )
