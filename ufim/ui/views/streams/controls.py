"""The Streams page's controls. Each is in a popover, to save height for the player."""

from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from ufim.analysis.history import Stream, default_batching
from ufim.lessons.stage.limits import MAX_FRAMES
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.query import Query
from ufim.model.words import counted, number
from ufim.samples import SAMPLES
from ufim.ui.jobs import ITEMSET_LIMIT, cached, cached_mine
from ufim.ui.state import Dataset, bind
from ufim.ui.widgets.equivalent_code import arguments, show_equivalent
from ufim.ui.widgets.messages import plain_errors
from ufim.ui.widgets.query_controls import condition_controls
from ufim.ui.widgets.text import say
from ufim.ui.widgets.threshold import threshold_control
from ufim.window import safe_pre_minsup

_BY_SIZE, _BY_COLUMN = "size", "batch column"
_MULTIPLES_OF_SAFE = (0.8, 1.0, 1.25, 1.5, 2.0, 3.0, 5.0)
_CONDITIONS = ("where", "include", "exclude", "min_len", "max_len")
_SHORT_STREAM, _SHORT_WINDOW = 30, 6
_ITEMSETS_AT_FIRST = 40


@dataclass(frozen=True, eq=False)
class Setup:
    """How one data set is streamed. `data` has its own threshold, which applies to one window."""

    data: Dataset
    choices: dict[str, Any]
    typed: list[Database] = field(default_factory=list)
    """The batches that the visitor has added."""

    def binding(self, name: str) -> dict[str, Any]:
        return bind(self.choices, name, self.choices[name], f"stream-{name}-{self.data.key}")

    @property
    def batching(self) -> dict[str, Any]:
        """The keywords of `db.batches`."""
        by = self.choices["by"]
        return {"size": self.choices["size"]} if by == _BY_SIZE else {} if by == _BY_COLUMN else {"period": by}


def setup_of(data: Dataset) -> Setup:
    with st.container():  # Drawn on every run, so that the elements below keep their positions.
        if "stream" not in data.page_state:
            data.page_state["stream"] = _first_setup(data)
    setup: Setup = data.page_state["stream"]
    return setup


def _first_setup(data: Dataset) -> Setup:
    sample, is_short = SAMPLES.get(data.sample or ""), len(data.db) <= _SHORT_STREAM
    choices: dict[str, Any] = {"window": 2 if is_short else 3, "multiple": 1.0}
    batching: dict[str, Any]
    if sample and sample.window:
        batching, settings = {"period": sample.period} if sample.period else {}, dict(sample.keywords)
        batching["size"], choices["window"] = sample.batch_size, sample.window
        if sample.pre_min_count:
            choices["multiple"] = sample.pre_min_count * sample.window / settings["min_count"]
    else:
        batching, settings = default_batching(data.db), _first_threshold(data)
    choices |= {"by": batching.get("period", _BY_SIZE if batching else _BY_COLUMN), "size": batching.get("size", 100)}
    choices |= {"landmark": False, "decay": 1.0}
    window_data = replace(
        data,
        settings=settings | {name: data.settings[name] for name in _CONDITIONS if name in data.settings},
        key=f"stream-{data.key}",
        page_state={},
    )
    return Setup(window_data, choices)


def _first_threshold(data: Dataset) -> dict[str, float]:
    """The data's threshold, for a window. A count is scaled, and raised if need be, as a window is noisier."""
    share = data.min_support()
    if data.settings.get("min_support"):
        return {"min_support": share}
    if len(data.db) <= _SHORT_STREAM:
        return {"min_count": float(f"{share * min(len(data.db), _SHORT_WINDOW) or 1:.1g}")}
    strongest = cached_mine(data.db, {"top": _ITEMSETS_AT_FIRST}, "stream-first").support
    return {"min_support": float(f"{max([share, *strongest[-1:]]):.2g}")}


def stream_control(setup: Setup, toolbar: Any, *, plain: bool) -> Stream:
    """Batches and window. A `plain` window is one that the published algorithms can run: it slides, and never fades."""
    db, choices = setup.data.db, setup.choices
    size = None if choices["landmark"] and not plain else choices["window"]
    decay = None if plain or choices["decay"] == 1 else choices["decay"]
    label = f"Batches of {choices['size']:,}" if choices["by"] == _BY_SIZE else f"By {choices['by']}"
    label += f", window of {size}" if size else ", landmark"
    help = "A stream arrives in batches. The window is the latest of them, and only those are mined."
    with toolbar.popover(label + ", fading" * bool(decay), key="stream-window", help=help):
        ways = [_BY_SIZE, *([_BY_COLUMN, "hour", "day", "week", "month"] if db.batch_keys is not None else [])]
        help = "Periods need a time column, which is picked on the Data page. An empty period slides the window too."
        st.selectbox("Cut batches by", ways, help=help, **setup.binding("by"))
        if choices["by"] == _BY_SIZE:
            st.number_input(
                "Transactions in a batch", 1, help="The last batch may be shorter.", **setup.binding("size")
            )
        help = "The papers' w. When one more batch arrives, the oldest leaves."
        st.number_input("Batches in the window", 1, 10_000, disabled=not size, help=help, **setup.binding("window"))
        if not plain:
            help = "A landmark window keeps every batch since the start."
            st.toggle("Never forget", help=help, **setup.binding("landmark"))
            help = "Each batch weighs this many times as much as the one after it. At 1, nothing fades."
            st.slider("Decay", 0.05, 1.0, step=0.05, help=help, **setup.binding("decay"))
    _typing_box(setup, toolbar)

    def batches() -> tuple[Database, ...]:
        from_data = db.batches(**setup.batching, window=size)
        if len(from_data) + len(setup.typed) > MAX_FRAMES:
            raise UfimError(
                f"That makes {len(from_data):,} batches, and this page plays up to {MAX_FRAMES:,}. Make the batches "
                "larger, or use ufim stream in a shell, which has no such limit."
            )
        return tuple(from_data)

    return Stream(
        (*cached("stream-batches", (db, *setup.batching.items(), size), batches, keep=2), *setup.typed), size, decay
    )


