"""Where the two meanings of frequent disagree."""

from typing import Any

import numpy as np
import streamlit as st

from ufim.analysis.maximal import DefinitionComparison, compare_definitions
from ufim.figures.maximal import definitions_figure
from ufim.figures.style import shown_of
from ufim.lessons.wording import against
from ufim.model.words import number
from ufim.ui.jobs import cached_mine, confirmed, run_job, with_progress
from ufim.ui.state import Dataset
from ufim.ui.widgets.equivalent_code import show_equivalent
from ufim.ui.widgets.min_probability import minsup_and_tau
from ufim.ui.widgets.page import chart
from ufim.ui.widgets.result_table import itemsets_column
from ufim.ui.widgets.text import facts, say, section


def definitions_view(data: Dataset, header_bar: Any, toolbar: Any) -> None:
    keywords = minsup_and_tau(data, toolbar)
    count, tau = keywords.values()
    show_equivalent(header_bar, data, keywords)
    if not confirmed("definitions", data.db, (count, tau), "It mines the data by both definitions."):
        return
    results = (
        cached_mine(data.db, {"min_count": count}, "maximal-expected"),
        cached_mine(data.db, keywords, "maximal-frequent"),
    )
    compared = run_job(
        "maximal-definitions",
        results,
        lambda progress: compare_definitions(results[0], with_progress(results[1], progress)),
    )
    if not compared.names:
        say("No itemset is frequent by either definition. Lower minsup.", "note")
        return
    facts(
        {
            "frequent by both": f"{compared.both:,}",
            "only by expected support": f"{compared.only_expected:,}",
            "only by probability": f"{compared.only_probable:,}",
        }
    )
    say(
        "Expected support asks whether the mean reaches minsup. Probability also minds the spread: with τ above 0.5, "
        "an itemset needs a margin of safety, and with τ below 0.5, a wide spread can make up for a low mean.",
        "quiet",
    )
    left, right = st.columns([1, 1.2], gap="medium")
    with left:
        section(
            shown_of(len(compared.names), compared.both + compared.only_expected + compared.only_probable, "itemsets")
        )
        chart(definitions_figure(compared, count, tau), "maximal-definitions")
    with right:
        _differences(compared, tau)


def _differences(compared: DefinitionComparison, tau: float) -> None:
    rows = np.flatnonzero(compared.by_expectation != compared.by_probability)
    if not len(rows):
        say("The two definitions agree here. Move τ towards 0 or 1 to pull them apart.", "note")
        return
    section(shown_of(len(rows), compared.only_expected + compared.only_probable, "that differ"))
    names = [list(compared.names[row]) for row in rows]
    why = [
        f"{number(compared.expected_support[row])} ± {compared.deviation[row]:.2g}, so P = "
        + against(compared.probability[row], tau, compared.by_probability[row])
        for row in rows
    ]
    kinds = np.where(compared.by_probability[rows], "probability", "expected support")
    itemsets, height = itemsets_column("Itemset", names, 300)
    columns = {
        "Itemset": itemsets,
        "Why": st.column_config.TextColumn(
            help="Its expected support ± its standard deviation, and its probability of reaching λ, against τ."
        ),
    }
    table = {"Itemset": names, "Frequent only by": kinds, "Why": why}
    st.dataframe(table, column_config=columns, row_height=height, height=430 if len(rows) * height > 390 else "content")
