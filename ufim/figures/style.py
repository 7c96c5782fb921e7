"""The look that every figure shares.

One figure serves both light and dark: backgrounds are clear, greys and fills are translucent, the colours are of
middle lightness, and text is given no colour, so that it takes the colour of the page around it.
"""

import html
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import plotly.graph_objects as go

from ufim.model.words import braces, number

FONT = '"Source Sans", "Source Sans Pro", system-ui, sans-serif'

ACCENT = "#3B7DD8"
"""The main series, and whatever is in focus."""
GOOD = "#009E73"
"""Frequent, valid, entered."""
BAD = "#D55E00"
"""Infrequent, invalid, left. Also the line of a threshold."""
WARM = "#E69F00"
"""The second series; undecided; new."""
MUTED = "#848E9E"
"""Secondary text and marks."""
LINE = "rgba(132,142,158,0.55)"
FAINT = "rgba(132,142,158,0.18)"
CLEAR = "rgba(0,0,0,0)"

# From Okabe and Ito's and from Tol's palettes, which readers with any colour blindness can tell apart.
PALETTE = ("#3B7DD8", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#999933", "#8A6FD1", "#44AA99", "#AA4499")

AXIS = {"gridcolor": FAINT, "linecolor": LINE, "zeroline": False, "automargin": True}
HIDDEN_AXIS = {"visible": False, "fixedrange": True}
THRESHOLD_LINE = {"color": BAD, "dash": "dash", "width": 1.5}
LEGEND_BELOW = {"x": 0, "xanchor": "left", "y": 0, "yref": "container", "yanchor": "bottom"}


def item_colour(name: str) -> str:
    """An item's one colour, from its name alone. Consecutive names, such as a to j or 0 to 9, all differ."""
    code = 0
    for letter in name:
        code = (code * 1400 + ord(letter)) % 1_000_003
    return PALETTE[(code - ord("a")) % len(PALETTE)]


def tint(colour: str, opacity: float = 0.22) -> str:
    """A translucent `#RRGGBB`: a fill on which the page's text stays readable, in light and in dark."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def plain(text: str, width: int | None = None) -> str:
    """A user's text, cut to `width` characters and escaped so that Plotly shows it as typed."""
    if width is not None and len(text) > width:
        text = text[: width - 1] + "…"
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def shown_of(shown: int, total: int, nouns: str) -> str:
    """
    >>> shown_of(30, 4812, "itemsets"), shown_of(9, 9, "itemsets")
    ('30 of 4,812 itemsets', 'All 9 itemsets')
    """
    return f"{shown:,} of {total:,} {nouns}" if shown < total or total == 1 else f"All {total:,} {nouns}"


def itemset_label(names: Iterable[str]) -> str:
    """An itemset for a hover label: escaped, and broken into lines."""
    return "<br>".join(map(plain, textwrap.wrap(braces(names), 60, max_lines=8, placeholder=" …}")))


def hover(names: Iterable[str], support: float, what: str = "expected support") -> str:
    return f"<b>{itemset_label(names)}</b><br>{what} {number(support)}"


def segments(pairs: Sequence[tuple[Any, Any]], colour: str, width: float) -> go.Scatter:
    """Many straight lines, each between two points, as one trace without hover or legend."""
    x, y = ([value for start, end in pairs for value in (start[axis], end[axis], None)] for axis in (0, 1))
    line = {"color": colour, "width": width}
    return go.Scatter(x=x, y=y, mode="lines", line=line, hoverinfo="skip", showlegend=False)


def threshold_at(value: float, axis: str) -> dict[str, Any]:
    """A shape: a dashed line across the whole plot, at this value of the axis "x" or "y"."""
    across = "y" if axis == "x" else "x"
    ends = {f"{axis}0": value, f"{axis}1": value, f"{across}0": 0, f"{across}1": 1, f"{across}ref": "paper"}
    return {"type": "line", "line": THRESHOLD_LINE, **ends}


def figure(traces: Iterable[Any] = (), *, height: int = 380, title: str = "", **layout: Any) -> go.Figure:
    """A figure in the shared look. `title` is a small grey line above it, such as "30 of 4,812 itemsets"."""
    corner = {"x": 0, "xanchor": "left", "xref": "container", "y": 1, "yanchor": "top", "pad": {"t": 6, "l": 2}}
    shared = {
        "template": {},
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 30 if title else 12, "b": 8},
        "title": {"text": title, "font": {"family": FONT, "size": 14, "color": MUTED}, **corner},
        "font": {"family": FONT, "size": 13},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "colorway": PALETTE,
        "hovermode": "closest",
        "hoverlabel": {"align": "left", "bgcolor": "#263041", "bordercolor": MUTED, "font": {"color": "#FFFFFF"}},
        "legend": {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom", "bgcolor": CLEAR},
        "xaxis": AXIS,
        "yaxis": AXIS,
    }
    return go.Figure(list(traces), _merged(shared, layout))


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    # Plotly's own update_layout validates twice, and takes several times as long as building the figure.
    merged = dict(base)
    for name, value in changes.items():
        both = isinstance(value, dict) and isinstance(base.get(name), dict)
        merged[name] = _merged(base[name], value) if both else value
    return merged
