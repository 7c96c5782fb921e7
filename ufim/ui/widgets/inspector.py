"""Why one itemset is in the result, or is not."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import streamlit as st

from ufim.analysis.explanation import Explanation, explain
from ufim.figures.distribution import distribution_figure
from ufim.model.itemsets import Itemsets
from ufim.model.words import counted, number
from ufim.ui.jobs import cached, run_job
from ufim.ui.state import bind
from ufim.ui.state.fields import Part
from ufim.ui.widgets.item_picker import item_picker
from ufim.ui.widgets.messages import plain_errors
from ufim.ui.widgets.page import chart
from ufim.ui.widgets.text import say

_TRANSACTIONS = 25


def inspector(found: Itemsets, picked: Sequence[str] | None, part: Part, key: str) -> None:
    """Explain the itemset in `part.inspected` under the result's query. A newly `picked` row of a table replaces it."""
    db = found.task.db
    if picked is not None and picked != st.session_state.get(f"{key}-picked"):
        setattr(part, "inspected", list(picked))  # noqa: B010
    st.session_state[f"{key}-picked"] = picked
    first = list(found[int(np.argmax(found.lengths > 1))]) if len(found) else []
    binding = bind(part, "inspected", first, widget=key)
    names = item_picker("Inspect an itemset", db, placeholder="Select a row, or type any items", **binding)
    if not names:
        return
    with plain_errors():
        keywords = found.task.query.keywords()
        question = (db, found.task.query, frozenset(names))
        explanation = run_job(
            f"{key}-why", question, lambda progress: explain(db, names, progress=progress, **keywords), keep=2
        )
        say(explanation.sentence, "good" if explanation.in_result else "warning")
        for verdict in explanation.verdicts:
            say(f"{'✓ Meets' if verdict.holds else '✗ Breaks'} {verdict.condition}: {verdict.reason}.", "quiet")
        if len(explanation.rows):
            _details(explanation, key)


def _details(explanation: Explanation, key: str) -> None:
    distribution_tab, transactions_tab = st.tabs(
        ["Support distribution", f"Its {counted(len(explanation.rows), 'transaction')}"]
    )
    threshold = None if explanation.task.query.top else explanation.task.whole_count
    figure, table = cached(
        f"{key}-evidence",
        explanation,
        lambda: (distribution_figure(explanation.distribution, threshold, height=235), _contributions(explanation)),
    )
    with distribution_tab:
        chart(figure, f"{key}-distribution")
    with transactions_tab:
        st.dataframe(table, hide_index=True, height=235, row_height=28)


def _contributions(explanation: Explanation) -> Mapping[str, Any]:
    likeliest = explanation.contributions(_TRANSACTIONS)
    return {
        "Likeliest first": [each.transaction for each in likeliest],
        "Adds to the expected support": [
            " × ".join(map(number, each.probabilities.values()))
            + f" = {number(each.chance)}" * (len(explanation.items) > 1)
            for each in likeliest
        ],
    }
