"""The lessons on SUF-growth and UF-streaming."""

from functools import partial
from pkgutil import resolve_name
from typing import Any

from ufim.lessons.stage.lesson import Lesson
from ufim.model.progress import Progress
from ufim.textbook.registry import ALGORITHMS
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
from ufim.ui.widgets.lesson_data import apply_drag, errata, taught


def lesson_view(algorithm: str, chosen: Dataset, header_bar: Any, toolbar: Any) -> None:
    data = taught(chosen, toolbar)
    setup = setup_of(data)
    stream = stream_control(setup, toolbar, plain=True)
    query = query_control(setup, stream, toolbar, conditions=False)
    pre_minsup: dict[str, float] = {}
    if algorithm == "uf-streaming":
        label, _ = pre_minsup_choices(setup, query)[setup.choices.pre_multiple or 1]
        help = "The threshold at which each batch is mined."
        _, pre_minsup = pre_minsup_slider(
            setup, query, toolbar.popover(f"preMinsup = {label}", key="stream-pre", help=help)
        )
    show_stream_equivalent(header_bar, setup, stream, query, algorithm=algorithm, **pre_minsup)
    notes = errata(data) + stream_notes(setup)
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
        on_drag=partial(apply_drag, data, question=setup.choices),
    )
