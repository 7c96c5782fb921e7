"""The lessons on probabilistic support."""

from pkgutil import resolve_name
from typing import Any

from ufim.textbook.registry import Family, with_lessons
from ufim.ui.state import Dataset, current
from ufim.ui.widgets.equivalent_code import show_equivalent
from ufim.ui.widgets.lesson import algorithm_picker, show_lesson
from ufim.ui.widgets.lesson_data import apply_drag, taught
from ufim.ui.widgets.min_probability import minsup_and_tau
from ufim.ui.widgets.typed_table import table_editor


def lesson_view(chosen: Dataset, header_bar: Any, toolbar: Any) -> None:
    page, data = current().maximal, taught(chosen, toolbar)
    table_editor(page, data, toolbar)
    keywords = minsup_and_tau(data, toolbar)
    algorithm = algorithm_picker(with_lessons(Family.PROBABILISTIC), page, toolbar)
    show_equivalent(header_bar, data, keywords | {"maximal": True, "algorithm": algorithm.name})

    def on_drag(name: str, value: float) -> None:
        if name == "min_probability":
            data.choices.maximal.tau = value
        else:
            apply_drag(data, name, value)

    question, teach = (algorithm.name, *keywords.values()), resolve_name(str(algorithm.lesson))
    show_lesson(
        "maximal",
        data,
        question,
        lambda progress: teach(data.db, **keywords, progress=progress),
        toolbar,
        on_drag=on_drag,
    )
