"""Watch a window slide over a stream, and step through the two stream algorithms."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ufim.ui import stream_views as views
from ufim.ui.frame import header
from ufim.ui.state import example_or_mine

VIEWS: dict[str, tuple[Callable[..., None], list[str]]] = {
    "Timeline": (views.timeline_view, ["wildlife", "example-5.2", "example-2.3"]),
    "SUF-growth": (partial(views.lesson_view, "suf-growth"), ["example-5.2", "example-2.3"]),
    "UF-streaming": (partial(views.lesson_view, "uf-streaming"), ["example-5.1", "example-2.3"]),
    "Approximate or exact": (views.comparison_view, ["example-5.1", "wildlife"]),
}

top = header("Streams", "Only the latest batches count: the window.")
row = st.container(horizontal=True, vertical_alignment="center")
name = row.segmented_control(
    "View",
    VIEWS,
    default="Timeline",
    required=True,
    key="streams-view",
    persist_state="session",
    label_visibility="collapsed",
    help="The window on a stream of any size, the two algorithms step by step, and one beside the other.",
)
view, examples = VIEWS[name]
data = example_or_mine(examples, "streams", top, lambda db: None if len(db) else "Your data has no transactions.")
view(data, top, row.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"))
