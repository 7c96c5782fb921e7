"""The Itemsets page's headline, table and figures."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import streamlit as st

from ufim.analysis.counting import WEAK_BELOW, weak_share
from ufim.analysis.p_values import FALSE_DISCOVERY_RATE
from ufim.analysis.summary import summarise
from ufim.figures.lattice import result_lattice
from ufim.figures.matrix import itemset_matrix
from ufim.figures.network import item_network, strongest_links
from ufim.model.database import Database
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress
from ufim.model.words import counted
from ufim.ui.jobs import cached, run_job
from ufim.ui.state import Dataset, bind
from ufim.ui.views.itemsets.filters import Filter, filter_controls
from ufim.ui.widgets.chance import Design, chance_controls
from ufim.ui.widgets.downloads import result_downloads
from ufim.ui.widgets.equivalent_code import show_equivalent
from ufim.ui.widgets.inspector import inspector
from ufim.ui.widgets.page import chart
from ufim.ui.widgets.result_table import result_table, show_notes
from ufim.ui.widgets.text import facts, say

FIGURES: dict[str, tuple[Callable[[Itemsets], Any], str]] = {
    "Matrix": (itemset_matrix, "Each column is an itemset: its dots mark its items, and the bar above is its support."),
    "Network": (item_network, "Two items are linked when a frequent itemset holds both."),
    "Lattice": (result_lattice, "Each itemset is linked to its subsets, which are always at least as frequent."),
}
_ORDERS = {"support": "By support", "lift": "By lift"}


@dataclass(frozen=True)
class Findings:
    """A result, and what the controls above the tabs make of it."""

    found: Itemsets
    """As it was mined."""
    tested: Itemsets
    """With the columns of the test, if there is one."""
    shown: Itemsets
    """What passes the filters, in the chosen order."""
    chosen: Filter
    design: Design
    is_tested: bool
    flags: dict[str, Any]
    """For the `Recipe` of `shown`."""


def headline(data: Dataset, found: Itemsets, keywords: dict[str, Any]) -> Findings:
    """The count beside the filters, what chance means, and any notes."""
    choices = data.choices.itemsets
    with st.container(horizontal=True, vertical_alignment="center"):
        count = st.container(width="content")
        chosen = filter_controls(data, found)
        rest = st.container(horizontal=True, vertical_alignment="center", width="content")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        design, is_tested = chance_controls(data, found)
        sentence = st.container()
    orders = list(_ORDERS)[: None if is_tested else 1]
    look: dict[str, Any] = {"disabled": not is_tested, "label_visibility": "collapsed", "width": 125}
    order = rest.selectbox(
        "Order", orders, format_func=_ORDERS.__getitem__, **look, **bind(choices, "order", among=orders)
    )
    only_beating = rest.toggle("Only what beats chance", disabled=not is_tested, **bind(choices, "beats_chance"))

    flags = keywords | asdict(chosen)
    if is_tested:
        flags |= {"significance": True, **asdict(design), "weak_share": _has_weak_scores(data.db)}
        flags |= {
            "max_q": FALSE_DISCOVERY_RATE if only_beating else None,
            "highest": "lift" if order == "lift" else None,
        }
    tested = run_job("tested", (found, design), partial(_tested, found, design), keep=2) if is_tested else found
    question = (tested, chosen, flags.get("max_q"), flags.get("highest"))
    shown = cached("filtered", question, lambda: _arranged(*question))
    with count:
        among = "" if len(shown) == len(found) else f"of {len(found):,} "
        by = "" if found.algorithm == "auto" else f", by {found.algorithm}"
        facts({f"{among}itemset{'s' * (len(found) != 1)}{by}": f"{len(shown):,}"})
    with sentence:
        say(tested.notes[-1] if is_tested else "These itemsets have not been tested against chance.", "quiet")
    with st.container():
        show_notes(found)
        if len(found) and not len(shown):
            say("No itemset passes the filter. Clear it, or lower the threshold.", "note")
    return Findings(found, tested, shown, chosen, design, is_tested, flags)


def _has_weak_scores(db: Database) -> bool:
    return bool(db.probabilities.min(initial=1) < WEAK_BELOW)


def _tested(found: Itemsets, design: Design, progress: Progress) -> Itemsets:
    db = found.task.db
    tested = design.test(db, found, progress)
    return tested.with_columns(weak_share=weak_share(db, tested, progress=progress)) if _has_weak_scores(db) else tested


def _arranged(tested: Itemsets, chosen: Filter, max_q: float | None, highest: str | None) -> Itemsets:
    shown = chosen.of(tested if max_q is None else tested.take(tested["q_value"] <= max_q))
    return shown.sort(highest) if highest else shown


def probability_toggle(data: Dataset, toolbar: Any) -> bool:
    """Each itemset's probability of being frequent, and its probabilistic support, in the table and the downloads."""
    return bool(toolbar.toggle("Probability columns", **bind(data.choices.itemsets, "probability_columns")))


def table_view(data: Dataset, findings: Findings, probabilities: bool) -> None:
    """The table, beside the inspector."""
    table, side = st.columns([2.05, 1])
    look: dict[str, Any] = {"height": 460, "widest": 315, "is_sorted": bool(findings.flags.get("highest"))}
    with table:
        picked = result_table(findings.shown, "itemsets", probabilities=probabilities, **look)
    with side:
        _inspector(data, findings, picked, "itemsets")


def _inspector(data: Dataset, findings: Findings, picked: tuple[str, ...] | None, key: str) -> None:
    design = findings.design if findings.is_tested else None
    inspector(findings.tested, picked, data.choices.itemsets, key, design, first=findings.shown)


def summary_view(data: Dataset, findings: Findings) -> None:
    row = st.container(horizontal=True, vertical_alignment="center", wrap=False)
    binding = bind(data.choices.itemsets, "summary_size")
    size = row.number_input("Size of the summary", 1, 500, step=10, label_visibility="collapsed", width=130, **binding)
    shown = findings.shown
    summary = run_job("summary", (shown, size), lambda progress: summarise(data.db, shown, size, progress=progress))
    with row:
        items = counted(len(set(summary.item_ids)), "item")
        say(f"These {len(summary):,} together explain most, and speak of {items}.", "quiet")
    flags = findings.flags | {"k": size, "highest": None}
    show_equivalent(row, data, flags, "summarise")
    result_downloads(row, data, summary, flags, "summarise")
    if picked := result_table(summary, "summary", height=440, widest=660, is_sorted=True):
        _inspector(data, findings, picked, "summary")


def figure_view(name: str, findings: Findings) -> None:
    (draw, meaning), shown = FIGURES[name], findings.shown
    if name == "Network" and findings.is_tested:
        draw = partial(item_network, pairs=run_job("links", shown, partial(_tested_links, findings)))
    chart(cached(name, shown, lambda: draw(shown)), name)
    say(meaning, "quiet")


def _tested_links(findings: Findings, progress: Progress) -> Itemsets:
    """The result has every link's pair, unless it is maximal or constrained."""
    tested, links = findings.tested, strongest_links(findings.shown)[0]
    pairs = tested.take(tested.lengths == 2)
    return pairs if links.keys() <= set(pairs) else findings.design.test(tested.task.db, list(links), progress)
