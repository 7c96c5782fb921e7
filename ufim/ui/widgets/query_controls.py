"""The controls for a whole query: threshold, conditions and algorithm."""

from typing import Any

import streamlit as st

from ufim.model.errors import UfimError
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.samples import SAMPLES
from ufim.textbook.registry import ALGORITHMS, able_algorithms
from ufim.ui.state import Dataset, bind_setting
from ufim.ui.widgets.constraint_builder import LANGUAGE_HELP, default_constraint
from ufim.ui.widgets.item_picker import item_picker
from ufim.ui.widgets.messages import with_labels
from ufim.ui.widgets.text import say, section
from ufim.ui.widgets.threshold import threshold_control

_BY_THRESHOLD, _TOP = "Threshold", "Top k"


def query_controls(data: Dataset) -> dict[str, Any]:
    """Draw the controls, and return the keywords of `ufim.mine` that they stand for."""
    way = st.segmented_control(
        "Find itemsets by",
        [_BY_THRESHOLD, _TOP],
        default=_BY_THRESHOLD,
        required=True,
        width="stretch",
        help="A threshold finds every itemset that is frequent enough. If you don't know what threshold to pick, "
        "Top k finds the k itemsets of highest expected support.",
        **_page_local("way", data),
    )
    with st.container():
        keywords = _top(data) if way == _TOP else _frequency(data)
    section("Conditions")
    keywords |= condition_controls(data)
    return keywords | {"algorithm": _algorithm(data, keywords)}


def _top(data: Dataset) -> dict[str, Any]:
    help = "Single items rank highest, so set the fewest items to 2 to see combinations."
    return {"top": st.number_input("How many itemsets", 1, 1_000_000, 50, 10, help=help, **_page_local("top", data))}


def _frequency(data: Dataset) -> dict[str, Any]:
    keywords: dict[str, Any] = threshold_control(data, slider=True)
    given = SAMPLES[data.sample].keywords if data.sample else {}
    if st.toggle(
        "Frequent by probability",
        "min_probability" in given,
        help="Instead of asking whether the mean support reaches the threshold, ask how likely the true support is to.",
        **_page_local("by-probability", data),
    ):
        keywords["min_probability"] = st.number_input(
            "Minimum probability, τ",
            0.000001,
            0.999999,
            step=0.05,
            format="%g",
            help="An itemset is frequent when it reaches the minimum count with at least this probability.",
            **bind_setting(data, "min_probability", 0.9),
        )
    keywords["maximal"] = st.toggle(
        "Maximal itemsets only",
        "maximal" in given,
        help="Leave out every itemset that is part of a longer one in the result. This makes a large result short.",
        **_page_local("maximal", data),
    )
    return keywords


def condition_controls(data: Dataset) -> dict[str, Any]:
    attributes = data.db.numeric_attributes
    where = st.text_input(
        "Constraint",
        placeholder=f"such as {default_constraint(data.db, ())}"
        if attributes
        else "Needs attributes, from the Data page",
        disabled=not attributes,
        help=LANGUAGE_HELP,
        **bind_setting(data, "where", ""),
    )
    with st.container(horizontal=True, wrap=False):
        fewest = st.number_input(
            "Fewest items", 1, help="The shortest itemset to find.", **bind_setting(data, "min_len", 1)
        )
        most = st.number_input(
            "Most items",
            1,
            value=None,
            placeholder="any",
            help="The longest itemset to find.",
            **bind_setting(data, "max_len"),
        )
    chosen = sum(len(data.settings.get(name, ())) for name in ("include", "exclude"))
    with st.popover(
        f"Items to include or exclude{f' ({chosen})' if chosen else ''}",
        width="stretch",
        key="named-items",
        help="Name items that every itemset must hold, or that none may.",
    ):
        include = item_picker(
            "Include", data.db, help="Every itemset must hold all of these.", **bind_setting(data, "include", [])
        )
        exclude = item_picker(
            "Exclude", data.db, help="No itemset may hold any of these.", **bind_setting(data, "exclude", [])
        )
    return {"where": where, "min_len": fewest, "max_len": most, "include": include, "exclude": exclude}


def _algorithm(data: Dataset, keywords: dict[str, Any]) -> str:
    try:
        task = Task(data.db, Query(**keywords))
    except UfimError:
        return "auto"  # Mining meets the same mistake, and shows it where the result would be.
    able = able_algorithms(task)
    objections = {name: each.objection(task) for name, each in ALGORITHMS.items() if each.generator}
    unable = "\n".join(f"- `{name}` {with_labels(objection)}." for name, objection in objections.items() if objection)
    name = st.selectbox(
        "Algorithm",
        able,
        help=f"The published ones really run, in plain Python. These cannot answer this question:\n\n{unable}",
        **_page_local("algorithm", data),
    )
    say(ALGORITHMS[name].summary, "quiet")
    return name


def _page_local(name: str, data: Dataset) -> dict[str, Any]:
    """A choice that lasts as long as the data, and that other pages do not share."""
    return {"key": f"question-{name}-{data.key}", "persist_state": "session"}
