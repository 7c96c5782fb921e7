"""The Streams page's views: the timeline, the two lessons, and approximate beside exact."""

from functools import partial
from typing import Any

import streamlit as st

from ufim.analysis.approximation import COSTS, Fate, losses, running_costs
from ufim.analysis.history import History, Names, Stream, history, supports_over_time, windows_csv
from ufim.figures.approximation import costs_figure, fates_figure, intervals_figure
from ufim.lessons.frames import Lesson
from ufim.lessons.limits import excerpt
from ufim.lessons.suf_growth import suf_growth_lesson
from ufim.lessons.timeline import HEAT_ROWS, MOST_LINES, timeline_lesson
from ufim.lessons.uf_streaming import uf_streaming_lesson
from ufim.model.progress import Progress
from ufim.model.query import Query
from ufim.model.words import braces, counted
from ufim.ui.jobs import confirmed, run_job
from ufim.ui.state import Dataset, bind
from ufim.ui.views.streams.controls import (
    Setup,
    pre_minsup_choices,
    pre_minsup_slider,
    query_control,
    setup_of,
    stream_control,
)
from ufim.ui.widgets.downloads import slow_download
from ufim.ui.widgets.equivalent_code import arguments, show_equivalent
from ufim.ui.widgets.item_picker import item_picker
from ufim.ui.widgets.lesson import show_lesson
from ufim.ui.widgets.lesson_data import errata, taught
from ufim.ui.widgets.page import chart
from ufim.ui.widgets.text import facts, say, section
from ufim.window import Window

_OFFERED_TO_FOLLOW = 300
_BATCHES_COSTED = 12
_LOSSES, _WORK = "What is lost", "Work done"


def timeline_view(data: Dataset, top: Any, toolbar: Any) -> None:
    setup = setup_of(data)
    stream = stream_control(setup, toolbar, plain=False)
    query = query_control(setup, stream, toolbar, conditions=True)
    _equivalent(top, setup, stream, query)
    past = run_job("stream-history", (stream, query), partial(history, stream, query), keep=2)
    followed = _followed(setup, past, toolbar)
    tracked = tuple(dict.fromkeys([*list(past.notable)[:HEAT_ROWS], *followed]))
    supports = run_job("stream-supports", (stream, tracked), partial(supports_over_time, stream, tracked))
    start = len(stream.batches) - 1 if setup.typed else 0
    lesson = partial(timeline_lesson, past, supports, followed, notes=_notes(setup), start=start)
    show_lesson("streams", data, (past, followed), lambda _: lesson(), top)
    with toolbar:
        help = "Every frequent itemset of every window."
        slow_download("windows.csv", (stream, query), partial(windows_csv, stream, query), "streams", help)


def lesson_view(algorithm: str, chosen: Dataset, top: Any, toolbar: Any) -> None:
    data = taught(chosen, "streams", toolbar)
    setup = setup_of(data)
    stream = stream_control(setup, toolbar, plain=True)
    query = query_control(setup, stream, toolbar, conditions=False)
    early: dict[str, float] = {}
    if algorithm == "uf-streaming":
        label, _ = pre_minsup_choices(setup, query)[setup.choices["multiple"]]
        help = "The threshold at which each batch is mined."
        _, early = pre_minsup_slider(setup, query, toolbar.popover(f"preMinsup = {label}", key="stream-pre", help=help))
    _equivalent(top, setup, stream, query, algorithm=algorithm, **early)
    notes = errata(data) + _notes(setup)
    teach = uf_streaming_lesson if early else suf_growth_lesson

    def lesson(progress: Progress) -> Lesson:
        made = teach(stream.batches, window=setup.choices["window"], notes=notes, **query.keywords(), **early)
        if setup.typed:
            made.start = [frame.stop for frame in made.frames].index(f"Batch {len(stream.batches)}")
        return made

    show_lesson(
        "streams",
        data,
        (algorithm, stream, query, *early.values()),
        lesson,
        top,
        partial(excerpt, transactions=9, items=4),
    )


