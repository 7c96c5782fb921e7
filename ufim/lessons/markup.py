"""The small parts of a frame: pseudocode, items, tables and comparisons. Users' text is escaped here."""

from collections.abc import Sequence
from functools import lru_cache
from html import escape
from typing import NamedTuple

from ufim.figures.style import item_colour, tint
from ufim.lessons.frames import Markup
from ufim.model.words import number


def pseudocode(**lines: str) -> dict[str, Markup]:
    """For each line's name, the whole listing with that line lit. Two leading spaces indent a line."""

    def line(text: str, lit: bool) -> str:
        indent = (len(text) - len(text.lstrip())) // 2
        current = ' aria-current="step"' if lit else ""
        return f'<li{current} style="--indent:{indent}">{escape(text.strip())}</li>'

    return {
        lit: ('<ol class="code">' + "".join(line(text, name == lit) for name, text in lines.items()) + "</ol>",)
        for lit in lines
    }


def chip(item: str, value: float | None = None, state: str = "") -> str:
    """An item in its colour, as `a` or `a:0.9`. `state` is `focus`, `dim` or `gone`."""
    colour, name = item_colour(item), escape(item)
    after = "" if value is None else f":{number(value)}"
    style = f"border-color:{colour};background:{tint(colour)}"
    return f'<span class="chip {state}" style="{style}" data-hint="{name}"><b>{name}</b>{after}</span>'


def mark(good: bool, text: str = "") -> str:
    """A verdict, told by its sign as well as its colour."""
    return f'<span class="{"good" if good else "bad"}">{"✓" if good else "✗"} {escape(text)}</span>'


def remark(text: str) -> Markup:
    """Quiet words where a panel has nothing else to show, or a key to what it shows."""
    return (f'<p class="remark">{escape(text)}</p>',)


class Row(NamedTuple):
    """`cells` are markup. `state` is `focus`, `dim` or `gone`."""

    cells: Sequence[str]
    state: str = ""


def table(heads: Sequence[str], rows: Sequence[Row], most: int = 10, *, from_top: bool = False) -> Markup:
    """A table. Of more rows than `most`, it shows those around the row in focus, or else the last or first."""
    focus = next((at for at, row in enumerate(rows) if row.state == "focus"), 0 if from_top else len(rows))
    first = max(0, min(focus - most // 2, len(rows) - most))
    head = "".join(f"<th>{escape(each)}</th>" for each in heads)
    shown = rows[first : first + most]
    caption = f"<caption>Rows {first + 1} to {first + most} of {len(rows)}</caption>" if len(rows) > most else ""
    return (f"<table>{caption}<tr>{head}</tr>", *(_row(tuple(row.cells), row.state) for row in shown), "</table>")


@lru_cache(4096)
def _row(cells: tuple[str, ...], state: str) -> str:
    return f'<tr class="{state}">' + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>"


def apart(first: float, second: float) -> tuple[str, str]:
    """Two unequal numbers, with as many digits as it takes to tell them apart."""
    written = [(number(first), number(second)), *((f"{first:.{n}g}", f"{second:.{n}g}") for n in range(6, 18))]
    return next((pair for pair in written if pair[0] != pair[1]), written[0])


def against(support: float, threshold: float, frequent: bool) -> str:
    """
    >>> against(1.62, 1, True), against(0.99996, 1, False)
    ('1.62 ≥ 1', '0.99996 < 1')
    """
    return f"{number(support)} ≥ {number(threshold)}" if frequent else " < ".join(apart(support, threshold))
