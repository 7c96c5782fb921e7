"""The look that every figure shares.

One figure serves both light and dark: backgrounds are clear, greys and fills are translucent, the colours are of
middle lightness, and text is given no colour, so that it takes the colour of the page around it.
"""

import html
from collections.abc import Iterable
from typing import Any

import plotly.graph_objects as go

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


def item_colour(name: str) -> str:
    """An item's one colour, from its name alone. Names in a run, such as a to j or 0 to 9, all differ."""
    return PALETTE[(sum(map(ord, name)) - ord("a")) % len(PALETTE)]


def tint(colour: str, opacity: float = 0.22) -> str:
    """A translucent `#RRGGBB`: a fill on which the page's text stays readable, in light and in dark."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def plain(text: str, width: int | None = None) -> str:
    """A user's text, cut to `width` characters and escaped so that Plotly shows it as typed."""
    if width is not None and len(text) > width:
        text = text[: width - 1] + "…"
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def braces(names: Iterable[str]) -> str:
    """An itemset in writing, not yet escaped.

    >>> braces(["a", "c"])
    '{a, c}'
    """
    return "{" + ", ".join(names) + "}"


def number(value: float) -> str:
    """A support for reading: four significant digits, and every digit before the point.

    >>> number(1.62), number(0.123456), number(12345.678)
    ('1.62', '0.1235', '12,346')
    """
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "itemset"), counted(1200, "itemset")
    ('1 itemset', '1,200 itemsets')
    """
    return f"{count:,} {noun}{'s' * (count != 1)}"


def figure(traces: Iterable[Any] = (), *, height: int = 380, title: str = "", **layout: Any) -> go.Figure:
    """A figure in the shared look. `title` is a quiet line above it, such as "The first 30 of 4,812 itemsets"."""
    axis = {"gridcolor": FAINT, "linecolor": LINE, "zeroline": False, "automargin": True, "title": {"standoff": 8}}
    shared = {
        "template": "none",
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 30 if title else 12, "b": 8},
        "title": {"text": title, "x": 0, "xref": "container", "y": 1, "yanchor": "top", "pad": {"t": 6, "l": 2}},
        "font": {"family": FONT, "size": 13},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "colorway": PALETTE,
        "hovermode": "closest",
        "hoverlabel": {"align": "left", "bgcolor": "#263041", "bordercolor": MUTED, "font": {"color": "#FFFFFF"}},
        "legend": {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom", "bgcolor": CLEAR},
        "xaxis": axis,
        "yaxis": axis,
    }
    shared["title"]["font"] = {"size": 13, "color": MUTED, "weight": 400}  # type: ignore[index]
    return go.Figure(list(traces), _merged(shared, layout))


HIDDEN_AXIS = {"visible": False, "fixedrange": True}


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    # Plotly's own update_layout validates twice, and takes several times as long as building the figure.
    merged = dict(base)
    for name, value in changes.items():
        if name == "title" and isinstance(value, str):
            value = {"text": value}
        both = isinstance(value, dict) and isinstance(base.get(name), dict)
        merged[name] = _merged(base[name], value) if both else value
    return merged