def comparison_view(data: Dataset, top: Any, toolbar: Any) -> None:
    setup = setup_of(data)
    stream = stream_control(setup, toolbar, plain=True)
    query = query_control(setup, stream, toolbar, conditions=True)
    row = st.container(horizontal=True, vertical_alignment="center", gap="large")
    help = "What UF-streaming's shortcut costs in accuracy, or what mining every batch on arrival costs in work."
    part = row.radio("Show", [_LOSSES, _WORK], horizontal=True, key="stream-part", persist_state="session", help=help)
    label, early = pre_minsup_slider(setup, query, row)
    names, end = [batch.name for batch in stream.batches], len(stream.batches)
    if end > 1:
        end = row.select_slider(
            "Window after batch",
            range(1, end + 1),
            max(end // 2, min(end, setup.choices["window"])) if part == _LOSSES else end,
            format_func=lambda at: f"{at}" if names[at - 1] == str(at) else f"{at} ({names[at - 1]})",
            width=330,
            key=f"stream-end-{part}-{data.key}-{end}",
            help="Which moment of the stream to look at.",
        )
    _equivalent(top, setup, stream, query, algorithm="uf-streaming", **early)
    if not confirmed(part, data.db, (stream, query), "UF-streaming runs in plain Python, which can take minutes."):
        return
    so_far = Stream(stream.batches[:end], stream.size)
    if part == _LOSSES:
        _losses(setup, so_far, query, label)
    else:
        _work(setup, so_far, query, early)


def _losses(setup: Setup, stream: Stream, query: Query, chosen: str) -> None:
    size, choices = setup.choices["window"], pre_minsup_choices(setup, query)
    sweep = {
        label: run_job(
            f"stream-losses-{at}",
            (stream, query, *early.values()),
            partial(losses, stream.batches, size, query, early),
        )
        for at, (label, early) in enumerate(choices.values())
    }
    now = sweep[chosen]
    if not len(now.truth):
        say("No itemset is frequent in this window. Lower minsup, or look at another window.", "note")
        return
    fates = {fate.lower(): f"{now.count(fate):,}" for fate in Fate}
    facts({"truly frequent": f"{len(now.truth):,}", **fates, "itemsets in the UF-stream": f"{now.stored:,}"})
    left, right = st.columns(2, gap="medium")
    with left:
        section("As the threshold for each batch moves")
        chart(fates_figure(sweep, chosen), "stream-fates")
    with right:
        section(f"The itemsets that fare worst, of {len(now.truth):,}")
        chart(intervals_figure(now), "stream-intervals")
    say(
        "Under-counted: reported, with too low a support. Undecided: stored below minsup, in an interval that reaches "
        "above it. Missed: not even stored, which cannot happen at a safe preMinsup.",
        "quiet",
    )


def _work(setup: Setup, stream: Stream, query: Query, early: dict[str, float]) -> None:
    batches, size = stream.batches[-_BATCHES_COSTED:], setup.choices["window"]
    row = st.container(horizontal=True, vertical_alignment="bottom", gap="large")
    help = "UF-streaming mines every batch whether or not anyone asks. SUF-growth mines only when asked."
    every = row.number_input("Ask for an answer every … batches", 1, value=len(batches), width=260, help=help)
    with row:
        say(
            f"Both algorithms really run, on the last {len(batches)} of these {len(stream.batches):,} batches.", "quiet"
        )
    windows = {
        "Immediate: UF-streaming": Window.for_query(query, size, algorithm="uf-streaming", **early),
        "Delayed: SUF-growth": Window(size, algorithm="suf-growth"),
    }
    question = (stream, query, every, *early.values())
    costs = {
        name: run_job(
            f"stream-costs-{window.algorithm}", question, partial(running_costs, batches, window, query, every)
        )
        for name, window in windows.items()
    }
    for column, what in zip(st.columns(len(COSTS)), COSTS, strict=True):
        with column:
            chart(costs_figure({name: each[what] for name, each in costs.items()}, what), f"stream-{what}")


def _followed(setup: Setup, past: History, toolbar: Any) -> tuple[Names, ...]:
    """The itemsets that get a line."""
    choices, key = setup.choices, setup.data.key
    first = past.spread(HEAT_ROWS)
    offered = dict.fromkeys([*choices.get("followed", ()), *first, *list(past.notable)[:_OFFERED_TO_FOLLOW]])
    with toolbar.popover("Follow", icon=":material/show_chart:", key="stream-follow", help="Choose the support lines."):
        followed = st.multiselect(
            "Itemsets with a line",
            offered,
            format_func=braces,
            max_selections=MOST_LINES - 1,
            select_all=False,
            width=420,
            help=f"The {counted(len(offered), 'itemset')} of highest peak support.",
            **bind(choices, "followed", first, f"followed-{key}"),
        )
        help = "One more line, for the itemset of these items, frequent or not."
        own = item_picker("Any other itemset", setup.data.db, help=help, **bind(choices, "own", [], f"own-{key}"))
    return tuple(dict.fromkeys(filter(None, [*followed, tuple(sorted(own))])))


def _notes(setup: Setup) -> list[str]:
    unbatched = setup.data.db.batch_keys is None and setup.data.sample is None
    return ["This data has no batch or time column, so it is cut by size, in the order of its rows."] * unbatched


def _equivalent(toolbar: Any, setup: Setup, stream: Stream, query: Query, **options: Any) -> None:
    keywords = {name: value for name, value in query.keywords().items() if name != "limit"}
    options["decay"] = stream.decay
    python = (
        f"window = ufim.Window({', '.join(filter(None, [str(stream.size), arguments(options)]))})\n"
        f"for batch in db.batches({arguments(setup.cut)}):\n"
        f"    window.add(batch)\n    print(window.mine({arguments(keywords)}))"
    )
    cut = {"batch_size": setup.cut.get("size"), "period": setup.cut.get("period"), "window": stream.size}
    show_equivalent(toolbar, setup.data, cut | keywords | options, "stream", python)
