"""The controls for a whole query: threshold, conditions and algorithm."""

from typing import Any

import streamlit as st

from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.textbook.registry import ALGORITHMS, able_algorithms
from ufim.ui.state import Dataset, bind
from ufim.ui.state.fields import Question
from ufim.ui.widgets.constraint_builder import LANGUAGE_HELP, default_constraint
from ufim.ui.widgets.item_picker import item_picker
from ufim.ui.widgets.messages import with_labels
from ufim.ui.widgets.min_probability import USUAL_TAU
from ufim.ui.widgets.text import say, section
from ufim.ui.widgets.threshold import reset_button, threshold_control

_BY_THRESHOLD, _TOP = "Threshold", "Top k"
_USUAL_TOP = 50


def query_controls(data: Dataset) -> dict[str, Any]:
    """Draw the controls, and return the keywords of `ufim.mine` that they stand for."""
    question = data.question

    def choose_way(way: str) -> None:
        question.top = _USUAL_TOP if way == _TOP else None

    binding = bind(question, "top", shown=_TOP if question.top else _BY_THRESHOLD, store=choose_way, widget="way")
    st.segmented_control("Find itemsets by", [_BY_THRESHOLD, _TOP], required=True, width="stretch", **binding)
    with st.container():
        if question.top:
            st.number_input("How many itemsets", 1, 1_000_000, step=10, **bind(question, "top"))
            say("Those of highest expected support. Single items rank first, unless you ask for longer ones.", "quiet")
        else:
            _frequency(data)
    section("Conditions")
    condition_controls(data.db, question)
    _algorithm(data)
    reset_button(data, st)
    return question.keywords()


def _frequency(data: Dataset) -> None:
    question = data.question

    def switch_on(wanted: bool) -> None:
        question.min_probability = USUAL_TAU if wanted else None

    threshold_control(data, slider=True)
    if st.toggle(
        "Frequent by probability",
        help="Instead of asking whether the mean support reaches the threshold, ask how likely the true support is to. "
        "An itemset is then frequent when it reaches the minimum count with at least the probability τ.",
        **bind(question, "min_probability", shown=bool(question.min_probability), store=switch_on, widget="on"),
    ):
        binding = bind(question, "min_probability")
        st.number_input("Minimum probability, τ", 0.000001, 0.999999, step=0.05, format="%g", **binding)
    help = "Leave out every itemset that is part of a longer one in the result. This makes a large result short."
    st.toggle("Maximal itemsets only", help=help, **bind(question, "maximal"))


def condition_controls(db: Database, question: Question) -> None:
    st.text_input(
        "Constraint",
        placeholder=f"such as {default_constraint(db, ())}",
        help=LANGUAGE_HELP,
        **bind(question, "where"),
    )
    with st.container(horizontal=True, wrap=False):
        st.number_input("Fewest items", 1, **bind(question, "min_len"))
        st.number_input("Most items", 1, value=None, placeholder="any", **bind(question, "max_len"))
    chosen = len(question.include) + len(question.exclude)
    with st.popover(
        f"Items to include or exclude{f' ({chosen})' if chosen else ''}", width="stretch", key="named-items"
    ):
        item_picker("Include", db, placeholder="Every itemset holds all of these", **bind(question, "include"))
        item_picker("Exclude", db, placeholder="No itemset holds any of these", **bind(question, "exclude"))


def _algorithm(data: Dataset) -> None:
    keywords = data.question.keywords()
    keywords.pop("algorithm", None)
    try:
        task = Task(data.db, Query(**keywords))
    except UfimError:  # Mining meets the same mistake, and shows it where the result would be.
        able, unable = [name for name, each in ALGORITHMS.items() if name in ("auto", data.question.algorithm)], ""
    else:
        able = list(able_algorithms(task))
        objections = {name: each.objection(task) for name, each in ALGORITHMS.items() if each.generator}
        unable = "\n".join(f"- `{name}` {with_labels(why)}." for name, why in objections.items() if why)
    help = f"The published ones really run, in plain Python. These cannot answer this question:\n\n{unable}"
    name = st.selectbox("Algorithm", able, help=help, **bind(data.question, "algorithm", among=able))
    say(ALGORITHMS[name].summary, "quiet")
