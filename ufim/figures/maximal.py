"""Figures for probabilistic support and maximal itemsets."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from ufim.analysis.maximal import BorderSide, DefinitionComparison, Names
from ufim.figures import style
from ufim.figures.distribution import distribution_figure
from ufim.figures.lattice import Mark, Node, lattice
from ufim.model.arrays import Floats, Ints
from ufim.model.distribution import chernoff_bounds, moments, support_distribution, tail_probabilities
from ufim.model.itemsets import Itemsets
from ufim.model.tolerances import least_reaching
from ufim.model.words import braces, number

_DEVIATIONS_SHOWN = 4.5
_SIDES = {
    BorderSide.COVERED: Mark(BorderSide.COVERED, style.ACCENT),
    BorderSide.MAXIMAL: Mark(BorderSide.MAXIMAL, style.GOOD, "star"),
    BorderSide.JUST_OUTSIDE: Mark(BorderSide.JUST_OUTSIDE, style.BAD, "x"),
    BorderSide.OUTSIDE: Mark(BorderSide.OUTSIDE, style.MUTED, "circle-open"),
}


def support_figure(chances: Floats, whole_count: int, min_probability: float) -> go.Figure:
    """An itemset's support distribution with λ, the bounds and the normal curve, above its tail with τ."""
    masses = support_distribution(chances, min_probability)
    mean, deviation = moments(chances)
    lower, upper = chernoff_bounds(mean, min_probability)
    reach = _DEVIATIONS_SHOWN * deviation
    low, high = max(0, min(mean - reach, lower, whole_count)), max(min(mean + reach, len(chances)), upper, whole_count)
    margin = 0.6 + 0.03 * (high - low)
    figure = distribution_figure(masses, whole_count, height=490)

    def vertical_line(x: float, name: str, colour: str, dash: str) -> go.Scatter:
        line = {"color": colour, "dash": dash, "width": 2}
        return go.Scatter(x=[x, x], y=[0, 1], yaxis="y3", mode="lines", line=line, name=name, hoverinfo="name")

    if deviation > 0:
        x = np.linspace(mean - reach, mean + reach, 200)
        # A bar is one transaction wide, so no curve that stands for it is higher than 1.
        y = np.minimum(np.exp(-(((x - mean) / deviation) ** 2) / 2) / (deviation * np.sqrt(2 * np.pi)), 1)
        figure.add_scatter(x=x, y=y, mode="lines", line_color=style.WARM, name="Normal curve", hoverinfo="skip")
    figure.add_traces(
        [
            vertical_line(whole_count, f"λ = {whole_count:,}", style.BAD, "solid"),
            vertical_line(max(lower, 0), f"Lower bound {number(max(lower, 0))}", style.GOOD, "dash"),
            vertical_line(upper, f"Upper bound {number(upper)}", style.GOOD, "dot"),
            *_tail_traces(tail_probabilities(masses), min_probability, low - margin, high + margin),
        ]
    )
    return figure.update_layout(
        legend={"traceorder": "normal"},
        xaxis={"range": [low - margin, high + margin], "anchor": "y2", "dtick": 1 if high - low <= 20 else None},
        yaxis={"domain": [0.42, 1], "title": "P(support = x)"},
        yaxis2={**style.AXIS, "domain": [0, 0.35], "range": [-0.04, 1.08], "title": "P(support ≥ x)"},
        yaxis3={**style.HIDDEN_AXIS, "overlaying": "y", "range": [0, 1]},
    )


