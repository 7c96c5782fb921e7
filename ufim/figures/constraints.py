"""Figures of aggregate constraints: the order R, the bound's effect, the pruned lattice and the strategies' costs."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ufim.analysis.bounds import satisfying, sweep
from ufim.analysis.pruning import StrategyRun, Visit, VisitStatus
from ufim.figures import style
from ufim.figures.lattice import Mark, Node, lattice
from ufim.model.arrays import Floats, Mask
from ufim.model.constraints import Constraint, Count
from ufim.model.itemsets import Itemsets
from ufim.model.task import Task
from ufim.model.words import counted, number
from ufim.textbook.steps import CHECKS, SUPPORTS, TREES

_MOST_POINTS = 600
_MOST_NAMED = 24
_SPAN_FOR_LOGARITHM = 50
_VALID, _INVALID = Mark("Valid", style.GOOD), Mark("Invalid", style.BAD, "x")
_STATUS_MARKS = {
    VisitStatus.KEPT: Mark(VisitStatus.KEPT.value, style.GOOD),
    VisitStatus.INFREQUENT: Mark(VisitStatus.INFREQUENT.value, style.WARM, "triangle-down"),
    VisitStatus.INVALID: Mark(VisitStatus.INVALID.value, style.BAD, "x"),
    VisitStatus.SPARED: Mark(VisitStatus.SPARED.value, style.ACCENT, "diamond-open"),
    VisitStatus.UNVISITED: Mark(VisitStatus.UNVISITED.value, style.MUTED, "circle-open"),
}


def order_figure(task: Task, constraint: Constraint, *, height: int = 230) -> go.Figure:
    """The frequent items in the order R, at their attribute's value, each marked valid or invalid on its own."""
    db = task.db
    order = constraint.order(db.item_columns)
    order = order[db.item_supports[order] >= task.least_support]
    total = len(order)
    order = order[np.unique(np.linspace(0, total - 1, min(total, _MOST_POINTS)).astype(int))]
    values, names = constraint.column(db.item_columns)[order], db.names_of(order)
    budget = constraint.budget(db.item_columns)
    hovers = [f"<b>{style.plain(name)}</b><br>{number(value)}" for name, value in zip(names, values, strict=True)]
    named = len(order) <= _MOST_NAMED
    traces = _marked(np.arange(len(order)), values, budget.costs[order] <= budget.limit, hovers, 13 if named else 7)
    ticks = {"tickvals": list(range(len(order))), "ticktext": [style.plain(name, 14) for name in names]}
    shown = style.shown_of(len(order), total, "frequent items")
    return style.figure(
        traces,
        title=shown,
        height=height,
        showlegend=True,
        xaxis={
            "title": {"text": "the order R, from the leaves to the root"},
            "showgrid": False,
            **(ticks if named else {"showticklabels": False}),
        },
        yaxis={"tickvals": [0, 1], "ticktext": ["no", "yes"], "title": {"text": "meets it"}}
        if isinstance(constraint, Count)
        else _value_axis(constraint.attribute, values, constraint.bound),
        shapes=[] if isinstance(constraint, Count) else [style.threshold_at(constraint.bound, "y")],
    )


def sweep_figure(frequent: Itemsets, constraint: Constraint, others: int = 0) -> go.Figure:
    """How many of these itemsets would survive at each value of the bound, with so many `others` that always do."""
    bounds, counts = sweep(frequent, constraint)
    shape = {"<=": "hv", ">": "hv", "<": "vh", ">=": "vh"}.get(constraint.operator, "hvh")
    now = others + int(satisfying(frequent, [constraint]).sum())
    line = go.Scatter(
        x=bounds,
        y=counts + others,
        mode="lines",
        line={"color": style.ACCENT, "shape": shape},
        fill="tozeroy",
        fillcolor=style.tint(style.ACCENT, 0.14),
        hovertemplate="bound %{x:.4g}<br>%{y:,} itemsets<extra></extra>",
    )
    here = go.Scatter(
        x=[constraint.bound],
        y=[now],
        mode="markers",
        marker={"color": style.BAD, "size": 10},
        hovertemplate="the bound now, %{x:.4g}<br>%{y:,} itemsets<extra></extra>",
    )
    return style.figure(
        [line, here],
        title="How many itemsets survive at each bound",
        height=235,
        showlegend=False,
        xaxis=_bound_axis(f"bound on {constraint.label}", bounds, constraint),
        yaxis={"title": {"text": "itemsets"}, "rangemode": "tozero"},
        shapes=[style.threshold_at(constraint.bound, "x")],
    )


