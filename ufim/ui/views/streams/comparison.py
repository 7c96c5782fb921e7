"""UF-streaming beside the exact answer: what it loses, and the work that it does."""

from functools import partial
from typing import Any

import streamlit as st

from ufim.analysis.approximation import COSTS, Accuracy, losses, running_costs
from ufim.analysis.history import Stream
from ufim.figures.approximation import accuracy_figure, costs_figure, intervals_figure
from ufim.model.query import Query
from ufim.ui.jobs import confirmed, run_job
from ufim.ui.state import Dataset, bind
from ufim.ui.views.streams.controls import (
    Setup,
    pre_minsup_choices,
    pre_minsup_notes,
    pre_minsup_slider,
    query_control,
    setup_of,
    show_stream_equivalent,
    stream_control,
)
from ufim.ui.widgets.page import chart
from ufim.ui.widgets.text import facts, say, section
from ufim.window import Window

_BATCHES_COSTED = 12
_LOSSES, _WORK = "What is lost", "Work done"


def comparison_view(data: Dataset, header_bar: Any, toolbar: Any) -> None:
    setup = setup_of(data)
    stream = stream_control(setup, toolbar, plain=True)
    query = query_control(setup, stream.mean_weight(), toolbar, conditions=True)
    row = st.container(horizontal=True, vertical_alignment="center", gap="large")
    part = row.radio("Show", [_LOSSES, _WORK], horizontal=True, **bind(setup.choices, "part", among=[_LOSSES, _WORK]))
    label, pre_minsup = pre_minsup_slider(setup, query, row)
    names, end = [batch.name for batch in stream.batches], len(stream.batches)
    if end > 1:
        midway = part == _LOSSES and not setup.choices.typed
        ends, usual = range(1, end + 1), max(end // 2, min(end, setup.window)) if midway else end
        end = row.select_slider(
            "Window after batch",
            ends,
            format_func=lambda at: f"{at}" if names[at - 1] == str(at) else f"{at} ({names[at - 1]})",
            width=330,
            **bind(setup.choices, "end", usual, among=ends),
        )
    show_stream_equivalent(header_bar, setup, stream, query, algorithm="uf-streaming", **pre_minsup)
    for note in pre_minsup_notes(setup, query):
        say(note, "note")
    if not confirmed(part, data.db, (stream, query), "UF-streaming runs in plain Python, which can take minutes."):
        return
    so_far = Stream(stream.batches[:end], stream.size)
    if part == _LOSSES:
        _losses(setup, so_far, query, label)
    else:
        _work(setup, so_far, query, pre_minsup)


def _losses(setup: Setup, stream: Stream, query: Query, chosen: str) -> None:
    size, choices = setup.window, pre_minsup_choices(setup, query)
    sweep = {
        label: run_job(
            f"stream-losses-{at}",
            (stream, query, *pre_minsup.values()),
            partial(losses, stream.batches, size, query, pre_minsup),
        )
        for at, (label, pre_minsup) in enumerate(choices.values())
    }
    now = sweep[chosen]
    if not len(now.truth):
        say("No itemset is frequent in this window. Lower minsup, or look at another window.", "note")
        return
    accuracies = {accuracy.lower(): f"{now.count(accuracy):,}" for accuracy in Accuracy}
    facts({"truly frequent": f"{len(now.truth):,}", **accuracies, "itemsets in the UF-stream": f"{now.stored:,}"})
    left, right = st.columns(2, gap="medium")
    with left:
        section("As the threshold for each batch moves")
        chart(accuracy_figure(sweep, chosen), "stream-accuracy")
    with right:
        section(f"The itemsets that fare worst, of {len(now.truth):,}")
        chart(intervals_figure(now), "stream-intervals")
    say(
        "Under-counted: reported, with too low a support. Undecided: stored below minsup, in an interval that reaches "
        "above it. Missed: not even stored, which cannot happen at a safe preMinsup.",
        "quiet",
    )


def _work(setup: Setup, stream: Stream, query: Query, pre_minsup: dict[str, float]) -> None:
    batches, size = stream.batches[-_BATCHES_COSTED:], setup.window
    row = st.container(horizontal=True, vertical_alignment="bottom", gap="large")
    help = "UF-streaming mines every batch whether or not anyone asks. SUF-growth mines only when asked."
    every = row.number_input(
        "Ask for an answer every … batches", 1, width=260, help=help, **bind(setup.choices, "every", len(batches))
    )
    with row:
        say(
            f"Both algorithms really run, on the last {len(batches)} of these {len(stream.batches):,} batches.", "quiet"
        )
    windows = {
        "Immediate: UF-streaming": Window.for_query(query, size, algorithm="uf-streaming", **pre_minsup),
        "Delayed: SUF-growth": Window(size, algorithm="suf-growth"),
    }
    question = (stream, query, every, *pre_minsup.values())
    costs = {
        name: run_job(
            f"stream-costs-{window.algorithm}", question, partial(running_costs, batches, window, query, every)
        )
        for name, window in windows.items()
    }
    for column, what in zip(st.columns(len(COSTS)), COSTS, strict=True):
        with column:
            chart(costs_figure({name: each[what] for name, each in costs.items()}, what), f"stream-{what}")
