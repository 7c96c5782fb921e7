"""Itemsets' shares by group, from `ufim.compare`."""

from itertools import chain, islice

import numpy as np
import plotly.graph_objects as go

from ufim.analysis.groups import GroupShares
from ufim.analysis.p_values import FALSE_DISCOVERY_RATE
from ufim.figures import style
from ufim.model.arrays import Floats

_MOST_ITEMSETS, _MOST_GROUPS, _MOST_BARS = 14, 14, 8
_MOST_READ = 20_000
_STRONGEST = 2  # the deepest colour is for a ratio of 2² or 2⁻²
_ROW_PIXELS = 24
_MOST_OF_IT = 0.6


def group_grid(rows: GroupShares, every: GroupShares | None = None) -> go.Figure:
    """The first itemsets of `rows` in the largest groups. `every` has the cells that a filter took out of `rows`."""
    itemsets = list(islice(dict.fromkeys(rows[:_MOST_READ]), _MOST_ITEMSETS))
    every = rows if every is None else every
    every = every.take(every.count_of(every.task.db.ids_of(chain(*itemsets))) == every.lengths)
    parts = [every.take(every.containing(names) & (every.lengths == len(names))) for names in itemsets]
    sizes = {group: size for part in parts for group, size in zip(part["group"], part["transactions"], strict=True)}
    largest = set(sorted(sizes, key=lambda group: -sizes[group])[:_MOST_GROUPS])
    groups = [group for group in sizes if group in largest]
    colours = np.full((len(parts), len(groups)), np.nan)
    texts, hovers = np.full((2, *colours.shape), "", object)
    for at, (names, part) in enumerate(zip(itemsets, parts, strict=True)):
        part = part.take(np.array([group in largest for group in part["group"]], bool))
        cells = at, [groups.index(group) for group in part["group"]]
        colours[cells] = np.log2(part["ratio"].clip(2**-_STRONGEST, 2**_STRONGEST)) * (_marks(part) != "")
        texts[cells] = [f"{mark}{_percent(share)}" for mark, share in zip(_marks(part), part.support, strict=True)]
        hovers[cells] = [f"<b>{style.itemset_label(names)}</b><br>{text}" for text in _hovers(part)]
    grid = go.Heatmap(
        z=colours,
        zmin=-_STRONGEST,
        zmax=_STRONGEST,
        colorscale=[
            [0, style.tint(style.WARM, 0.55)],
            [0.5, style.tint(style.MUTED, 0.08)],
            [1, style.tint(style.ACCENT, 0.55)],
        ],
        showscale=False,
        hovertext=hovers,
        hoverinfo="text",
        xgap=2,
        ygap=2,
    )
    y, x = np.indices(colours.shape).reshape(2, -1)
    labels = go.Scatter(x=x, y=y, text=texts.ravel(), mode="text", hoverinfo="skip")
    which = "The first itemsets" if len(itemsets) == _MOST_ITEMSETS else "Each itemset"
    where = f"the {len(groups)} largest of {len(sizes):,} groups" if len(groups) < len(sizes) else "each group"
    across = {**_named([style.plain(group, 16) for group in groups]), "tickangle": -30 * (len(groups) > 7)}
    ticks = {"showgrid": False, "showline": False, "fixedrange": True, "tickmode": "array"}
    return style.figure(
        [grid, labels],
        title=f"{which} in {where}. ▲ and ▼: above or below the other groups, by more than chance.",
        height=90 + max(_ROW_PIXELS * len(itemsets), 36 * min(len(itemsets), 8)),
        showlegend=False,
        xaxis={**ticks, **across, "range": [-0.5, len(groups) - 0.5]},
        yaxis={**ticks, **_named(list(map(_short, itemsets))), "range": [len(itemsets) - 0.5, -0.5]},
    )


