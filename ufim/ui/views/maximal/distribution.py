"""One itemset's support distribution, with sliders for λ and τ."""

import math
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from ufim.figures.maximal import support_figure
from ufim.lessons.maximal.reasoning import reasoning
from ufim.model.distribution import moments, normal_estimate
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.model.tolerances import whole_count
from ufim.model.words import number
from ufim.textbook.probabilistic import FrequencyTester
from ufim.ui.jobs import cached, cached_mine, is_large
from ufim.ui.state import Dataset, bind
from ufim.ui.widgets.equivalent_code import show_equivalent
from ufim.ui.widgets.item_picker import item_picker
from ufim.ui.widgets.min_probability import tau_slider
from ufim.ui.widgets.page import chart
from ufim.ui.widgets.text import facts, say, section


def distribution_view(data: Dataset, header_bar: Any, toolbar: Any) -> None:
    db, count = data.db, whole_count(data.min_count())
    with st.container():  # Drawn on every run, so that the elements below keep their positions.
        if data.choices.maximal.itemset is None:
            data.choices.maximal.itemset = _first_itemset(data, count)
    controls, body = st.columns([1, 3.1], gap="medium")
    with controls:
        names = tuple(item_picker("Itemset", db, **bind(data.choices.maximal, "itemset")))
        if not names:
            say("Pick one item or more to see how their support is distributed.", "note")
            return
        chances = cached("maximal-chances", (db, names), lambda: db.chances_of(db.ids_of(names))[1])
        _count_slider(data, count, *moments(chances))
        tau = tau_slider(data)
        tester = cached("maximal-tester", (db, names, count, tau), partial(_tester, data, names, count, tau))
        if not set(names) <= set(tester.columns):
            say("No transaction holds one of these items. Pick others.", "note")
            return
        measured = tester.measure(names)
        decided = tester.by_cheapest_method(measured)
        sentence, arithmetic = reasoning(tester, measured, decided)
        section("How PMFIM decides")
        say(sentence, "good" if decided.frequent else "warning")
        say(arithmetic, "quiet")
    with body:
        facts(
            {
                f"transaction{'s' * (len(chances) != 1)} may hold it": f"{len(chances):,}",
                "expected support": number(measured.expected_support),
                "probabilistic support": f"{tester.exactly(names).support:,}",
                "by APMFIM's normal estimate": f"{normal_estimate(chances, tau):,}",
            }
        )
        chart(support_figure(chances, count, tau), "maximal-distribution")
        say(
            "The probabilistic support is the highest count that the itemset reaches with probability τ or more.",
            "quiet",
        )
    keywords = {"min_count": count, "min_probability": tau}
    python = f"print(ufim.explain(db, {list(names)!r}, min_count={count}, min_probability={tau}))"
    show_equivalent(header_bar, data, {"items": list(names), **keywords}, "explain", python)


def _count_slider(data: Dataset, count: int, mean: float, deviation: float) -> None:
    """λ in single steps, over the range in which the itemset's support may fall."""
    reach = 4 * deviation + 3 * math.sqrt(mean) + 2
    low, high = min(count, max(1, int(mean - reach))), max(count, int(mean + reach))
    help = "minsup in whole transactions: how many must really hold the itemset."
    st.slider("Minimum count, λ", low, high, help=help, **bind(data.question, "min_count", shown=count))


def _first_itemset(data: Dataset, count: int) -> list[str]:
    """Of the strongest short itemsets, the one nearest to the threshold, where the decision is hardest."""
    if is_large(data.db):  # Single items need no mining.
        return [data.db.items[np.abs(data.db.item_supports - count).argmin()]]
    found = cached_mine(data.db, {"top": 2000, "max_len": 3}, "maximal-first")
    return list(found[int(np.abs(found.expected_support - count).argmin())]) if len(found) else []


def _tester(data: Dataset, names: tuple[str, ...], count: int, tau: float) -> FrequencyTester:
    db = cached("maximal-columns", (data.db, names), lambda: data.db.over(tuple(sorted(names))))
    return FrequencyTester(Task(db, Query(min_count=count, min_probability=tau)))
