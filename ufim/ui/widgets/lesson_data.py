"""What a lesson teaches from: the chosen data, an excerpt of it, or a table typed on the spot."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import streamlit as st

from ufim.analysis.threshold import teaching_min_count
from ufim.lessons.dials import with_cells, with_setting
from ufim.lessons.stage.limits import excerpt
from ufim.lessons.what_if import AS_GIVEN, CHANGES, changed
from ufim.model.database import Database
from ufim.model.words import counted
from ufim.samples import SAMPLES
from ufim.ui.jobs import cached
from ufim.ui.state import Dataset
from ufim.ui.widgets.messages import plain_errors
from ufim.ui.widgets.switch import with_help

_EXCERPT, _TYPED = "Excerpt", "Typed table"
_MOST_CELLS_TO_EDIT = 150


class _StandIn(NamedTuple):
    """A data set keeps one under a page's name, to be taught from there in its place."""

    data: Dataset
    label: str
    help: str


def taught(data: Dataset, page: str, toolbar: Any) -> Dataset:
    """The data, or what the visitor chose to teach from in its place. A button in `toolbar` leads back."""
    while each := data.page_state.get(page):
        help = f"{each.help} Click to go back."
        if toolbar.button(each.label, icon=":material/close:", key=f"{page}-leave-{each.label}", help=help):
            del data.page_state[page]
            st.rerun()
        data = each.data
    help = "You have dragged a probability. Only the lesson uses it. Click to go back."
    if _dragged(page, data) and toolbar.button("Changed", icon=":material/close:", key=f"{page}-undrag", help=help):
        _dragged(page, data).clear()
        st.rerun()
    return _as_dragged(page, data)


def apply_drag(page: str, data: Dataset, name: str, value: float) -> None:
    """A probability changes only what `taught` returns. Any other value is one of the data's settings."""
    if name.startswith("cell/"):
        _dragged(page, data)[name] = value
    else:
        settings = with_setting(data.settings, data.db, name, value)
        data.settings.update(settings)
        for replaced in data.settings.keys() - settings.keys():
            del data.settings[replaced]


def _dragged(page: str, data: Dataset) -> dict[str, float]:
    return data.page_state.setdefault(f"{page}-dragged", {})


def _as_dragged(page: str, data: Dataset) -> Dataset:
    """It keeps the data's key, settings and page state."""
    if not (cells := _dragged(page, data)):
        return data
    db = cached("dragged", (data.db, *cells.items()), lambda: with_cells(data.db, cells))
    return replace(data, db=db, sample=None, source=None)


def errata(data: Dataset) -> list[str]:
    """The wrong values that the paper prints for this example."""
    return [f"Erratum: {each}" for each in SAMPLES[data.sample].errata] if data.sample else []


def offer_excerpt(page: str, data: Dataset, cut: Callable[[Database], Database]) -> None:
    if data.title != _EXCERPT and st.button(
        "Teach from the first transactions and the commonest items",
        type="primary",
        key=f"{page}-offer",
        help="Only the lesson uses this excerpt, with a threshold of its own. Your loaded data stays as it is.",
    ):
        db = cut(data.db)
        settings = {name: value for name, value in data.settings.items() if name != "min_support"}
        part = Dataset(db, _EXCERPT, settings | {"min_count": teaching_min_count(db)})
        help = f"The lesson shows {counted(len(db), 'transaction')} and {counted(len(db.items), 'item')} of the data."
        data.page_state[page] = _StandIn(part, _EXCERPT, help)
        st.rerun()


def table_editor(page: str, chosen: Dataset, toolbar: Any) -> None:
    """A box for typing transactions, which start as those on show. Once used, `taught` returns them for `chosen`."""
    shown = _as_dragged(page, chosen.page_state[page].data if page in chosen.page_state else chosen)
    fits = len(shown.db.item_ids) <= _MOST_CELLS_TO_EDIT
    db = shown.db if fits else cached("excerpt", shown.db, lambda: excerpt(shown.db))
    lines = [", ".join(f"{item}:{probability:g}" for item, probability in row.items()) for row in db]
    help = "Change these transactions, or type your own. The loaded data is left alone."
    popover = toolbar.popover("Type a table", icon=":material/edit:", key=f"{page}-editor", help=help)
    with popover, st.form(f"{page}-typed-{shown.key}", border=False, width=420), plain_errors():
        text = st.text_area(
            "Transactions",
            "\n".join(lines),
            height=220,
            help="One transaction on each line, as `a:0.9, b:0.8`. Without probabilities, all items are certain.",
        )
        if st.form_submit_button("Teach from this table", type="primary", help="The lesson starts afresh on it."):
            from ufim.formats import read

            data = Dataset(read(text.encode()), _TYPED, dict(shown.settings) if fits else {"min_count": 1})
            chosen.page_state[page] = _StandIn(data, _TYPED, "The lesson shows the table that you typed.")
            st.rerun()


def probability_picker(data: Dataset, toolbar: Any) -> Dataset:
    """The data, with its probabilities as given or as the visitor chooses to change them."""
    help = "Step through the same transactions with rounded probabilities, or with none."
    change = with_help(toolbar, help).selectbox(
        "Probabilities",
        CHANGES,
        format_func=lambda change: f"Probabilities: {change[0].lower()}{change[1:]}",
        key="trees-change",
        persist_state="session",
        label_visibility="collapsed",
        width=250,
    )
    if change == AS_GIVEN:
        return data
    return Dataset(cached("changed", (data.db, change), lambda: changed(data.db, change)), data.title, data.settings)
