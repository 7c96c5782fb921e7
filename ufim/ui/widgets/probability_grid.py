"""A few probabilities to edit. They are text boxes, as a table of numbers rounds or drops what is typed in silence."""

from collections.abc import Mapping, Sequence
from functools import partial

import streamlit as st

from ufim.ui.state import bind
from ufim.ui.state.fields import Part
from ufim.ui.widgets.text import say


def probability_grid(part: Part, transactions: Sequence[str], fields: Mapping[str, str]) -> list[dict[str, float]]:
    """A row for each transaction and a column for each item. `fields` names the list in `part` of each item."""
    widths = [0.6, *[1] * len(fields)]
    for column, item in zip(st.columns(widths, gap="xsmall", wrap=False)[1:], fields, strict=True):
        with column:
            say(item, "quiet")
    for row, transaction in enumerate(transactions):
        name, *cells = st.columns(widths, gap="xsmall", vertical_alignment="center", wrap=False)
        with name:
            say(transaction)
        for cell, (item, field) in zip(cells, fields.items(), strict=True):
            shown, store = f"{getattr(part, field)[row]:.12g}", partial(_store, part, field, row)
            binding = bind(part, field, shown=shown, store=store, widget=str(row))
            cell.text_input(f"{transaction}: {item}", label_visibility="collapsed", **binding)
    return [{item: getattr(part, field)[row] for item, field in fields.items()} for row in range(len(transactions))]


def _store(part: Part, field: str, row: int, typed: str) -> None:
    values, text = list(getattr(part, field)), typed.strip().replace(",", ".") or "0"
    try:
        values[row] = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        setattr(part, field, values)
    except ValueError:
        st.toast(
            "A probability is a number from 0 to 1, such as 0.7 or 70%. The cell keeps its value.", duration="long"
        )
