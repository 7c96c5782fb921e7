"""Two results side by side: before and after a change, or under a pinned constraint and the present one."""

from collections.abc import Mapping

import streamlit as st

from ufim.analysis.comparisons import Comparison, compare
from ufim.model.itemsets import Itemsets
from ufim.model.words import number
from ufim.ui.jobs import cached, cached_mine
from ufim.ui.state.fields import DataChoices
from ufim.ui.widgets.messages import plain_errors
from ufim.ui.widgets.result_table import result_table
from ufim.ui.widgets.text import say

COMPARE = "Compare two"


def last_change(found: Itemsets) -> Comparison | None:
    """Against the answer to the last different question on this data."""
    history: list[Itemsets] = cached("constraints-history", found.task.db, list)
    if not history or history[-1].task.query != found.task.query:
        history[:] = [*history[-1:], found]
    if len(history) == 1:
        return None
    return cached("constraints-change", (found, history[0]), lambda: compare(found, history[0]))


def show_change(change: Comparison | None) -> None:
    if change is None:
        say("Move a bound or change minsup, and this lists the itemsets that entered and those that left.", "note")
        return
    query = change.only_right.task.query
    since = f"since {query.where or 'no constraint'} at minsup {number(query.min_count or 0)}"
    sides = {title: each for title, each in (("Entered", change.only_left), ("Left", change.only_right)) if len(each)}
    if sides:
        _side_by_side({f"{title}: {len(each):,}, {since}": each for title, each in sides.items()})
    else:
        say(f"The itemsets have not changed {since}.", "note")


def show_comparison(found: Itemsets, choices: DataChoices) -> None:
    own, where = choices.constraints, found.task.query.where or ""
    with st.container(horizontal=True, vertical_alignment="center"):
        label = "Pin this one instead" if own.pinned else "Pin this constraint"
        is_off = not where or where == own.pinned
        st.button(label, icon=":material/keep:", disabled=is_off, on_click=setattr, args=(own, "pinned", where))
        if own.pinned:
            st.button("Swap them", icon=":material/swap_horiz:", disabled=is_off, on_click=_swap, args=(choices,))
            st.button("Unpin", type="tertiary", on_click=setattr, args=(own, "pinned", ""))
        summary = st.container()
    with summary:
        if not own.pinned:
            say("Pin a constraint and then change it, to see what only each of the two keeps.", "quiet")
            return
    with plain_errors():
        pinned = cached_mine(
            found.task.db, {"min_count": found.task.min_count, "where": own.pinned}, "constraints-pinned"
        )
        sides = cached("constraints-compared", (pinned, found), lambda: compare(pinned, found))
        with summary:
            say(f"Both keep {len(sides.shared):,}." + " Now change the constraint." * (where == own.pinned))
        _side_by_side(
            {
                f"Only the pinned one keeps {len(sides.only_left):,}: {own.pinned}": sides.only_left,
                f"Only this one keeps {len(sides.only_right):,}: {where or 'no constraint'}": sides.only_right,
            }
        )


def _swap(choices: DataChoices) -> None:
    choices.question.where, choices.constraints.pinned = choices.constraints.pinned, choices.question.where.strip()


def _side_by_side(sides: Mapping[str, Itemsets]) -> None:
    for at, (column, (title, itemsets)) in enumerate(zip(st.columns(len(sides)), sides.items(), strict=True)):
        with column:
            say(title, "quiet")
            if len(itemsets):
                result_table(itemsets, f"constraints-side-{at}", height=186, widest=280)
