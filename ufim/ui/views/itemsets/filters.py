"""One filter for every view of a result. It only hides rows: nothing is mined again."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from ufim.model.arrays import Mask
from ufim.model.itemsets import Itemsets
from ufim.ui.state import Dataset
from ufim.ui.widgets.item_picker import item_picker
from ufim.ui.widgets.switch import with_help


@dataclass(frozen=True)
class Filter:
    holding: tuple[str, ...]
    shortest: int

    def passes(self, found: Itemsets) -> Mask:
        long_enough = np.greater_equal(found.lengths, self.shortest)
        return long_enough & found.containing(self.holding) if self.holding else long_enough

    def of(self, found: Itemsets) -> Itemsets:
        passing = self.passes(found)
        return found if passing.all() else found.take(passing)


def filter_controls(data: Dataset) -> Filter:
    """Two controls for a horizontal container."""
    with with_help(st, "Show only the itemsets that hold all of these items, in every tab and download.", "stretch"):
        holding = item_picker(
            "Filter by item",
            data.db,
            placeholder="Filter: show itemsets that hold…",
            label_visibility="collapsed",
            wrap=False,
            key=f"filter-items-{data.key}",
            persist_state="session",
        )
    help = "Hide the shorter itemsets, in every tab and download. Nothing is mined again."
    shortest = with_help(st, help).selectbox(
        "Filter by length",
        range(1, 11),
        format_func=lambda length: "Any length" if length == 1 else f"{length} or more items",
        label_visibility="collapsed",
        key=f"filter-length-{data.key}",
        persist_state="session",
        width=160,
    )
    return Filter(tuple(holding), shortest)
