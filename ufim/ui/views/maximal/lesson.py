"""The lessons on probabilistic support."""

from pkgutil import resolve_name
from typing import Any

from ufim.lessons.maximal.distribution import commonest_pair, distribution_lesson
from ufim.lessons.stage.lesson import Lesson
from ufim.model.progress import Progress
from ufim.textbook.registry import Family, with_lessons
from ufim.ui.state import Dataset, bind, current
from ufim.ui.widgets.equivalent_code import show_equivalent
from ufim.ui.widgets.lesson import lesson_picker, show_lesson
from ufim.ui.widgets.lesson_data import apply_drag, taught
from ufim.ui.widgets.min_probability import minsup_and_tau
from ufim.ui.widgets.typed_table import table_editor

DISTRIBUTION = "Distribution"
ALGORITHMS = {each.title: each for each in with_lessons(Family.PROBABILISTIC)}


def lesson_view(chosen: Dataset, header_bar: Any, toolbar: Any) -> None:
    page, data = current().maximal, taught(chosen, toolbar)
    table_editor(page, data, toolbar)
    keywords = minsup_and_tau(data, toolbar)
    title = lesson_picker([DISTRIBUTION, *ALGORITHMS], page, toolbar, "PMFIM")
    algorithm, itemset = ALGORITHMS.get(title), []
    show_equivalent(header_bar, data, keywords | ({"maximal": True, "algorithm": algorithm.name} if algorithm else {}))
    if not algorithm:
        items, choices = data.db.items, data.choices.maximal
        shown = [item for item in choices.itemset or () if item in items] or list(commonest_pair(data.db))
        binding = bind(choices, "itemset", shown=shown, widget="lesson")
        itemset = toolbar.multiselect("Itemset", items, label_visibility="collapsed", width=200, **binding)

    def teach(progress: Progress) -> Lesson:
        if not algorithm:
            return distribution_lesson(data.db, **keywords, itemset=itemset)
        lesson: Lesson = resolve_name(str(algorithm.lesson))(data.db, **keywords, progress=progress)
        return lesson

    def on_drag(name: str, value: float) -> None:
        if name == "min_probability":
            data.choices.maximal.tau = value
        else:
            apply_drag(data, name, value)

    show_lesson("maximal", data, (title, *itemset, *keywords.values()), teach, header_bar, on_drag=on_drag)
