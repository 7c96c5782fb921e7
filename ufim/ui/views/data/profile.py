"""What the loaded data is like."""

import streamlit as st

from ufim.figures import profile
from ufim.ui.jobs import cached
from ufim.ui.state import Dataset
from ufim.ui.widgets.messages import with_labels
from ufim.ui.widgets.page import chart
from ufim.ui.widgets.text import counts, facts, say, section

_FIGURES = (profile.item_supports, profile.transaction_lengths, profile.probabilities)


def summary(data: Dataset) -> None:
    db, cells = data.db, len(data.db.item_ids)
    section("Loaded")
    say(data.title, "name")
    mean_length = {"items a transaction": f"{cells / max(len(db), 1):.1f}"}
    facts(
        counts(transaction=len(db), item=len(db.items), cell=cells) | mean_length | counts(attribute=len(db.attributes))
    )
    if db.notes:
        say("\n".join(map(with_labels, db.notes)), "quiet")


def figures(data: Dataset) -> None:
    items, lengths, chances = cached("profile", data.db, lambda: [figure(data.db) for figure in _FIGURES])
    left, right = st.columns(2)
    with left:
        chart(items, "items")
    with right:
        chart(lengths, "lengths")
        chart(chances, "chances")
