"""Association rules as a scatter plot and as a graph."""

import numpy as np
import plotly.graph_objects as go

from ufim.analysis.association import Rules
from ufim.figures import style

_MOST_POINTS = 1500
_MOST_ARROWS = 18
_LIFT_COLOURS = ["#56B4E9", "#8A6FD1", "#D55E00"]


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
    left, right = ({side: (at + 0.5) / len(sides) for at, side in enumerate(sides)} for sides in (sources, targets))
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
            mode="markers+text",
            marker={"size": 8, "color": style.MUTED},
            text=[f" {style.plain(', '.join(names), width)} " for names in places],
            textposition=f"middle {side}",
            hovertext=[style.itemset_label(names) for names in places],
            hoverinfo="text",
        )
        for at, places, side, width in ((0, left, "left", 56), (1, right, "right", 44))
    ]
    return style.figure(
        [*arrows, *ends],
        title=f"{style.shown_of(len(shown), len(rules), 'rules')}: left implies right. Thicker is surer.",
        height=440,
        showlegend=False,
        xaxis={**style.HIDDEN_AXIS, "range": [-1.1, 1.9]},
        yaxis={**style.HIDDEN_AXIS, "range": [1, 0]},
    )


def _hovers(rules: Rules) -> list[str]:
    label = style.itemset_label
    return [
        f"<b>{label(given)}<br>→ {label(then)}</b><br>confidence {confidence:.1%}, lift {lift:.3g}"
        for given, then, confidence, lift in zip(
            rules.antecedents, rules.consequents, rules.confidence, rules.lift, strict=True
        )
    ]
