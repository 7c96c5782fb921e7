"""The lessons on SUF-growth and UF-streaming."""

from functools import partial
from pkgutil import resolve_name
from typing import Any

from ufim.lessons.stage.lesson import Lesson
from ufim.model.progress import Progress
from ufim.textbook.registry import ALGORITHMS
from ufim.ui.state import Dataset
from ufim.ui.views.streams.controls import (
    apply_stream_drag,
    pre_minsup_label,
    pre_minsup_notes,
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
    data = taught(chosen, toolbar)
    setup = setup_of(data)
    stream = stream_control(setup, toolbar, plain=True)
    query = query_control(setup, stream.mean_weight(), toolbar, conditions=False)
    pre_minsup: dict[str, float] = {}
    if algorithm == "uf-streaming":
        popover = toolbar.popover(f"preMinsup = {pre_minsup_label(setup, query)}", key="stream-pre")
        _, pre_minsup = pre_minsup_slider(setup, query, popover)
    show_stream_equivalent(header_bar, setup, stream, query, algorithm=algorithm, **pre_minsup)
    notes = errata(data) + stream_notes(setup) + (pre_minsup_notes(setup, query) if pre_minsup else [])
    teach = resolve_name(str(ALGORITHMS[algorithm].lesson))

    def lesson(progress: Progress) -> Lesson:
        made: Lesson = teach(stream.batches, window=setup.window, notes=notes, **query.keywords(), **pre_minsup)
        if setup.choices.typed:
            made.start = [frame.stop for frame in made.frames].index(f"Batch {len(stream.batches)}")
        return made

    show_lesson(
        "streams",
        data,
        (algorithm, stream, query, *pre_minsup.values()),
        lesson,
        header_bar,
        on_drag=partial(apply_stream_drag, setup),
    )