def _tail_traces(tails: Floats, tau: float, low: float, high: float) -> list[go.Scatter]:
    counts = np.unique(np.linspace(max(low, 0), high, 400).round().astype(int))
    support = int(np.count_nonzero(tails[1:] >= least_reaching(tau)))
    shared = {"yaxis": "y2", "hovertemplate": "P(support ≥ %{x:,}) = %{y:.4~g}<extra></extra>"}
    return [
        go.Scatter(
            x=counts,
            y=np.r_[tails, 0][np.minimum(counts, len(tails))],
            mode="lines+markers" if len(counts) <= 40 else "lines",
            line={"color": style.ACCENT, "shape": "vh"},
            showlegend=False,
            **shared,
        ),
        go.Scatter(
            x=[low, high],
            y=[tau, tau],
            yaxis="y2",
            mode="lines",
            line={"color": style.BAD, "dash": "dashdot"},
            name=f"τ = {tau:g}",
            hoverinfo="name",
        ),
        go.Scatter(
            x=[support],
            y=[tails[support]],
            mode="markers",
            marker={"symbol": "diamond", "size": 14, "color": style.WARM},
            name=f"Probabilistic support {support:,}",
            **shared,
        ),
    ]


def border_figure(fixed: Names, sides: Mapping[Names, BorderSide]) -> go.Figure:
    """The lattice of `ufim.analysis.maximal.border_around`."""
    nodes = [Node(names, _SIDES[side]) for names, side in sides.items()]
    return lattice(nodes, height=450, width_chars=95, remark=f"Each node also holds {braces(fixed)}" * bool(fixed))


def compression_figure(maximal: Itemsets, frequent: Itemsets) -> go.Figure:
    """How many itemsets there are of each length: all the frequent ones, and the maximal ones."""
    bars = []
    for name, found, colour in (("Frequent", frequent, style.ACCENT), ("Maximal", maximal, style.GOOD)):
        lengths, counts = np.unique(found.lengths, return_counts=True)
        pattern = {"shape": "/" if found is maximal else "", "fillmode": "overlay"}
        marker = {"color": colour, "pattern": pattern}
        bars.append(
            go.Bar(x=lengths, y=counts, name=name, marker=marker, texttemplate="%{y:,}", textposition="outside")
        )
    return style.figure(
        bars, height=400, xaxis={"title": "Items in the itemset", "dtick": 1}, yaxis={"title": "Itemsets"}
    )


def errors_figure(errors: Ints) -> go.Figure:
    """How often the normal estimate of a probabilistic support is too low, right, or too high."""
    reach = max(2, int(np.abs(errors).max()))
    steps = np.arange(-reach, reach + 1)
    bar = go.Bar(
        x=steps,
        y=np.bincount(errors + reach, minlength=len(steps)),
        marker_color=[style.WARM if step else style.GOOD for step in steps],
        texttemplate="%{y:,}",
        textposition="outside",
        hoverinfo="skip",
    )
    xaxis = {"title": "Estimate minus exact probabilistic support", "dtick": 1}
    return style.figure([bar], height=420, xaxis=xaxis, yaxis={"title": "Itemsets"})


def definitions_figure(compared: DefinitionComparison, min_count: float, min_probability: float) -> go.Figure:
    """Expected support against the probability of being frequent, with the line that each definition draws."""
    expected, probable = compared.by_expectation, compared.by_probability
    kinds: Sequence[tuple[str, np.ndarray, str, str]] = [
        ("Both", expected & probable, style.MUTED, "circle-open"),
        ("Only by expected support", expected & ~probable, style.WARM, "square"),
        ("Only by probability", probable & ~expected, style.ACCENT, "diamond"),
    ]
    traces = [
        go.Scatter(
            x=compared.expected_support[chosen],
            y=compared.probability[chosen],
            mode="markers",
            name=name,
            marker={"color": colour, "symbol": symbol, "size": 9},
            text=[style.itemset_label(compared.names[at]) for at in np.flatnonzero(chosen)],
            hovertemplate="<b>%{text}</b><br>expected support %{x:.4~g}<br>P(frequent) %{y:.4~g}<extra></extra>",
        )
        for name, chosen, colour, symbol in kinds
    ]
    figure = style.figure(
        traces,
        height=430,
        showlegend=True,
        xaxis={"title": "Expected support"},
        yaxis={"title": "Probability of reaching λ", "range": [-0.04, 1.12]},
    )
    figure.add_vline(min_count, line=style.THRESHOLD_LINE, annotation_text="minsup", annotation_position="top right")
    return figure.add_hline(
        min_probability, line=style.THRESHOLD_LINE, annotation_text="τ", annotation_position="top right"
    )
