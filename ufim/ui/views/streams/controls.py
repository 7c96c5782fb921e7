"""The Streams page's controls. Each is in a popover, to save height for the player."""

from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from ufim.analysis.history import Stream, default_batching
from ufim.formats.times import as_times, keys_of, looks_like_dates
from ufim.lessons.stage.limits import MAX_FRAMES
from ufim.model.database import Database
from ufim.model.errors import UfimError, WithChoices
from ufim.model.query import Query
from ufim.model.words import number
from ufim.reports.recipe import arguments
from ufim.samples import SAMPLES
from ufim.ui.jobs import ITEMSET_LIMIT, cached, cached_mine
from ufim.ui.state import Dataset, bind, current
from ufim.ui.state.binding import value_of
from ufim.ui.state.fields import CONDITIONS, THRESHOLDS, StreamsChoices, StreamsPage
from ufim.ui.widgets.equivalent_code import show_equivalent
from ufim.ui.widgets.example_picker import EXAMPLE, MINE, has_own_data
from ufim.ui.widgets.lesson_data import apply_drag
from ufim.ui.widgets.messages import Cancelled, plain_errors
from ufim.ui.widgets.query_controls import condition_controls
from ufim.ui.widgets.text import say
from ufim.ui.widgets.threshold import threshold_control
from ufim.ui.widgets.typed_table import HOW_TO_TYPE, read_typed, typed_code
from ufim.window import safe_pre_minsup

EXAMPLES = ("wildlife", "example-5.1", "example-5.2", "example-2.3")
_BY_SIZE, _BY_COLUMN = "size", "batch column"
_MULTIPLES_OF_SAFE = (0.8, 1.0, 1.25, 1.5, 2.0, 3.0, 5.0)
_SHORT_STREAM, _SHORT_WINDOW = 30, 6
_ITEMSETS_AT_FIRST = 40


@dataclass(frozen=True, eq=False)
class Setup:
    """How one data set is streamed, with every choice settled."""

    data: Dataset

    @property
    def choices(self) -> StreamsChoices:
        return self.data.choices.streams

    @property
    def window(self) -> int:
        return self.choices.window or 1

    @property
    def batching(self) -> dict[str, Any]:
        """The keywords of `db.batches`."""
        by = self.choices.by
        return {"size": self.choices.size} if by == _BY_SIZE else {} if by == _BY_COLUMN else {"period": by}

    def batch_size(self) -> float:
        """How many transactions a batch usually holds."""
        db = self.data.db
        return self.choices.size or 1 if self.choices.by == _BY_SIZE else len(db) / len(db.batches(**self.batching))


def setup_of(data: Dataset) -> Setup:
    """Fill in what has not been chosen with what suits the data."""
    choices = data.choices.streams
    with st.container():  # Drawn on every run, so that the elements below keep their positions.
        data = _with_dates_settled(data)
        value_of(choices, "by", among=_ways(data.db))
        asked = choices.keywords(*THRESHOLDS)
        if not (asked and choices.by and choices.size and choices.window):
            if not asked:
                for name, value in (data.question.keywords(*CONDITIONS) | _first_threshold(data)).items():
                    if not choices.keywords(name):
                        setattr(choices, name, value)
            for name, value in _first_window(data).items():
                if getattr(choices, name) is None:
                    setattr(choices, name, value)
    return Setup(data)


def keep_for_all_views(data: Dataset, page: StreamsPage) -> None:
    """A stream that has been added to, or a small one that has been changed, stays when the view changes."""
    choices, sample = data.choices.streams, SAMPLES.get(data.sample or "")
    usual = _first_window(data) | dict(sample.keywords) if sample and len(data.db) <= _SHORT_STREAM else {}
    if choices.typed or (choices.window and any(getattr(choices, name) != value for name, value in usual.items())):
        page.source = page.source or (MINE if data.key == current().loaded and has_own_data() else EXAMPLE)
        page.example = data.key if page.source == EXAMPLE else page.example


def apply_stream_drag(setup: Setup, name: str, value: float) -> None:
    if name == "window":
        setup.choices.window = int(value)
    else:
        apply_drag(setup.data, name, value, question=setup.choices)


def _with_dates_settled(data: Dataset) -> Dataset:
    """Dates like 01/03/2025 cannot be put in order until the visitor has said which part is the day."""
    db, choices = data.db, data.choices.streams
    if db.batch_keys is None or not looks_like_dates(db.batch_keys):
        return data
    keys = db.batch_keys
    try:
        cached("stream-dates", db, lambda: as_times(keys))
    except WithChoices as doubt:
        row = st.container(horizontal=True, vertical_alignment="center")
        if choices.day_first is None:
            with row:
                say(f"{doubt.problem} Which is it?", "note")
        labels = {choice.options["day_first"]: choice.meaning for choice in doubt.choices}
        row.segmented_control(
            "Dates", labels, format_func=labels.__getitem__, label_visibility="collapsed", **bind(choices, "day_first")
        )
        if (day_first := choices.day_first) is None:
            raise Cancelled from None
        db = cached("stream-dated", (db, day_first), lambda: replace(db, batch_keys=keys_of(keys, day_first).values))
        return replace(data, db=db, source=data.source and {**data.source, "day_first": day_first})
    return data