def share_by_group(rows: GroupShares, column: str, height: int) -> go.Figure:
    """One itemset's share, with its interval, in the groups that give it most support."""
    top = rows.sort("expected_support")[:_MOST_BARS]
    bars = go.Bar(
        x=top.support,
        orientation="h",
        marker_color=style.tint(style.ACCENT, 0.6),
        error_x=_interval(top.support, top["support_low"], top["support_high"]),
        hovertext=_hovers(top),
        hoverinfo="text",
    )
    parts = np.sort(rows.expected_support)[::-1].cumsum() / rows.expected_support.sum()
    count = int(np.argmax(parts >= _MOST_OF_IT)) + 1
    source = style.plain(top["group"][0], 22) if count == 1 else f"{count:,} of {len(rows):,} groups"
    left_out = f" ({len(top)} of {len(rows):,})" * (len(top) < len(rows))
    return style.figure(
        [bars],
        title=f"{parts[count - 1]:.0%} of its support is from {source}.",
        height=height,
        xaxis={"title": f"Share, by {style.plain(column, 20)}{left_out}", "tickformat": ".3~%", "rangemode": "tozero"},
        yaxis={**_named([style.plain(group, 14) for group in top["group"]]), "autorange": "reversed"},
    )


def share_over_time(rows: GroupShares, period: str, height: int) -> go.Figure:
    """One itemset's share in each date, week or month, in a band of its intervals."""
    rows = rows.take(np.array([str(group)[:1].isdigit() for group in rows["group"]], bool))
    x, band = list(rows["group"]), {"mode": "lines", "line_width": 0, "hoverinfo": "skip"}
    traces = [
        go.Scatter(x=x, y=rows["support_low"], **band),
        go.Scatter(x=x, y=rows["support_high"], fill="tonexty", fillcolor=style.tint(style.ACCENT), **band),
        go.Scatter(
            x=x, y=rows.support, mode="lines", line_color=style.ACCENT, hovertext=_hovers(rows), hoverinfo="text"
        ),
    ]
    # A stray date, or a period of a few transactions, must not squeeze the rest.
    usual = rows.take(rows["transactions"] >= np.median(rows["transactions"]) / 10)
    return style.figure(
        traces,
        title=f"Share by {period}, with its 95% interval.",
        height=height,
        showlegend=False,
        xaxis={"type": "date", "showgrid": False, "range": [usual["group"][0], usual["group"][-1]]},
        yaxis={"tickformat": ".3~%", "range": [0, min(usual["support_high"].max(), 2 * usual.support.max() or 1)]},
    )


def _named(names: list[str]) -> dict[str, object]:
    """Ticks by position, so that names which are cut alike, or look like numbers, stay apart."""
    return {"tickvals": list(range(len(names))), "ticktext": names}


def _short(names: tuple[str, ...]) -> str:
    return style.plain(", ".join(name if len(name) <= 32 else f"{name[:31]}…" for name in names), 66)


def _interval(middle: Floats, low: Floats, high: Floats) -> dict[str, object]:
    return {"array": high - middle, "arrayminus": middle - low, "color": style.MUTED, "thickness": 1.5, "width": 3}


def _marks(rows: GroupShares) -> np.ndarray:
    return np.where(rows["q_value"] <= FALSE_DISCOVERY_RATE, np.where(rows["ratio"] > 1, "▲ ", "▼ "), "")


def _percent(share: float) -> str:
    if 0 < share < 0.0001:
        return "&lt;0.01%"
    return f"{share:.{0 if share >= 0.1 or not share else 1 if share >= 0.001 else 2}%}"


def _hovers(rows: GroupShares) -> list[str]:
    names = ("group", "transactions", "support", "support_low", "support_high", "ratio", "q_value")
    return [
        f"{style.plain(group, 60)}: {_percent(share)} of {size:,} (95%: {_percent(low)} to {_percent(high)})"
        f"<br>{ratio:.3g} times the other groups' share, q = {q_value:.2g}"
        for group, size, share, low, high, ratio, q_value in zip(*map(rows.column, names), strict=True)
    ]
