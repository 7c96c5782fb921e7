"""Load data, and see what it is like."""

import streamlit as st

from ufim.figures import profile
from ufim.ui import editing, making, state, uploading
from ufim.ui.downloads import data_downloads
from ufim.ui.frame import chart, header
from ufim.ui.messages import plain_errors, with_labels
from ufim.ui.running import remember
from ufim.ui.text import facts, say, section

WAYS = {
    "Upload": uploading.upload,
    "Paste": uploading.paste,
    "Samples": making.pick_sample,
    "Generate": making.generator,
}
FIGURES = (profile.item_supports, profile.transaction_lengths, profile.probabilities)

room = header("Data", "What you load here follows you to every page.")
left, right = st.columns([1, 1.9], gap="medium")

with left:
    for tab, way in zip(st.tabs(list(WAYS), key="data-way"), WAYS.values(), strict=True):
        with tab, plain_errors():
            way()
    uploading.upload_attributes()

data = state.loaded()
db = data.db
with room:
    data_downloads(data, "data")
    st.page_link(
        "pages/itemsets.py", label="**Find its itemsets**", icon=":material/arrow_forward:", icon_position="right"
    )

with right, st.container(border=True):
    section("Loaded")
    say(data.title, "name")
    facts(
        {
            "transactions": f"{len(db):,}",
            "items": f"{len(db.items):,}",
            "cells": f"{len(db.item_ids):,}",
            "items a transaction": f"{len(db.item_ids) / max(len(db), 1):.1f}",
            "attribute" + "s" * (len(db.attributes) != 1): f"{len(db.attributes)}",
        }
    )
    for note in db.notes:
        say(with_labels(note), "quiet")
    overview, cells, attributes = st.tabs(["Profile", "Transactions", "Attributes"], key="data-view", on_change="rerun")
    if overview.open:
        items, lengths, chances = remember("profile", db, lambda: [figure(db) for figure in FIGURES])
        wide, narrow = overview.columns(2)
        with wide:
            chart(items, "items")
        with narrow:
            chart(lengths, "lengths")
            chart(chances, "chances")
    if cells.open:
        with cells, plain_errors():
            editing.transaction_table(data)
    if attributes.open:
        with attributes, plain_errors():
            editing.attribute_table(data)