def aggregate_figure(frequent: Itemsets, task: Task, constraint: Constraint) -> go.Figure:
    """The frequent itemsets of highest support, by aggregate and support. Valid ones meet all of the task's `where`."""
    shown = frequent.take(slice(_MOST_POINTS))
    values = constraint.values(task.db.item_columns, shown.offsets, shown.item_ids)
    hovers = [
        f"{style.hover(names, support)}<br>{style.plain(constraint.label)} {number(value)}"
        for names, support, value in zip(shown, shown.expected_support, values, strict=True)
    ]
    size = 10 if len(shown) < 100 else 6
    return style.figure(
        _marked(values, shown.expected_support, satisfying(shown, task.parts), hovers, size),
        title=style.shown_of(len(shown), len(frequent), "frequent itemsets"),
        height=235,
        showlegend=True,
        xaxis=_bound_axis(constraint.label, values, constraint),
        yaxis=_value_axis("expected support", shown.expected_support, task.min_count),
        shapes=[style.threshold_at(constraint.bound, "x")],
    )


def pruning_lattice(visits: Mapping[tuple[str, ...], Visit]) -> go.Figure:
    """Every itemset, marked by what a search decided about it."""
    checks = {True: "; checked", False: "; verdict known without a check", None: ""}
    nodes = [
        Node(
            names,
            _STATUS_MARKS[visit.status],
            ("support never computed" if visit.support is None else f"expected support {number(visit.support)}")
            + checks[visit.checked],
        )
        for names, visit in visits.items()
    ]
    return lattice(nodes, height=470, title=counted(len(nodes), "itemset"))


def strategies_figure(runs: Sequence[StrategyRun]) -> go.Figure:
    """A panel of bars for each measure of work, and one for time."""
    measures: dict[str, list[float]] = {
        label: [each.found.work[label] for each in runs] for label in (CHECKS, SUPPORTS, TREES)
    }
    measures["milliseconds"] = [1000 * each.seconds for each in runs]
    traces = []
    axes: dict[str, Any] = {}
    for panel, (label, values) in enumerate(measures.items(), 1):
        bars = go.Bar(
            x=values,
            y=[each.strategy for each in runs],
            xaxis=f"x{panel}",
            orientation="h",
            marker_color=style.ACCENT,
            text=[number(float(f"{value:.3g}") if isinstance(value, float) else value) for value in values],
            textposition="outside",
            hoverinfo="skip",
        )
        traces.append(bars)
        axes[f"xaxis{panel}"] = {
            "domain": [(panel - 1) / len(measures), panel / len(measures) - 0.02],
            "range": [0, 1.45 * max(*values, 1e-9)],
            "title": {"text": label, "standoff": 4},
            "side": "top",
            "showticklabels": False,
            "showline": False,
            "showgrid": False,
            "zeroline": False,
            "automargin": True,
        }
    axes["xaxis"] = axes.pop("xaxis1")
    y_axis = {"autorange": "reversed", "showgrid": False, "ticksuffix": "  "}
    return style.figure(traces, height=300, showlegend=False, bargap=0.35, yaxis=y_axis, **axes)


def _marked(x: Any, y: Floats, valid: Mask, hovers: Sequence[str], size: int) -> list[go.Scatter]:
    return [
        go.Scatter(
            x=x[chosen],
            y=y[chosen],
            name=mark.label,
            mode="markers",
            marker={"color": mark.colour, "symbol": mark.symbol, "size": size, "opacity": 0.8},
            hovertext=np.array(hovers, object)[chosen].tolist(),
            hoverinfo="text",
        )
        for mark, chosen in ((_INVALID, ~valid), (_VALID, valid))
    ]


def _bound_axis(title: str, values: Floats, constraint: Constraint) -> dict[str, Any]:
    return _value_axis(title, values, constraint.bound) | ({"dtick": 1} if constraint.is_whole else {})


def _value_axis(title: str, values: Floats, bound: float) -> dict[str, Any]:
    """Logarithmic where a few large values would leave the rest too close to tell apart."""
    values = np.r_[values[~np.isnan(values)], bound]
    spread = values.min() > 0 and values.max() > _SPAN_FOR_LOGARITHM * values.min()
    return {"title": {"text": style.plain(title, 40)}, **({"type": "log", "dtick": 1} if spread else {})}
