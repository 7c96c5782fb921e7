"""Why one itemset is in the result, or is not."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from ufim.analysis.chance import COLUMNS
from ufim.analysis.counting import MOSTLY, WEAK_BELOW, weak_share
from ufim.analysis.explanation import Explanation, explain
from ufim.analysis.grouping import usual_period
from ufim.analysis.groups import GroupShares, compare
from ufim.analysis.p_values import FALSE_DISCOVERY_RATE
from ufim.figures.distribution import distribution_figure
from ufim.figures.groups import share_by_group, share_over_time
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress
from ufim.model.words import counted, number
from ufim.ui.jobs import cached, run_job
from ufim.ui.state import bind
from ufim.ui.state.fields import Part
from ufim.ui.widgets.chance import Design, group_columns
from ufim.ui.widgets.item_picker import item_picker
from ufim.ui.widgets.messages import plain_errors
from ufim.ui.widgets.page import chart
from ufim.ui.widgets.switch import open_tab
from ufim.ui.widgets.text import say

_TRANSACTIONS = 25
_HEIGHT = 200
_COVERS = (
    "This covers only the doubt about these transactions, and takes each probability as true. "
    "Another sample would vary more: for that, see the 95% intervals."
)


def inspector(
    found: Itemsets,
    picked: Sequence[str] | None,
    part: Part,
    key: str,
    design: Design | None = None,
    first: Itemsets | None = None,
) -> None:
    """Explain the itemset in `part.inspected` under the result's query. A newly `picked` row of a table replaces it.

    With a `design`, it is also compared with chance. It starts on the first combination of `first`, or of the result.
    """
    db = found.task.db
    if picked is not None and picked != st.session_state.get(f"{key}-picked"):
        setattr(part, "inspected", list(picked))  # noqa: B010
    st.session_state[f"{key}-picked"] = picked
    rows = first or found
    binding = bind(part, "inspected", list(rows[int(np.argmax(rows.lengths > 1))]) if len(rows) else [], widget=key)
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
            say("\n".join(verdict.lines(("✗ Breaks", "✓ Meets"))), "quiet")
        if len(explanation.rows):
            _worth(found, explanation, design, key)
            _details(explanation, design, part, key)


def _worth(found: Itemsets, explanation: Explanation, design: Design | None, key: str) -> None:
    """How it compares with chance, and how much of it rests on weak scores."""
    db, names = found.task.db, explanation.items

    def measure(progress: Progress) -> tuple[str, float]:
        weak = float(weak_share(db, [names], progress=progress)[0])
        return _against_chance(found, names, design, progress) if design else "", weak

    sentence, weak = run_job(f"{key}-worth", (found, explanation, design), measure)
    if sentence:
        say(sentence)
    if weak > MOSTLY:
        say(f"{weak:.0%} of its support rests on scores under {WEAK_BELOW}, so it may be noise.", "warning")
    elif weak:
        say(f"{weak:.0%} of its support rests on scores under {WEAK_BELOW}.", "quiet")


def _against_chance(found: Itemsets, names: tuple[str, ...], design: Design, progress: Progress) -> str:
    db, row = found.task.db, found.take(found.containing(names) & (found.lengths == len(names)))
    tested = row or design.test(db, [names], progress)
    chance, lift, low, high, _, q_value = (tested[name][0] for name in COLUMNS)
    if not np.isfinite(high):
        return ""
    verdict = "More than chance" if q_value <= FALSE_DISCOVERY_RATE else "Not shown to beat chance"
    sentence = f"{verdict}, which gives {number(chance)}: a lift of {lift:.2f} (95%: {low:.2f} to {high:.2f})."
    if design.within and not low <= (plain := Design().test(db, [names], progress)["lift"][0]) <= high:
        sentence += f" Without allowing for {' and '.join(design.within)}, it would seem {plain:.2f}."
    return sentence


def _details(explanation: Explanation, design: Design | None, part: Part, key: str) -> None:
    db = explanation.task.db
    group, period = group_columns(db).usual, cached("usual period", db, lambda: usual_period(db))
    group = [name for name in (*(design.within if design else ()), *group) if name != period]
    by = {name: column for name, column in (("By group", next(iter(group), None)), ("Over time", period)) if column}
    view, tab = open_tab([*by, "Distribution", "Transactions"], part, "evidence", key)
    with tab:
        if view in by:
            _shares(explanation, by[view], design or Design(), view == "Over time", key)
        elif view == "Distribution":
            threshold = None if explanation.task.query.top else explanation.task.whole_count
            draw = partial(distribution_figure, height=_HEIGHT, whole_count=threshold)
            chart(cached(f"{key}-distribution", explanation, lambda: draw(explanation.distribution)), f"{key}-odds")
            say(_COVERS, "quiet")
        else:
            say(f"The likeliest of its {counted(len(explanation.rows), 'transaction')}:", "quiet")
            st.dataframe(_contributions(explanation), hide_index=True, height=_HEIGHT, row_height=28)


def _shares(explanation: Explanation, by: str, design: Design, over_time: bool, key: str) -> None:
    def measure(progress: Progress) -> GroupShares:
        return compare(explanation.task.db, [explanation.items], by=by, cluster=design.cluster, progress=progress)

    rows = run_job(f"{key}-shares", (explanation, by, design), measure)
    draw = share_over_time if over_time else share_by_group
    chart(cached(f"{key}-shares figure", rows, lambda: draw(rows, by, _HEIGHT)), f"{key}-shares")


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
