"""What a database looks like: its items, its transactions' lengths and its probabilities."""

import numpy as np
import plotly.graph_objects as go

from ufim.figures import style
from ufim.model.database import Database

_FEWEST_ROWS, _MOST_ITEMS = 8, 18
_MOST_BARS = 40
_PROBABILITY_BINS = 20


def item_supports(db: Database) -> go.Figure:
    """The items of highest expected support."""
    top = np.argsort(-db.item_supports, kind="stable")[:_MOST_ITEMS]
    names = db.names_of(top)
    bars = go.Bar(
        x=db.item_supports[top],
        orientation="h",
        marker_color=[style.item_colour(name) for name in names],
        hovertext=[style.hover([name], support) for name, support in zip(names, db.item_supports[top], strict=True)],
        hoverinfo="text",
    )
    return style.figure(
        [bars],
        title=style.shown_of(len(top), len(db.items), "items"),
        height=440,
        xaxis={"title": "Expected support"},
        yaxis={
            "tickvals": list(range(len(top))),
            "ticktext": [style.plain(name, 22) for name in names],
            "range": [max(len(top), _FEWEST_ROWS) - 0.5, -0.5],
            "showgrid": False,
        },
    )


def transaction_lengths(db: Database) -> go.Figure:
    counts = np.bincount(db.lengths, minlength=1)
    width = -(-len(counts) // _MOST_BARS)
    starts = np.arange(0, len(counts), width)
    spans = [f"{start}" if width == 1 else f"{start} to {start + width - 1}" for start in starts]
    bars = go.Bar(
        x=starts + (width - 1) / 2,
        y=np.add.reduceat(counts, starts),
        customdata=spans,
        hovertemplate="%{y:,} transactions of %{customdata} items<extra></extra>",
    )
    return style.figure(
        [bars],
        title="Transactions, by length",
        height=215,
        bargap=0.1,
        xaxis={"title": "Items in the transaction", "showgrid": False, "dtick": 1 if len(counts) <= 10 else None},
    )


def probabilities(db: Database) -> go.Figure:
    # Each bin holds its upper end, as (0, 1] does; the nudge keeps 0.15 × 20 from landing above 3.
    bins = (db.probabilities * (_PROBABILITY_BINS - 1e-9)).astype(np.int8)
    ends = np.arange(1, _PROBABILITY_BINS + 1) / _PROBABILITY_BINS
    bars = go.Bar(
        x=ends - 0.5 / _PROBABILITY_BINS,
        y=np.bincount(bins, minlength=_PROBABILITY_BINS),
        customdata=[f"above {end - 1 / _PROBABILITY_BINS:.2f}, up to {end:.2f}" for end in ends],
        hovertemplate="%{y:,} cells %{customdata}<extra></extra>",
    )
    return style.figure(
        [bars],
        title="Cells (one item of one transaction), by probability",
        height=215,
        bargap=0.1,
        xaxis={"title": "Probability that the item is really there", "range": [0, 1], "showgrid": False},
    )
