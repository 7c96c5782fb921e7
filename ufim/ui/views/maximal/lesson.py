"""The lessons on probabilistic support."""

from functools import partial
from pkgutil import resolve_name
from typing import Any

from ufim.lessons.stage.limits import excerpt
from ufim.textbook.registry import Family, with_lessons
from ufim.ui.state import Dataset
from ufim.ui.widgets.equivalent_code import show_equivalent
from ufim.ui.widgets.lesson import algorithm_picker, show_lesson
from ufim.ui.widgets.lesson_data import table_editor, taught
from ufim.ui.widgets.min_probability import minsup_and_tau


def lesson_view(chosen: Dataset, header_bar: Any, toolbar: Any) -> None:
    data = taught(chosen, "maximal", toolbar)
    table_editor("maximal", chosen, toolbar)
    keywords = minsup_and_tau(data, toolbar)
    algorithm = algorithm_picker(with_lessons(Family.PROBABILISTIC), "maximal", toolbar)
    show_equivalent(header_bar, data, keywords | {"maximal": True, "algorithm": algorithm.name})
    # The excerpt keeps many transactions, as only then do the bounds decide anything.
    cut = partial(excerpt, transactions=200)
    question, teach = (algorithm.name, *keywords.values()), resolve_name(str(algorithm.lesson))
    show_lesson("maximal", data, question, lambda progress: teach(data.db, **keywords, progress=progress), toolbar, cut)