def _ways(db: Database) -> list[str]:
    return [_BY_SIZE, *([_BY_COLUMN, "hour", "day", "week", "month"] if db.batch_keys is not None else [])]


def _first_window(data: Dataset) -> dict[str, Any]:
    sample = SAMPLES.get(data.sample or "")
    if sample and sample.window:
        return {"by": sample.period or _BY_SIZE, "size": sample.batch_size, "window": sample.window}
    batching = default_batching(data.db)
    by = batching.get("period", _BY_SIZE if batching else _BY_COLUMN)
    window = 2 if len(data.db) <= _SHORT_STREAM else 3
    return {"by": by, "size": batching.get("size", 100), "window": window}


def _first_threshold(data: Dataset) -> dict[str, float]:
    """The data's threshold, for a window. A count is scaled, and raised if need be, as a window is noisier."""
    share, sample = data.min_support(), SAMPLES.get(data.sample or "")
    if sample and sample.window:
        return dict(sample.keywords)
    if data.question.min_support:
        return {"min_support": share}
    if len(data.db) <= _SHORT_STREAM:
        return {"min_count": float(f"{share * min(len(data.db), _SHORT_WINDOW) or 1:.1g}")}
    strongest = cached_mine(data.db, {"top": _ITEMSETS_AT_FIRST}, "stream-first").support
    return {"min_support": float(f"{max([share, *strongest[-1:]]):.2g}")}


def window_control(setup: Setup, toolbar: Any, *, plain: bool) -> tuple[int | None, float | None]:
    """Batches and window. Gives its size and decay. A `plain` window slides, and never fades."""
    db, choices = setup.data.db, setup.choices
    size = None if choices.landmark and not plain else choices.window
    decay = None if plain or choices.decay == 1 else choices.decay
    label = f"Batches of {choices.size:,}" if choices.by == _BY_SIZE else f"By {choices.by}"
    label += f", window of {size}" if size else ", landmark"
    help = "A stream arrives in batches. The window is the latest of them, and only those are mined."
    with toolbar.popover(label + ", fading" * bool(decay), key="stream-window", help=help):
        help = "Periods need a time column, which is picked on the Data page. An empty period slides the window too."
        st.selectbox("Cut batches by", _ways(db), help=help, **bind(choices, "by"))
        if choices.by == _BY_SIZE:
            st.number_input("Transactions in a batch", 1, **bind(choices, "size"))
        st.number_input("Batches in the window", 1, 10_000, disabled=not size, **bind(choices, "window"))
        if not plain:
            help = "A landmark window keeps every batch since the start."
            st.toggle("Never forget", help=help, **bind(choices, "landmark"))
            help = "Each batch weighs this many times as much as the one after it. At 1, nothing fades."
            st.slider("Decay", 0.05, 1.0, step=0.05, help=help, **bind(choices, "decay"))
    return size, decay


def stream_control(setup: Setup, toolbar: Any, *, plain: bool) -> Stream:
    db, choices, (size, decay) = setup.data.db, setup.choices, window_control(setup, toolbar, plain=plain)
    _typing_box(setup, toolbar)

    def batches() -> tuple[Database, ...]:
        from_data = db.batches(**setup.batching, window=size)
        if len(from_data) + len(choices.typed) > MAX_FRAMES:
            raise UfimError(
                f"That makes {len(from_data):,} batches, and this page plays up to {MAX_FRAMES:,}. Make the batches "
                "larger, or use ufim stream in a shell, which has no such limit."
            )
        return tuple(from_data)

    def typed() -> list[Database]:
        return [replace(read_typed(text), name=f"typed {at}") for at, text in enumerate(choices.typed, 1)]

    from_data = cached("stream-batches", (db, *setup.batching.items(), size), batches, keep=2)
    return Stream((*from_data, *cached("stream-typed", tuple(choices.typed), typed)), size, decay)


def _typing_box(setup: Setup, toolbar: Any) -> None:
    choices = setup.choices
    help = "Type transactions, and they arrive as the stream's next batch. The loaded data is left alone."
    with toolbar.popover("Add a batch", icon=":material/add:", key="stream-typing", help=help):
        with st.form("stream-typed", border=False, width=380), plain_errors():
            text = st.text_area("Transactions", placeholder="a:0.9, b:0.8\nb:0.6, new item:0.7")
            st.caption(f"{HOW_TO_TYPE} With no line, the batch is empty.")
            if st.form_submit_button("Add to the stream", type="primary"):
                read_typed(text)
                choices.typed, choices.end = [*choices.typed, text or "\n"], None
                st.rerun()
        if choices.typed:
            say(f"Typed so far: {len(choices.typed):,} batch{'es' * (len(choices.typed) > 1)}.", "quiet")
            if st.button("Remove the last typed batch"):
                choices.typed = choices.typed[:-1]
                st.rerun()


