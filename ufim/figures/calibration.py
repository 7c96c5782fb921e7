"""How often a score turned out to be right."""

import numpy as np
import plotly.graph_objects as go

from ufim.figures import style
from ufim.model.calibration import Calibration, Curve

_BINS = 10
_MOST_NAMED = 10


def calibration_figure(calibration: Calibration) -> go.Figure:
    """The fitted curves, over the share that was correct in each tenth of the scores."""
    scores, correct, _ = calibration.checked
    bins = np.unique(np.minimum(scores * _BINS, _BINS - 1).astype(int), return_inverse=True)[1]
    counts = np.bincount(bins)
    checks = go.Scatter(
        x=np.bincount(bins, scores) / counts,
        y=np.bincount(bins, correct) / counts,
        customdata=counts,
        name="Checked",
        mode="markers",
        marker={"color": style.MUTED, "size": 6 + 12 * np.sqrt(counts / counts.max())},
        hovertemplate="%{y:.0%} of %{customdata:,} were correct, at scores near %{x:.2f}<extra></extra>",
        cliponaxis=False,
    )
    equal = go.Scatter(
        x=[0, 1], y=[0, 1], name="Score = probability", mode="lines", line={"color": style.LINE, "dash": "dot"}
    )
    own = [
        _line(curve, style.plain(name, 30), style.item_colour(name), 1.2, len(calibration.by_item) <= _MOST_NAMED)
        for name, curve in calibration.by_item.items()
    ]
    overall = _line(calibration.overall, "All other items" if own else "All items", style.ACCENT, 3.5, True)
    return style.figure(
        [equal, *own, overall, checks],
        height=340,
        legend={"orientation": "v", "x": 1.02, "xanchor": "left", "y": 1, "yanchor": "top"},
        xaxis={"title": "Score", "range": [0, 1]},
        yaxis={"title": "Probability that it is correct", "range": [-0.02, 1.02]},
    )


def _line(curve: Curve, name: str, colour: str, width: float, in_legend: bool) -> go.Scatter:
    scores = np.linspace(0, 1, 201)
    return go.Scatter(
        x=scores,
        y=curve.at(scores),
        name=name,
        mode="lines",
        line={"color": colour, "width": width},
        showlegend=in_legend,
        hovertemplate=f"{name}: a score of %{{x:.2f}} means %{{y:.2f}}<extra></extra>",
    )
