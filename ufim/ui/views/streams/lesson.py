"""The lessons on SUF-growth and UF-streaming."""

from functools import partial
from typing import Any

from ufim.lessons.frames import Lesson
from ufim.lessons.limits import excerpt
from ufim.lessons.suf_growth import suf_growth_lesson
from ufim.lessons.uf_streaming import uf_streaming_lesson
from ufim.model.progress import Progress
from ufim.ui.state import Dataset
from ufim.ui.views.streams.controls import (
    pre_minsup_choices,
    pre_minsup_slider,
    query_control,
    setup_of,
    show_stream_equivalent,
    stream_control,
    stream_notes,
)
from ufim.ui.widgets.lesson import show_lesson
from ufim.ui.widgets.lesson_data import errata, taught


def lesson_view(algorithm: str, chosen: Dataset, header_bar: Any, toolbar: Any) -> None:
    data = taught(chosen, "streams", toolbar)
    setup = setup_of(data)
    stream = stream_control(setup, toolbar, plain=True)
    query = query_control(setup, stream, toolbar, conditions=False)
    pre_minsup: dict[str, float] = {}
    if algorithm == "uf-streaming":
        label, _ = pre_minsup_choices(setup, query)[setup.choices["multiple"]]
        help = "The threshold at which each batch is mined."
        _, pre_minsup = pre_minsup_slider(
            setup, query, toolbar.popover(f"preMinsup = {label}", key="stream-pre", help=help)
        )
    show_stream_equivalent(header_bar, setup, stream, query, algorithm=algorithm, **pre_minsup)
    notes = errata(data) + stream_notes(setup)
    teach = uf_streaming_lesson if pre_minsup else suf_growth_lesson

    def lesson(progress: Progress) -> Lesson:
        made = teach(stream.batches, window=setup.choices["window"], notes=notes, **query.keywords(), **pre_minsup)
        if setup.typed:
            made.start = [frame.stop for frame in made.frames].index(f"Batch {len(stream.batches)}")
        return made

    show_lesson(
        "streams",
        data,
        (algorithm, stream, query, *pre_minsup.values()),
        lesson,
        header_bar,
        partial(excerpt, transactions=9, items=4),
    )
