"""Association rules as a scatter plot and as a graph."""

import textwrap
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ufim.analysis.association import Rules
from ufim.figures import style

_MOST_POINTS = 1500
_MOST_ARROWS = 18
_LINE_LETTERS, _LINE_PIXELS = 48, 17
_LIFT_COLOURS = ["#56B4E9", "#8A6FD1", "#D55E00"]

Names = tuple[str, ...]


def rule_scatter(rules: Rules) -> go.Figure:
    """The first rules, by support and confidence. Lift is shown by both size and colour."""
    shown = rules[:_MOST_POINTS]
    lift = shown.lift
    points = go.Scatter(
        x=shown.support,
        y=shown.confidence,
        mode="markers",
        marker={
            "size": 6 + 10 * lift / lift.max(initial=1),
            "color": lift,
            "colorscale": _LIFT_COLOURS,
            "colorbar": {"title": "Lift", "thickness": 12, "outlinewidth": 0},
            "opacity": 0.8,
            "line": {"width": 0},
        },
        hovertext=_hovers(shown),
        hoverinfo="text",
    )
    return style.figure(
        [points],
        title=style.shown_of(len(shown), len(rules), "rules"),
        height=440,
        xaxis={"title": "Support: share of transactions with both sides", "tickformat": ".3~%"},
        yaxis={"title": "Confidence", "tickformat": ".0%"},
    )


def rule_graph(rules: Rules) -> go.Figure:
    """The first rules as arrows, from antecedents on the left to consequents on the right."""
    shown = rules[:_MOST_ARROWS]
    pairs = list(zip(shown.antecedents, shown.consequents, strict=True))
    targets = list(dict.fromkeys(then for _, then in pairs))
    sources = list(dict.fromkeys(given for given, _ in sorted(pairs, key=lambda pair: targets.index(pair[1]))))
    left, right = _places(sources), _places(targets)
    lines = max(sum(len(_label_lines(side)) + 0.5 for side in sides) for sides in (sources, targets))
    x = np.linspace(0, 0.975, 16)
    eased = np.linspace(0, 1, 16) ** 2 * (3 - 2 * np.linspace(0, 1, 16))
    arrows = [
        go.Scatter(
            x=x,
            y=left[given] + (right[then] - left[given]) * eased,
            mode="lines+markers",
            line={"color": style.tint(style.item_colour(then[0]), 0.6), "width": 1 + 4 * confidence**2},
            marker={"symbol": "triangle-right", "size": [0] * 15 + [13], "line": {"width": 0}, "opacity": 1},
            hovertext=hover,
            hoverinfo="text",
        )
        for (given, then), confidence, hover in zip(pairs, shown.confidence, _hovers(shown), strict=True)
    ]
    ends = [
        go.Scatter(
            x=[at] * len(places),
            y=list(places.values()),
            yaxis=axis,
            mode="markers",
            marker={"size": 8, "color": style.MUTED},
            hovertext=[style.itemset_label(names) for names in places],
            hoverinfo="text",
        )
        for at, places, axis in ((0, left, "y"), (1, right, "y2"))
    ]
    return style.figure(
        [*arrows, *ends],
        title=f"{style.shown_of(len(shown), len(rules), 'rules')}: left implies right. Thicker is surer.",
        height=max(440, int(_LINE_PIXELS * lines) + 40),
        showlegend=False,
        xaxis={**style.HIDDEN_AXIS, "range": [-0.02, 1.02]},
        yaxis=_labelled_axis(left),
        yaxis2={**_labelled_axis(right), "side": "right", "overlaying": "y"},
    )


def _label_lines(names: Names) -> list[str]:
    """Whole names, as many to a line as fit."""
    lines: list[str] = []
    for name in (f"{name}," for name in names):
        if lines and len(lines[-1]) + len(name) < _LINE_LETTERS:
            lines[-1] += f" {name}"
        else:
            lines += textwrap.wrap(name, _LINE_LETTERS, max_lines=3, placeholder="…,")
    return [*lines[:-1], lines[-1][:-1]]


def _places(sides: list[Names]) -> dict[Names, float]:
    """The middle of each side's label, from 0 at the top to 1. A label of more lines gets more room."""
    heights = np.array([len(_label_lines(side)) + 0.5 for side in sides])
    return dict(zip(sides, (np.cumsum(heights) - heights / 2) / heights.sum(), strict=True))


def _labelled_axis(places: dict[Names, float]) -> dict[str, Any]:
    """The labels are an axis's ticks, for which Plotly makes room at any width."""
    labels = ["<br>".join(map(style.plain, _label_lines(side))) for side in places]
    ticks = {"tickmode": "array", "tickvals": list(places.values()), "ticktext": labels}
    return {**style.AXIS, **ticks, "range": [1, 0], "showgrid": False, "showline": False, "fixedrange": True}


def _hovers(rules: Rules) -> list[str]:
    label = style.itemset_label
    return [
        f"<b>{label(given)}<br>→ {label(then)}</b><br>confidence {confidence:.1%}, lift {lift:.3g}"
        for given, then, confidence, lift in zip(
            rules.antecedents, rules.consequents, rules.confidence, rules.lift, strict=True
        )
    ]
