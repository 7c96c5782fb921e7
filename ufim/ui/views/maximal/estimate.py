"""APMFIM's estimate beside the exact answer."""

from functools import partial
from typing import Any

import streamlit as st

from ufim.analysis.comparisons import compare
from ufim.analysis.maximal import estimate_errors
from ufim.figures.maximal import errors_figure
from ufim.figures.style import shown_of
from ufim.model.words import counted
from ufim.ui.jobs import cached, cached_mine, confirmed, run_job, with_progress
from ufim.ui.state import Dataset
from ufim.ui.widgets.equivalent_code import show_equivalent
from ufim.ui.widgets.min_probability import minsup_and_tau
from ufim.ui.widgets.page import chart
from ufim.ui.widgets.result_table import PAGE_ROWS, result_table, show_notes
from ufim.ui.widgets.text import facts, say, section


def estimate_view(data: Dataset, header_bar: Any, toolbar: Any) -> None:
    keywords = minsup_and_tau(data, toolbar) | {"maximal": True}
    show_equivalent(header_bar, data, keywords | {"algorithm": "apmfim"})
    cost = "APMFIM runs in plain Python, which can take minutes."
    if not confirmed("estimate", data.db, tuple(keywords.values()), cost):
        return
    exact = cached_mine(data.db, keywords, "maximal")
    estimated = cached_mine(data.db, keywords | {"algorithm": "apmfim"}, "maximal-estimated")
    sides = cached("maximal-sides", (exact, estimated), partial(compare, estimated, exact))
    facts(
        {
            "precision": f"{sides.precision:.1%}" if len(estimated) else "–",
            "recall": f"{sides.recall:.1%}" if len(exact) else "–",
            "maximal itemsets by APMFIM": f"{len(estimated):,}",
            "in the exact answer": f"{len(exact):,}",
        }
    )
    say(
        "APMFIM puts a normal curve in the place of each exact distribution. Precision is the share of its itemsets "
        "that are right, and recall the share of the right ones that it finds. It errs where few transactions hold an "
        "itemset, or where its probability of being frequent is close to τ. Where it misses an itemset, it "
        "reports a subset instead, which is frequent but not maximal.",
        "quiet",
    )
    left, right = st.columns([1, 1.2], gap="medium")
    with left:
        show_notes(exact)
        if len(exact):
            rarest = run_job(
                "maximal-errors",
                exact,
                lambda progress: estimate_errors(with_progress(exact[-PAGE_ROWS:], progress), progress),
            )
            section(f"The estimate on {shown_of(len(rarest), len(exact), 'maximal itemsets')}")
            chart(errors_figure(rarest), "maximal-errors")
    with right:
        for title, part in {"Reported, but wrong": sides.only_left, "Missed": sides.only_right}.items():
            section(f"{title}: {counted(len(part), 'itemset')}")
            if len(part):
                result_table(part, f"maximal-{title}", probabilities=True, height=190)
            else:
                say("None at this minsup and τ.", "quiet")
