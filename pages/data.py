"""Load data, and see how it was read and what it is like."""

import streamlit as st

from ufim.ui import state
from ufim.ui.views.data import attribute_upload, calibration, editor, held, profile, reading, sample_picker, upload
from ufim.ui.widgets.downloads import data_downloads
from ufim.ui.widgets.messages import plain_errors
from ufim.ui.widgets.page import header
from ufim.ui.widgets.switch import open_tab

WAYS = {
    "Upload": upload.upload,
    "Paste": upload.paste,
    "Samples": sample_picker.pick_sample,
    "Generate": sample_picker.generator,
}
VIEWS = {
    "Profile": profile.figures,
    "Transactions": editor.transaction_table,
    "Attributes": editor.attribute_table,
    "Calibration": calibration.calibration_view,
}

toolbar = header("Data", "What you load here follows you to every page.")
left, right = st.columns([1, 2.3], gap="medium")

with left:
    tabs = st.tabs(list(WAYS), **state.bind(state.current().data, "way", among=WAYS))
    for tab, way in zip(tabs, WAYS.values(), strict=True):
        with tab, plain_errors():
            way()
    attribute_upload.upload_attributes()
with right.container(), plain_errors():
    reading.load_pending()
with left:
    attribute_upload.attach()

data = state.loaded()
with left:
    held.held_data()
with toolbar:
    data_downloads(data, "data")
    st.page_link(
        "pages/itemsets.py", label="**Find its itemsets**", icon=":material/arrow_forward:", icon_position="right"
    )

with right, st.container(border=True):
    profile.summary(data)
    if data.upload and not upload.pending():
        with plain_errors():
            reading.how_it_was_read(data.upload, dict(data.db.options))
    view, tab = open_tab(list(VIEWS), state.current().data, "view")
    with tab, plain_errors():
        VIEWS[view](data)