def query_control(setup: Setup, transactions: float, toolbar: Any, *, conditions: bool) -> Query:
    """The threshold within a window of so many transactions, and, if they are wanted, conditions on the itemsets."""
    choices, names = setup.choices, (*THRESHOLDS, *CONDITIONS * conditions)
    share = choices.min_support
    label = f"minsup = {number(100 * share)}%" if share else f"minsup = {number(choices.min_count or 0)}"
    label += " and conditions" * (len(choices.keywords(*names)) > 1)
    help = "An itemset is frequent when its expected support in the window reaches this."
    with toolbar.popover(label, key="stream-threshold", help=help):
        threshold_control(setup.data, choices, total=transactions)
        say("A share follows the size of each window. A count stays the same.", "quiet")
        if conditions:
            condition_controls(setup.data.db, choices)
    return Query(**choices.keywords(*names), limit=ITEMSET_LIMIT)


def _pre_minsup(setup: Setup, query: Query) -> tuple[str, float, float]:
    """Its keyword, its value and its safe value. Once shown, it stays until the visitor moves it."""
    ((keyword, safe),) = safe_pre_minsup(query, setup.window).items()
    if getattr(setup.choices, keyword) is None:
        sample = SAMPLES.get(setup.data.sample or "")
        setattr(setup.choices, keyword, (query.min_count and sample and sample.pre_min_count) or _tidy(safe))
    return keyword, getattr(setup.choices, keyword), _tidy(safe)


def _tidy(value: float) -> float:
    return float(f"{value:.12g}")


def pre_minsup_choices(setup: Setup, query: Query) -> dict[float, tuple[str, dict[str, float]]]:
    """For its value and some multiples of the safe one: a label, and the keyword of `Window`."""
    keyword, value, safe = _pre_minsup(setup, query)
    minsup, sample = query.min_support or query.min_count or 0, SAMPLES.get(setup.data.sample or "")
    values = {_tidy(each * safe) for each in _MULTIPLES_OF_SAFE if each <= max(setup.window, 2)} | {value}
    if query.min_support:
        values = {min(each, 1) for each in values}
    elif sample and sample.pre_min_count and sample.pre_min_count <= minsup:
        values.add(sample.pre_min_count)
    labels = {each: f"{number(100 * each)}%" if query.min_support else number(each) for each in sorted(values)}
    return {each: (label + " (safe)" * (each == safe), {keyword: each}) for each, label in labels.items()}


def pre_minsup_label(setup: Setup, query: Query) -> str:
    return pre_minsup_choices(setup, query)[_pre_minsup(setup, query)[1]][0]


def pre_minsup_notes(setup: Setup, query: Query) -> list[str]:
    is_above = query.min_count is not None and _pre_minsup(setup, query)[1] > query.min_count
    return ["preMinsup has stayed where it was, and is now above minsup. The thesis keeps it below."] * is_above


def pre_minsup_slider(setup: Setup, query: Query, toolbar: Any) -> tuple[str, dict[str, float]]:
    choices = pre_minsup_choices(setup, query)
    help = (
        "UF-streaming mines each batch at this threshold, and forgets what falls short. Up to minsup divided by the "
        "window's size, it is safe: every frequent itemset is at least stored. A percentage is of each batch."
    )
    value = toolbar.select_slider(
        "preMinsup",
        choices,
        format_func=lambda each: choices[each][0],
        help=help,
        width=330,
        **bind(setup.choices, _pre_minsup(setup, query)[0]),
    )
    return choices[value]


def stream_notes(setup: Setup) -> list[str]:
    unbatched = setup.data.db.batch_keys is None and setup.data.sample is None
    return ["This data has no batch or time column, so it is cut by size, in the order of its rows."] * unbatched


def show_stream_equivalent(toolbar: Any, setup: Setup, stream: Stream, query: Query, **options: Any) -> None:
    keywords = {name: value for name, value in query.keywords().items() if name != "limit"}
    options["decay"] = stream.decay
    typed = "".join(f"batches.append({typed_code(text)})\n" for text in setup.choices.typed)
    python = (
        f"window = ufim.Window({', '.join(filter(None, [str(stream.size), arguments(options)]))})\n"
        f"batches = list(db.batches({arguments(setup.batching | {'window': stream.size})}))\n{typed}"
        "for batch in batches:\n"
        f"    window.add(batch)\n    print(window.mine({arguments(keywords)}))"
    )
    batching = {"batch_size": setup.batching.get("size"), "period": setup.batching.get("period"), "window": stream.size}
    show_equivalent(toolbar, setup.data, batching | keywords | options, None if typed else "stream", python)
