"""The window sliding over a stream of any size."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import streamlit as st

from ufim.analysis.history import History, history, supports_over_time, windows_csv
from ufim.analysis.shifts import Names
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.streams.replay import replay_lesson
from ufim.lessons.streams.timeline import HEAT_ROWS, MOST_LINES, timeline_lesson
from ufim.model.words import braces, counted
from ufim.reports.recipe import file_stem
from ufim.ui.jobs import run_job
from ufim.ui.state import Dataset, bind
from ufim.ui.views.streams.controls import (
    Setup,
    apply_stream_drag,
    query_control,
    setup_of,
    show_stream_equivalent,
    stream_control,
    stream_notes,
)
from ufim.ui.widgets.downloads import slow_download
from ufim.ui.widgets.item_picker import item_picker
from ufim.ui.widgets.lesson import show_lesson

_OFFERED_TO_FOLLOW = 300


def replay_view(data: Dataset, header_bar: Any, toolbar: Any) -> None:
    setup, past = _mined(data, header_bar, toolbar)
    _show(setup, past, ("replay",), partial(replay_lesson, past), header_bar, toolbar)


def timeline_view(data: Dataset, header_bar: Any, toolbar: Any) -> None:
    setup, past = _mined(data, header_bar, toolbar)
    followed = _followed(setup, past, toolbar)
    tracked = tuple(dict.fromkeys([*list(past.notable)[:HEAT_ROWS], *followed]))
    supports = run_job("stream-supports", (past.stream, tracked), partial(supports_over_time, past.stream, tracked))
    _show(setup, past, ("timeline", followed), partial(timeline_lesson, past, supports, followed), header_bar, toolbar)


def _mined(data: Dataset, header_bar: Any, toolbar: Any) -> tuple[Setup, History]:
    setup = setup_of(data)
    stream = stream_control(setup, toolbar, plain=False)
    query = query_control(setup, stream.mean_weight(), toolbar, conditions=True)
    show_stream_equivalent(header_bar, setup, stream, query)
    return setup, run_job("stream-history", (stream, query), partial(history, stream, query), keep=2)


def _show(
    setup: Setup,
    past: History,
    variant: tuple[Hashable, ...],
    build: Callable[..., Lesson],
    header_bar: Any,
    toolbar: Any,
) -> None:
    data, stream, query = setup.data, past.stream, past.query
    lesson = partial(build, notes=stream_notes(setup), start=len(stream.batches) - 1 if setup.choices.typed else 0)
    show_lesson("streams", data, (*variant, past), lambda _: lesson(), header_bar, partial(apply_stream_drag, setup))
    with toolbar:
        help = "Every frequent itemset of every window, and all that entered, left, rose or fell."
        name = file_stem(
            data.name, "windows", {**setup.batching, "window": stream.size, **query.keywords(), "limit": None}
        )
        slow_download(
            "All windows", f"{name}.csv", (stream, query), partial(windows_csv, stream, query), "streams", help
        )


def _followed(setup: Setup, past: History, toolbar: Any) -> tuple[Names, ...]:
    """The itemsets that get a line."""
    choices = setup.choices
    first = past.spread(HEAT_ROWS)
    chosen = first if choices.followed is None else list(map(tuple, choices.followed))[: MOST_LINES - 1]
    offered = dict.fromkeys([*chosen, *first, *list(past.notable)[:_OFFERED_TO_FOLLOW]])
    with toolbar.popover("Follow", icon=":material/show_chart:", key="stream-follow", help="Choose the support lines."):
        followed = st.multiselect(
            "Itemsets with a line",
            offered,
            format_func=braces,
            max_selections=MOST_LINES - 1,
            select_all=False,
            width=420,
            help=f"The {counted(len(offered), 'itemset')} of highest peak support.",
            **bind(choices, "followed", shown=chosen),
        )
        help = "One more line, for the itemset of these items, frequent or not."
        own = item_picker("Any other itemset", setup.data.db, help=help, **bind(choices, "also_followed"))
    return tuple(dict.fromkeys(filter(None, [*followed, tuple(sorted(own))])))
