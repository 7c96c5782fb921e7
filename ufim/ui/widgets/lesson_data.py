"""What a lesson teaches from: the chosen data or an excerpt of it, with any probabilities that were dragged."""

from dataclasses import replace
from typing import Any

import streamlit as st

from ufim.analysis.threshold import teaching_min_count
from ufim.lessons.dials import with_cells, with_setting
from ufim.lessons.stage.limits import excerpt
from ufim.lessons.what_if import AS_GIVEN, CHANGES, changed
from ufim.model.database import Database
from ufim.model.words import counted
from ufim.samples import SAMPLES
from ufim.ui.jobs import cached
from ufim.ui.state import Dataset, bind
from ufim.ui.state.fields import DataChoices, LessonChoices, Question
from ufim.ui.state.tab import this_tab

_EXCERPT = "Excerpt"
# Maximal keeps many transactions, as only then do the bounds decide anything.
_EXCERPT_SIZES = {"maximal": {"transactions": 200}, "streams": {"transactions": 9, "items": 4}}


def taught(data: Dataset, toolbar: Any) -> Dataset:
    """The data, or what the visitor chose to teach from in its place. A button in `toolbar` leads back."""
    page = this_tab().page
    if choices := data.choices.excerpts.get(page):
        db = _excerpt(data.db)
        help = f"The lesson shows {counted(len(db), 'transaction')} and {counted(len(db.items), 'item')} of the data."
        if toolbar.button(_EXCERPT, icon=":material/close:", help=f"{help} Click to go back."):
            del data.choices.excerpts[page]
            st.rerun()
        data = Dataset(db, f"{data.name} (excerpt)", f"{data.key}/excerpt", choices)
    lesson, whole = _lesson_choices(data), data.db
    if not lesson.dragged:
        return data
    try:
        db = cached("dragged", (whole, *lesson.dragged.items()), lambda: with_cells(whole, lesson.dragged))
    except (ValueError, IndexError, TypeError):
        this_tab().unusable.append("its dragged probabilities")
        lesson.dragged = {}
        return data
    help = "You have dragged a probability. Only the lesson uses it. Click to go back."
    if toolbar.button("Changed", icon=":material/close:", help=help):
        lesson.dragged = {}
        st.rerun()
    return replace(data, db=db, title=f"{data.name} (changed)", sample=None, source=None)


def apply_drag(data: Dataset, name: str, value: float, question: Question | None = None) -> None:
    """A probability changes only what `taught` returns. Any other value belongs to `question`, or to the data's."""
    if name.startswith("cell/"):
        _lesson_choices(data).dragged |= {name: value}
    else:
        question = question or data.question
        for keyword, setting in with_setting(question.keywords("where"), data.db, name, value).items():
            setattr(question, keyword, setting)


def errata(data: Dataset) -> list[str]:
    """The wrong values that the paper prints for this example."""
    return [f"Erratum: {each}" for each in SAMPLES[data.sample].errata] if data.sample else []


def offer_excerpt(data: Dataset) -> None:
    if not data.key.endswith("/excerpt") and st.button(
        "Teach from the first transactions and the commonest items",
        type="primary",
        help="Only the lesson uses this excerpt, with a threshold of its own. Your loaded data stays as it is.",
    ):
        question = Question(
            min_count=teaching_min_count(_excerpt(data.db)), **data.question.keywords("min_probability")
        )
        data.choices.excerpts[this_tab().page] = DataChoices(question=question)
        st.rerun()


def probability_picker(data: Dataset, toolbar: Any) -> Dataset:
    """The data, with its probabilities as given or as the visitor chooses to change them."""
    change = toolbar.selectbox(
        "Probabilities",
        CHANGES,
        format_func=lambda change: f"Probabilities: {change[0].lower()}{change[1:]}",
        label_visibility="collapsed",
        width=250,
        **bind(data.choices.trees, "probabilities", among=CHANGES),
    )
    if change == AS_GIVEN:
        return data
    db = cached("changed", (data.db, change), lambda: changed(data.db, change))
    return replace(data, db=db, title=f"{data.name} (changed)", sample=None, source=None)


def _lesson_choices(data: Dataset) -> LessonChoices:
    choices: LessonChoices = getattr(data.choices, this_tab().page)
    return choices


def _excerpt(db: Database) -> Database:
    page = this_tab().page
    return cached(f"{page}-excerpt", db, lambda: excerpt(db, **_EXCERPT_SIZES.get(page, {})))
