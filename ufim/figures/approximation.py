"""Figures for UF-streaming beside the exact answer."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from ufim.analysis.approximation import Accuracy, Losses
from ufim.figures import style
from ufim.model.words import braces

_MOST_INTERVALS = 12
_MARKS = {
    Accuracy.EXACT: (style.GOOD, "", "circle"),
    Accuracy.UNDER_COUNTED: (style.ACCENT, ".", "square"),
    Accuracy.UNDECIDED: (style.WARM, "/", "diamond"),
    Accuracy.MISSED: (style.BAD, "x", "x"),
}


def accuracy_figure(sweep: Mapping[str, Losses], chosen: str) -> go.Figure:
    """What becomes of the window's frequent itemsets at each preMinsup, given by its label."""
    labels = [f"<b>▲ {label}</b>" if label == chosen else label for label in sweep]
    bars = [
        go.Bar(
            x=labels,
            y=[each.count(accuracy) for each in sweep.values()],
            name=accuracy,
            marker={"color": colour, "pattern": {"shape": pattern, "fillmode": "overlay", "solidity": 0.15}},
            hovertemplate="%{y:,} %{fullData.name}<extra></extra>",
        )
        for accuracy, (colour, pattern, _) in _MARKS.items()
    ]
    return style.figure(
        bars,
        height=370,
        barmode="stack",
        legend={"traceorder": "normal"},
        xaxis={"title": "preMinsup", "type": "category"},
        yaxis={"title": "Truly frequent itemsets"},
    )


def intervals_figure(losses: Losses) -> go.Figure:
    """The itemsets that fare worst: the interval that UF-streaming gives each, and its true support."""
    truth, rank = losses.truth, {accuracy: -at for at, accuracy in enumerate(Accuracy)}
    rows = sorted(range(len(truth)), key=lambda row: (rank[losses.accuracies[row]], -row))[:_MOST_INTERVALS]
    known = [(at, row) for at, row in enumerate(rows) if not np.isnan(losses.lower[row])]
    spans = style.segments([((losses.lower[row], at), (losses.upper[row], at)) for at, row in known], style.LINE, 9)
    traces = [spans]
    for accuracy, (colour, _, symbol) in _MARKS.items():
        chosen = [(at, row) for at, row in enumerate(rows) if losses.accuracies[row] is accuracy]
        traces.append(
            go.Scatter(
                x=[truth.expected_support[row] for _, row in chosen],
                y=[at for at, _ in chosen],
                mode="markers",
                name=accuracy,
                marker={"color": colour, "symbol": symbol, "size": 11},
                hovertext=[style.hover(truth[row], truth.expected_support[row], "true support") for _, row in chosen],
                hoverinfo="text",
            )
        )
    labels = [style.plain(braces(truth[row]), 44) for row in rows]
    figure = style.figure(
        traces,
        height=370,
        showlegend=True,
        xaxis={"title": "True support (mark) within UF-streaming's interval (bar)"},
        yaxis={"tickvals": list(range(len(rows))), "ticktext": labels, "range": [len(rows) - 0.4, -1.1]},
    )
    return figure.add_vline(truth.task.min_count, line=style.THRESHOLD_LINE, annotation_text="minsup")


def costs_figure(costs: Mapping[str, Sequence[float]], what: str) -> go.Figure:
    """Work so far, batch by batch, for each way of mining."""
    lines = [
        go.Scatter(x=np.arange(len(values) + 1), y=[0, *values], name=name, mode="lines+markers", marker_symbol=symbol)
        for (name, values), symbol in zip(costs.items(), ("circle", "square"), strict=True)
    ]
    return style.figure(
        lines,
        height=370,
        xaxis={"title": "Batches read", "dtick": 1},
        yaxis={"title": f"{what.capitalize()} so far", "rangemode": "tozero"},
    )
