"""The itemsets' shares at each site, in each segment, or at each time."""

from dataclasses import asdict
from typing import Any

import streamlit as st

from ufim.analysis.grouping import group_by
from ufim.analysis.groups import GroupShares, compare
from ufim.figures.groups import group_grid
from ufim.model.errors import UfimError
from ufim.model.progress import Progress
from ufim.ui.jobs import ITEMSET_LIMIT, cached, run_job
from ufim.ui.state import Dataset, bind
from ufim.ui.views.itemsets.results import Findings
from ufim.ui.widgets.chance import group_columns
from ufim.ui.widgets.downloads import result_downloads
from ufim.ui.widgets.equivalent_code import show_equivalent
from ufim.ui.widgets.page import chart
from ufim.ui.widgets.result_table import result_table
from ufim.ui.widgets.switch import switch
from ufim.ui.widgets.text import say


def groups_view(data: Dataset, keywords: dict[str, Any], findings: Findings) -> None:
    choices, (columns, usual) = data.choices.itemsets, group_columns(data.db)
    if not columns:
        advice = "Load a table with a column such as a site or a shop, or with a time. The wildlife sample has both."
        say(f"These transactions have nothing to be grouped by. {advice}", "note")
        return
    row = st.container(horizontal=True, vertical_alignment="center")
    look: dict[str, Any] = {"format_func": "By {}".format, "label_visibility": "collapsed", "width": 200}
    by = row.selectbox("Groups", columns, **look, **bind(choices, "by", (usual or columns)[-1], among=columns))
    view = switch(row, "Show as", ["Grid", "Table"], choices, "groups_as")
    row.space("stretch")
    found, chosen, cluster = findings.found, findings.chosen, findings.design.cluster

    def measure(progress: Progress) -> GroupShares:
        itemsets, count = chosen.of(found), len(group_by(data.db, by).sizes)
        if len(itemsets) * count > ITEMSET_LIMIT:
            raise UfimError(
                f"{len(itemsets):,} itemsets in {count:,} groups are more than the explorer's {ITEMSET_LIMIT:,} rows. "
                "Filter the itemsets, raise the threshold, or choose fewer groups."
            )
        return compare(data.db, itemsets, by=by, cluster=cluster, progress=progress)

    every = run_job("groups", (found, chosen, by, cluster), measure)
    max_q, highest = findings.flags.get("max_q"), findings.flags.get("highest") and "ratio"
    rows = cached("groups shown", (every, max_q, highest), lambda: _arranged(every, max_q, highest))
    flags = keywords | asdict(chosen) | {"by": by, "cluster": cluster, "max_q": max_q, "highest": highest}
    show_equivalent(row, data, flags, "compare")
    result_downloads(row, data, rows, flags, "compare")
    if not len(rows):
        say("No itemset that passes the filter differs between these groups by more than chance.", "note")
    elif view == "Grid":
        chart(cached("groups grid", rows, lambda: group_grid(rows, every)), "groups")
    else:
        result_table(rows, "groups", height=360, widest=340, is_sorted=True)
    say(every.notes[-1], "quiet")


def _arranged(rows: GroupShares, max_q: float | None, highest: str | None) -> GroupShares:
    rows = rows if max_q is None else rows.take(rows["q_value"] <= max_q)
    return rows.sort(highest) if highest else rows
