"""The association rules of a result: a table, a scatter plot and a graph."""

from dataclasses import asdict
from typing import Any

import streamlit as st

from ufim.analysis.association import Rules, rules
from ufim.figures.rules import rule_graph, rule_scatter
from ufim.ui.jobs import ITEMSET_LIMIT, cached, run_job
from ufim.ui.state import Dataset, bind
from ufim.ui.views.itemsets.filters import Filter
from ufim.ui.views.itemsets.results import Findings
from ufim.ui.widgets.downloads import result_downloads
from ufim.ui.widgets.equivalent_code import show_equivalent
from ufim.ui.widgets.item_picker import item_picker
from ufim.ui.widgets.page import chart
from ufim.ui.widgets.result_table import PAGE_ROWS, PERCENT, itemsets_column, page_picker
from ufim.ui.widgets.text import say

_MEASURES = {
    "confidence": (PERCENT, "Of the transactions that hold the left side, the share that hold the right side too."),
    "lift": ("%.3f", "How many times more often the two sides occur together than if they were independent."),
    "support": (PERCENT, "The share of all transactions that hold both sides."),
    "leverage": ("%.3g", "The support, less what it would be if the two sides were independent."),
    "conviction": ("%.3f", "How many times more often the rule would fail if the two sides were independent."),
}
_FIGURES = {"Scatter": rule_scatter, "Graph": rule_graph}


def rules_view(data: Dataset, keywords: dict[str, Any], findings: Findings) -> None:
    choices, views, chosen = data.choices.itemsets, ["Table", *_FIGURES], findings.chosen
    row = st.container(horizontal=True, vertical_alignment="bottom")
    help = _MEASURES["confidence"][1]
    least = row.number_input(
        "Minimum confidence", 0.0, 1.0, step=0.05, help=help, width=150, **bind(choices, "min_confidence")
    )
    with row.popover("More conditions"):
        consequent = item_picker("On the right, only", data.db, placeholder="Any item", **bind(choices, "consequent"))
        lift = st.number_input("Minimum lift", 0.0, 1e6, None, 0.1, placeholder="Any", **bind(choices, "min_lift"))
        help = "By how much the confidence must beat that of every rule with only part of the left side."
        binding = bind(choices, "min_improvement")
        gain = st.number_input("Minimum improvement", 0.0, 1.0, None, 0.01, placeholder="Any", help=help, **binding)
    order = row.selectbox("Highest first, by", _MEASURES, width=130, **bind(choices, "rules_by", among=_MEASURES))
    view = row.segmented_control("Show as", views, required=True, **bind(choices, "rules_as", among=views))
    options: dict[str, Any] = {"min_confidence": round(least, 12), "consequent": tuple(consequent)}
    options |= {"min_lift": lift, "min_improvement": gain}
    found, tested, max_q = findings.found, findings.tested, findings.flags.get("max_q")
    if max_q:
        found = cached("rules from", tested, lambda: tested.take(tested["q_value"] <= max_q))
        keywords = keywords | asdict(findings.design) | {"max_q": max_q}
    every = run_job(
        "rules",
        (found, *options.values()),
        lambda progress: rules(data.db, found, limit=ITEMSET_LIMIT, progress=progress, **options),
    )
    shown = cached("rules shown", (every, chosen, order), lambda: _arranged(every, chosen, order))
    row.space("stretch")
    flags = keywords | options | asdict(chosen) | {"highest": order}
    show_equivalent(row, data, flags, "rules")
    result_downloads(row, data, shown, flags, "rules")
    if not len(shown):
        advice = (
            "Clear the filter."
            if len(every)
            else "Loosen the conditions, or lower the threshold: a rule needs an itemset of two or more items."
        )
        say(f"There are no rules to show. {advice}", "note")
    elif view in _FIGURES:
        chart(cached(f"rules {view}", shown, lambda: _FIGURES[view](shown)), f"rules-{view}")
    else:
        _table(shown)


def _arranged(every: Rules, chosen: Filter, order: str) -> Rules:
    passing: Rules = every[chosen.passes(every)]
    return passing if order == "confidence" else passing.sort(order)


def _table(shown: Rules) -> None:
    table = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        page = page_picker(len(shown), f"rules-page-{len(shown)}") if len(shown) > PAGE_ROWS else 1
        say(
            "Transactions with the left items tend to hold the right ones. Unlike an itemset's lift, that of a rule "
            "allows for no site or time.",
            "quiet",
        )
    rows = shown[(page - 1) * PAGE_ROWS : page * PAGE_ROWS]
    frame = rows.to_polars().select("antecedents", "consequents", *_MEASURES, *rows.extra)
    frame = frame.with_columns(frame["confidence"] * 100, frame["support"] * 100)
    given, given_height = itemsets_column("If (antecedents)", rows.antecedents, 340)
    then, then_height = itemsets_column("Then (consequents)", rows.consequents, 300)
    sides, height = {"antecedents": given, "consequents": then}, max(given_height, then_height)
    measures = {
        name: st.column_config.NumberColumn(name.capitalize(), format=form, help=help)
        for name, (form, help) in _MEASURES.items()
    } | {"improvement": st.column_config.NumberColumn("Improvement", format="%.3f")}
    table.dataframe(
        frame,
        column_config=sides | measures,
        hide_index=True,
        row_height=height,
        height=min(410, height * len(frame) + 38),
    )
