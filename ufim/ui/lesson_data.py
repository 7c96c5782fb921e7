"""What a lesson teaches from: the chosen data, an excerpt of it, or a table typed on the spot."""

from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

from ufim.lessons.limits import excerpt
from ufim.mining import mine
from ufim.model.database import Database
from ufim.model.words import counted, number
from ufim.samples import SAMPLES
from ufim.ui.state import Dataset
from ufim.ui.text import plain_errors
from ufim.ui.threshold import threshold_control

_EXCERPT, _TYPED = "Excerpt", "Typed table"
_ITEMSETS_IN_AN_EXCERPT = 10
_MOST_CELLS_TO_EDIT = 150


class _StandIn(NamedTuple):
    data: Dataset
    label: str
    help: str


def taught(data: Dataset, page: str, room: Any) -> Dataset:
    """The data, or what the visitor chose to teach from in its place. A button in `room` leads back."""
    stand_ins = _stand_ins(page)
    while each := stand_ins.get(data.key):
        room.button(
            each.label,
            icon=":material/close:",
            key=f"{page}-leave-{each.label}",
            on_click=stand_ins.pop,
            args=(data.key, None),
            help=f"{each.help} Click to go back.",
        )
        data = each.data
    return data


def minsup(data: Dataset, room: Any) -> float:
    """The threshold in transactions. Its control folds into a button, to leave the height to the lesson."""
    total = data.db.total_weight or 1
    count = data.settings.get("min_count") or data.settings.get("min_support", 0.1) * total
    help = "The threshold: an itemset is frequent when its expected support reaches this many transactions."
    with room.popover(f"minsup = {number(count)}", key="lesson-threshold", help=help):
        threshold_control(data, slider=True)
    return float(count)


def errata(data: Dataset) -> list[str]:
    """The wrong values that the paper prints for this example."""
    return [f"Erratum: {each}" for each in SAMPLES[data.sample].errata] if data.sample else []


def offer_excerpt(page: str, data: Dataset, cut: Callable[[Database], Database]) -> None:
    def accept() -> None:
        db = cut(data.db)
        help = f"The lesson shows {counted(len(db), 'transaction')} and {counted(len(db.items), 'item')} of the data."
        _stand_ins(page)[data.key] = _StandIn(_with_own_threshold(data, db), _EXCERPT, help)

    if not any(each.data is data and each.label == _EXCERPT for each in _stand_ins(page).values()):
        st.button(
            "Teach from the first transactions and the commonest items",
            type="primary",
            key=f"{page}-offer",
            on_click=accept,
            help="Only the lesson uses this excerpt, with a threshold of its own. Your loaded data stays as it is.",
        )


def table_editor(page: str, chosen: Dataset, room: Any) -> None:
    """A box for typing transactions, which start as those on show. Once used, `taught` returns them for `chosen`."""
    shown = _stand_ins(page).get(chosen.key, _StandIn(chosen, "", "")).data
    db = shown.db if len(shown.db.item_ids) <= _MOST_CELLS_TO_EDIT else excerpt(shown.db)
    lines = [", ".join(f"{item}:{probability:g}" for item, probability in row.items()) for row in db]
    help = "Change these transactions, or type your own. The loaded data is left alone."
    popover = room.popover("Type a table", icon=":material/edit:", key=f"{page}-editor", help=help)
    with popover, st.form(f"{page}-typed-{shown.key}", border=False, width=420), plain_errors():
        text = st.text_area(
            "Transactions",
            "\n".join(lines),
            height=220,
            help="One transaction on each line, as `a:0.9, b:0.8`. Without probabilities, all items are certain.",
        )
        if st.form_submit_button("Teach from this table", type="primary"):
            from ufim.formats import read

            typed = read(text.encode())
            data = Dataset(typed, _TYPED, dict(shown.settings) if db is shown.db else {"min_count": 1})
            _stand_ins(page)[chosen.key] = _StandIn(data, _TYPED, "The lesson shows the table that you typed.")
            st.rerun()


def _stand_ins(page: str) -> dict[str, _StandIn]:
    """For the key of a data set, what stands in for it on this page."""
    stand_ins: dict[str, _StandIn] = st.session_state.setdefault(f"{page}-stand-ins", {})
    return stand_ins


def _with_own_threshold(whole: Dataset, part: Database) -> Dataset:
    """The whole's threshold means nothing for a few transactions, so the part gets one that leaves some itemsets."""
    supports = mine(part, min_count=1e-9, max_len=3, algorithm="uf-growth").expected_support[:_ITEMSETS_IN_AN_EXCERPT]
    settings = {name: value for name, value in whole.settings.items() if name not in ("min_support", "top")}
    min_count = float(f"{0.9 * min(supports, default=1):.1g}")
    return Dataset(part, f"{whole.title} (excerpt)", settings | {"min_count": min_count})
