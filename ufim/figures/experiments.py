"""What an experiment measured."""

import plotly.graph_objects as go

from ufim.experiments import Outcome
from ufim.figures import style

_SYMBOLS = ("circle", "square", "diamond", "triangle-up")
_DASHES = ("solid", "dash", "dot", "dashdot")


def measure_figure(outcome: Outcome, measure: str) -> go.Figure:
    """One measure along the experiment's axis, with a line for each series."""
    axis = outcome.experiment.axis
    lines = [
        go.Scatter(
            x=outcome.axis,
            y=values,
            name=name,
            mode="lines+markers",
            line={"color": style.PALETTE[at], "dash": _DASHES[at], "width": 2.2},
            marker={"symbol": _SYMBOLS[at], "size": 8},
            hovertemplate="%{y:,.4~r}",
            cliponaxis=False,
        )
        for at, (name, values) in enumerate(outcome.curves(measure).items())
    ]
    return style.figure(
        lines,
        title=measure.capitalize(),
        height=330,
        hovermode="x",
        showlegend=True,
        legend=style.LEGEND_BELOW,
        xaxis={"title": axis.label, "tickvals": outcome.axis, "tickformat": ".3~%" if axis.is_share else ",~r"},
        yaxis={"rangemode": "tozero"},
    )
