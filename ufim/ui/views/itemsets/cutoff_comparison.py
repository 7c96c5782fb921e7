"""The result, beside what a cutoff on the probabilities would have given."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from ufim.analysis.comparisons import CutoffGroup, apply_cutoff, cutoff_groups
from ufim.figures.cutoff import cutoff_scatter
from ufim.model.arrays import Floats, Ints
from ufim.model.itemsets import Itemsets
from ufim.ui.jobs import cached_mine, confirmed, run_job
from ufim.ui.state import bind
from ufim.ui.state.fields import ItemsetsChoices
from ufim.ui.views.itemsets.filters import Filter
from ufim.ui.widgets.page import chart
from ufim.ui.widgets.result_table import itemsets_column
from ufim.ui.widgets.text import facts, say, section

_MOST_SHOWN = 500
_MEANINGS = {
    "Invented": "Invented: found only after the cut",
    "Lost": "Lost by the cut, though mostly from likely items",
    "Weak": "Weak: mostly from scores under 0.5",
}
_WEAK = (
    "Many weak scores add up, whether or not they are right. Unless they are true probabilities, the cut may do well "
    "to drop these. Checked detections can tell: see Calibration, on the Data page."
)


def cutoff_view(choices: ItemsetsChoices, keywords: dict[str, Any], found: Itemsets, chosen: Filter) -> None:
    db = found.task.db
    if db.probabilities.min(initial=1) == 1:
        advice = "To make it uncertain, use “Only draw probabilities”, under Generate on the Data page."
        say(f"This data is certain, so cutting its probabilities changes nothing. {advice}", "note")
        return
    words, control = st.columns([2.2, 1], gap="medium", vertical_alignment="center")
    with words:
        say(
            "Without ufim, an analyst would cut the probabilities: keep each item that reaches the cut, drop the rest, "
            "and mine as if all were certain. Here is what that would change, for the same question.",
            "quiet",
        )
    cutoff = control.slider("Cut at", 0.05, 1.0, step=0.05, **bind(choices, "cut"))
    if not confirmed("cut", db, found, "It mines the data once more, after the cut."):
        return
    certain_db = run_job("cut data", (db, cutoff), lambda _: apply_cutoff(db, cutoff))
    certain = cached_mine(certain_db, keywords | {"algorithm": "auto"}, "cut")
    measured = run_job("cut supports", (certain, found), partial(cutoff_groups, found, certain))
    passing = {name: np.flatnonzero(chosen.passes(group[0])) for name, group in measured.items()}
    with words:
        facts({name.lower(): f"{len(rows):,}" for name, rows in passing.items()})
    if not any(map(len, passing.values())):
        return
    groups = {name: _sample(measured[name], rows, spread=name not in _MEANINGS) for name, rows in passing.items()}
    plot, tables = st.columns([1, 1.15])
    with plot:
        cropped = any(len(rows) > _MOST_SHOWN for rows in passing.values())
        title = f"At most {_MOST_SHOWN} of each kind. " * cropped
        chart(cutoff_scatter(groups, found.task.min_count, title), "cut-scatter")
    with tables:
        room = 240 if sum(bool(len(passing[name])) for name in _MEANINGS) == 1 else 150
        for name, meaning in _MEANINGS.items():
            section(meaning)
            _table(*groups[name], room)
        if len(passing["Weak"]):
            say(_WEAK, "quiet")


def _sample(group: CutoffGroup, rows: Ints, spread: bool) -> CutoffGroup:
    """As many of these rows as can be shown: the first, or an even spread."""
    rows = rows[:: 1 + len(rows) // (_MOST_SHOWN + 1)] if spread else rows[:_MOST_SHOWN]
    return group[0].take(rows), group[1][rows], group[2][rows]


def _table(itemsets: Itemsets, expected: Floats, counts: Floats, room: int) -> None:
    if not len(itemsets):
        say("None at this cut.", "quiet")
        return
    column, height = itemsets_column("Itemset", itemsets, 350)
    st.dataframe(
        {"Itemset": [list(names) for names in itemsets], "Expected": expected.round(3), "After the cut": counts},
        column_config={"Itemset": column},
        height=min(room, height * len(itemsets) + 38),
        row_height=height,
    )
