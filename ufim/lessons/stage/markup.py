"""The parts of a frame that are text: pseudocode, items and tables. Users' text is escaped here."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import escape
from typing import NamedTuple

from ufim.figures.style import item_colour, tint
from ufim.lessons.stage.frames import Markup, Picture
from ufim.model.words import number


def pseudocode(**lines: str) -> dict[str, Picture]:
    """For each line's name, the whole listing with that line lit. Two leading spaces indent a line."""

    def line(text: str, lit: bool) -> str:
        indent = (len(text) - len(text.lstrip())) // 2
        current = ' class="focus" aria-current="step"' if lit else ""
        return f'<li{current} style="--indent:{indent}">{escape(text.strip())}</li>'

    def listing(lit: str) -> Markup:
        return ('<ol class="code">' + "".join(line(text, name == lit) for name, text in lines.items()) + "</ol>",)

    return {lit: Picture("code", "Pseudocode", listing(lit)) for lit in lines}


@lru_cache(4096)
def chip(item: str, probability: float | None, key: str, state: str = "", *, draggable: bool = False) -> str:
    """An item in its colour, as `a:0.9` or `a`. `state` is `focus`, `dim` or `gone`. A drag reports its `key`."""
    colour = item_colour(item)
    style = f"border-color:{colour};background:{tint(colour)}"
    if probability is None:
        return f'<span class="chip {state}" style="{style}" data-key="{key}"><b>{escape(item)}</b></span>'
    drag = f' data-dial="{key}" data-value="{probability!r}"' * draggable
    return (
        f'<span class="chip {state}" style="{style}" data-key="{key}"{drag}>'
        f'<b>{escape(item)}:</b><span class="value">{number(probability)}</span></span>'
    )


def counter(key: str, value: float) -> str:
    """A number that counts up or down when it changes."""
    return f'<span data-key="{key}"><b class="value">{number(value)}</b></span>'


def mark(good: bool, text: str = "") -> str:
    """A verdict, told by its sign as well as its colour."""
    return f'<span class="{"good" if good else "bad"}">{"✓" if good else "✗"} {escape(text)}</span>'


class Row(NamedTuple):
    """`cells` are markup. `state` is `focus`, `dim` or `gone`."""

    cells: Sequence[str]
    state: str = ""

    @property
    def markup(self) -> str:
        return f'<tr class="{self.state}">' + "".join(f"<td>{cell}</td>" for cell in self.cells) + "</tr>"


def table(heads: Sequence[str], rows: Iterable[Row]) -> Markup:
    """All rows. A long table scrolls, and keeps the row in focus in view."""
    head = "<tr>" + "".join(f"<th>{escape(each)}</th>" for each in heads) + "</tr>" if any(heads) else ""
    return (f"<table>{head}", *(row.markup for row in rows), "</table>")
