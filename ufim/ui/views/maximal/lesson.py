"""The lesson on PMFIM."""

from functools import partial
from typing import Any

from ufim.lessons.limits import excerpt
from ufim.lessons.pmfit import pmfit_lesson
from ufim.ui.state import Dataset
from ufim.ui.widgets.equivalent_code import show_equivalent
from ufim.ui.widgets.lesson import show_lesson
from ufim.ui.widgets.lesson_data import table_editor, taught
from ufim.ui.widgets.min_probability import minsup_and_tau


def lesson_view(chosen: Dataset, header_bar: Any, toolbar: Any) -> None:
    data = taught(chosen, "maximal", toolbar)
    table_editor("maximal", chosen, toolbar)
    keywords = minsup_and_tau(data, toolbar)
    show_equivalent(header_bar, data, keywords | {"maximal": True, "algorithm": "pmfim"})
    # The excerpt keeps many transactions, as only then do the bounds decide anything.
    cut = partial(excerpt, transactions=200)
    question = tuple(keywords.values())
    show_lesson(
        "maximal", data, question, lambda progress: pmfit_lesson(data.db, **keywords, progress=progress), toolbar, cut
    )
