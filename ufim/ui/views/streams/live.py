"""Streams that are still coming: a synthetic one without end, and a file that grows."""

from typing import Any

import streamlit as st

from ufim.analysis.noticing import EndlessStream, Windows
from ufim.formats.growing_file import Source
from ufim.lessons.streams.following import Follower
from ufim.lessons.streams.noticing import noticing_lesson
from ufim.synthetic import SHOP_PATTERNS
from ufim.ui.jobs import cached, run_job
from ufim.ui.state import Dataset
from ufim.ui.state.address import write_address
from ufim.ui.state.fields import StreamsPage
from ufim.ui.views.streams.controls import Setup, apply_stream_drag, query_control, setup_of, window_control
from ufim.ui.widgets.live_player import live_events, show_live
from ufim.ui.widgets.messages import plain_errors


def live_view(page: StreamsPage, toolbar: Any) -> None:
    streams = cached("stream-live", (), lambda: [EndlessStream()])
    if toolbar.button("Start again", icon=":material/replay:", help="A landmark window grows ever slower to notice."):
        streams[0] = EndlessStream()
    _endless(page)


@st.fragment
def _endless(page: StreamsPage) -> None:
    (stream,), events = cached("stream-live", (), lambda: [EndlessStream()]), live_events("streams-live")
    if dragged := events["dragged"]:
        field = {"window": "live_window", "decay": "live_decay", "min_support": "live_share"}[dragged["name"]]
        setattr(page, field, dragged["value"])
        write_address()
    windows = Windows(page.live_window, page.live_decay, page.live_share)
    if events["switched"] in SHOP_PATTERNS:
        stream.switch(events["switched"], windows)
    if events["tick"]:
        stream.advance(windows)
    show_live(
        "streams-live", noticing_lesson(stream, windows), {name: name in stream.running for name in SHOP_PATTERNS}
    )


def growing_file_view(source: Source, data: Dataset, toolbar: Any) -> None:
    setup = setup_of(data)
    window_control(setup, toolbar, plain=True)
    query = query_control(setup, setup.batch_size() * setup.window, toolbar, conditions=True)
    source = source._replace(options={**source.options, **setup.choices.keywords("day_first")})
    question = (query, setup.window, setup.choices.day_first, *setup.batching.items())
    follower = cached("stream-follower", question, lambda: Follower(source, query, setup.window, **setup.batching))
    run_job("stream-caught-up", question, follower.catch_up)
    _following(follower, setup)


@st.fragment
def _following(follower: Follower, setup: Setup) -> None:
    if dragged := live_events("streams-file")["dragged"]:
        before = setup.choices.model_dump()
        apply_stream_drag(setup, dragged["name"], dragged["value"])
        if setup.choices.model_dump() != before:
            st.rerun()
    with plain_errors():
        follower.catch_up()
        show_live("streams-file", follower.lesson())
