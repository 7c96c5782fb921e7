"""Turning a classifier's scores into probabilities, by a file of checked detections."""

from dataclasses import replace

import streamlit as st

from ufim.figures.calibration import calibration_figure
from ufim.formats.checked import read_checked
from ufim.model.calibration import Calibration
from ufim.samples import SAMPLES
from ufim.ui import state
from ufim.ui.jobs import cached
from ufim.ui.widgets.page import chart
from ufim.ui.widgets.text import say

_WHY = (
    "A classifier's score is not a probability, and thousands of weak ones add up. Check some detections of every "
    "score, and list them with the columns score, correct (yes or no) and, if you like, the item."
)


def calibration_view(data: state.Dataset) -> None:
    if data.calibration:
        say("The scores have been replaced by these probabilities. To undo that, load the data again.", "good")
        chart(calibration_figure(data.calibration), "calibration")
        return
    words, box = st.columns([1.2, 1], gap="medium")
    with words:
        say(_WHY, "quiet")
    with box:
        file = st.file_uploader("Checked detections", key="checked-file")
    example = SAMPLES[data.sample].checked_path if data.sample else None
    if file is not None:
        name, content = file.name, file.getvalue()
    elif example is not None:
        name, content = example.name, example.read_bytes()
    else:
        return
    fitted = cached("calibration", (data.db, content), lambda: Calibration.fit(read_checked(content, data.db.items)))
    with words, st.container(horizontal=True, vertical_alignment="center"):
        is_asked = st.button("Use these probabilities", type="primary")
        say(f"{name}: {len(fitted.checked.scores):,} checks", "quiet")
    chart(calibration_figure(fitted), "calibration")
    if is_asked:
        calibrated = state.edited(data, fitted.applied_to(data.db), f"{data.title}, calibrated")
        source = data.source and {**data.source, "calibrate": name}
        state.load(replace(calibrated, source=source, attribute_tables=data.attribute_tables, calibration=fitted))
        st.rerun()
