"""Load data, and see what it is like."""

import streamlit as st

from ufim.ui import editing, making, profile_view, state, uploading
from ufim.ui.downloads import data_downloads
from ufim.ui.frame import header
from ufim.ui.messages import plain_errors

WAYS = {
    "Upload": uploading.upload,
    "Paste": uploading.paste,
    "Samples": making.pick_sample,
    "Generate": making.generator,
}
VIEWS = {
    "Profile": profile_view.figures,
    "Transactions": editing.transaction_table,
    "Attributes": editing.attribute_table,
}

room = header("Data", "What you load here follows you to every page.")
left, right = st.columns([1, 1.9], gap="medium")

with left:
    for tab, way in zip(st.tabs(list(WAYS), key="data-way"), WAYS.values(), strict=True):
        with tab, plain_errors():
            way()
    uploading.upload_attributes()

data = state.loaded()
with room:
    data_downloads(data, "data")
    st.page_link(
        "pages/itemsets.py", label="**Find its itemsets**", icon=":material/arrow_forward:", icon_position="right"
    )

with right, st.container(border=True):
    profile_view.summary(data)
    for tab, view in zip(st.tabs(list(VIEWS), key="data-view", on_change="rerun"), VIEWS.values(), strict=True):
        if tab.open:
            with tab, plain_errors():
                view(data)