def _typing_box(setup: Setup, toolbar: Any) -> None:
    typed = setup.typed
    help = "Type transactions, and they arrive as the stream's next batch. The loaded data is left alone."
    with toolbar.popover("Add a batch", icon=":material/add:", key="stream-typing", help=help):
        with st.form("stream-typed", border=False, width=380), plain_errors():
            help = "One transaction on each line, as `a:0.9, b:0.8`. With no line, the batch is empty."
            text = st.text_area("Transactions", placeholder="a:0.9, b:0.8\nb:0.6, new item:0.7", help=help)
            if st.form_submit_button("Add to the stream", type="primary", help="The window slides on to this batch."):
                from ufim.formats import read

                batch = read(text.encode()) if text.strip() else Database.from_transactions([])
                typed.append(replace(batch, name=f"typed {len(typed) + 1}"))
                st.rerun()
        if typed:
            say(f"Typed so far: {counted(sum(map(len, typed)), 'transaction')}.", "quiet")
            help = "The stream goes back to what it was before that batch."
            if st.button("Remove the last typed batch", help=help):
                typed.pop()
                st.rerun()


def query_control(setup: Setup, stream: Stream, toolbar: Any, *, conditions: bool) -> Query:
    """The threshold within a window, and, if they are wanted, conditions on the itemsets."""
    data = setup.data
    share, count = data.settings.get("min_support"), data.settings.get("min_count", 0)
    label = f"minsup = {number(100 * share)}%" if share else f"minsup = {number(count)}"
    label += " and conditions" * (conditions and Query(**data.settings).restricts)
    help = "An itemset is frequent when its expected support in the window reaches this."
    with toolbar.popover(label, key="stream-threshold", help=help):
        keywords: dict[str, Any] = threshold_control(data, total=stream.mean_weight())
        say("A share follows the size of each window. A count stays the same.", "quiet")
        if conditions:
            keywords |= condition_controls(data)
    return Query(**keywords, limit=ITEMSET_LIMIT)


def pre_minsup_choices(setup: Setup, query: Query) -> dict[float, tuple[str, dict[str, float]]]:
    """For some multiples of the safe preMinsup: a label, and the keyword of `Window`."""
    size = setup.choices["window"]
    ((keyword, safe),) = safe_pre_minsup(query, size).items()
    multiples = {each for each in _MULTIPLES_OF_SAFE if each <= max(size, 2)} | {setup.choices["multiple"]}
    sample = SAMPLES.get(setup.data.sample or "")
    if sample and sample.pre_min_count and query.min_count:
        multiples.add(sample.pre_min_count * size / query.min_count)
    choices = {}
    for multiple in sorted(multiples):
        value = float(f"{multiple * safe:.12g}")
        label = f"{number(100 * min(value, 1))}%" if query.min_support else number(value)
        choices[multiple] = (
            label + " (safe)" * (multiple == 1),
            {keyword: min(value, 1) if query.min_support else value},
        )
    return choices


def pre_minsup_slider(setup: Setup, query: Query, toolbar: Any) -> tuple[str, dict[str, float]]:
    choices = pre_minsup_choices(setup, query)
    help = (
        "UF-streaming mines each batch at this threshold, and forgets what falls short. Up to minsup divided by the "
        "window's size, it is safe: every frequent itemset is at least stored. A percentage is of each batch."
    )
    multiple = toolbar.select_slider(
        "preMinsup",
        choices,
        format_func=lambda each: choices[each][0],
        help=help,
        width=330,
        **setup.binding("multiple"),
    )
    return choices[multiple]


def stream_notes(setup: Setup) -> list[str]:
    unbatched = setup.data.db.batch_keys is None and setup.data.sample is None
    return ["This data has no batch or time column, so it is cut by size, in the order of its rows."] * unbatched


def show_stream_equivalent(toolbar: Any, setup: Setup, stream: Stream, query: Query, **options: Any) -> None:
    keywords = {name: value for name, value in query.keywords().items() if name != "limit"}
    options["decay"] = stream.decay
    python = (
        f"window = ufim.Window({', '.join(filter(None, [str(stream.size), arguments(options)]))})\n"
        f"for batch in db.batches({arguments(setup.batching)}):\n"
        f"    window.add(batch)\n    print(window.mine({arguments(keywords)}))"
    )
    batching = {"batch_size": setup.batching.get("size"), "period": setup.batching.get("period"), "window": stream.size}
    show_equivalent(toolbar, setup.data, batching | keywords | options, "stream", python)
