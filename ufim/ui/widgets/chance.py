"""What chance means: the columns that a test allows for."""

from dataclasses import asdict, dataclass
from typing import NamedTuple

import streamlit as st

from ufim.analysis.chance import LONGEST_TESTED, significance
from ufim.analysis.counting import Given
from ufim.analysis.grouping import grouping_columns, usual_strata
from ufim.model.database import Database
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress
from ufim.ui.jobs import cached, is_large
from ufim.ui.state import Dataset, bind
from ufim.ui.widgets.text import say

_QUICK_SPLITS = 200_000


@dataclass(frozen=True)
class Design:
    """The keywords of `ufim.significance`."""

    within: tuple[str, ...] = ()
    cluster: tuple[str, ...] = ()

    def test(self, db: Database, itemsets: Given, progress: Progress) -> Itemsets:
        return significance(db, itemsets, progress=progress, **asdict(self))


class GroupColumns(NamedTuple):
    every: list[str]
    usual: list[str]


def group_columns(db: Database) -> GroupColumns:
    return cached("group columns", db, lambda: GroupColumns(grouping_columns(db), usual_strata(db)), keep=2)


def chance_controls(data: Dataset, found: Itemsets) -> tuple[Design, bool]:
    """A button that opens the choices. Also returns whether to test, which waits to be asked if it would take long."""
    choices, (columns, usual) = data.choices.itemsets, group_columns(data.db)
    lengths = found.lengths[found.lengths <= LONGEST_TESTED]
    is_quick = not is_large(data.db) and (2 ** (lengths - 1) - 1).sum() <= _QUICK_SPLITS
    is_tested = is_quick or st.toggle("Test against chance", width="content", **bind(choices, "test"))
    with st.popover("Chance", icon=":material/casino:"), st.container(width=400):
        if not columns:
            say("To allow for a site, a shop or the hour, load a table that has such a column, or a time.", "quiet")
            return Design(), is_tested
        within = _picker("Allow for", data, "within", usual if choices.within is None else choices.within)
        say("Two items meet often if both belong to one site or hour. Name those, and that no longer counts.", "quiet")
        cluster = _picker("Repeated visits to the same", data, "cluster", choices.cluster)
        say("A customer's orders, or a day's recordings at a site, are alike, and so are less evidence.", "quiet")
    return Design(within, cluster), is_tested


def _picker(label: str, data: Dataset, field: str, chosen: list[str]) -> tuple[str, ...]:
    columns = group_columns(data.db).every
    binding = bind(data.choices.itemsets, field, shown=[name for name in chosen if name in columns])
    return tuple(st.multiselect(label, columns, placeholder="Nothing", select_all=False, **binding))
