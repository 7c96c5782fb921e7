"""One filter for every view of a result. It only hides rows: nothing is mined again."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from ufim.analysis.association import Rules
from ufim.model.arrays import Mask
from ufim.model.itemsets import Itemsets
from ufim.ui.state import Dataset, bind
from ufim.ui.widgets.item_picker import item_picker


@dataclass(frozen=True)
class Filter:
    holding: tuple[str, ...]
    shortest: int

    def passes(self, found: Itemsets | Rules) -> Mask:
        long_enough = np.greater_equal(found.lengths, self.shortest)
        return long_enough & found.containing(self.holding) if self.holding else long_enough

    def of(self, found: Itemsets) -> Itemsets:
        passing = self.passes(found)
        return found if passing.all() else found.take(passing)


def filter_controls(data: Dataset, found: Itemsets) -> Filter:
    """Two controls for a horizontal container. Single items start hidden where they come only as subsets of others."""
    query = found.task.query
    hides_singles = found.lengths.max(initial=0) > 1 and not query.top and not query.maximal
    holding = item_picker(
        "Filter by item",
        data.db,
        placeholder="Filter by item…",
        label_visibility="collapsed",
        wrap=False,
        **bind(data.choices.itemsets, "holding"),
    )
    shortest = st.selectbox(
        "Filter by length",
        range(1, 11),
        format_func=lambda length: "Any length" if length == 1 else f"{length} or more items",
        label_visibility="collapsed",
        width=150,
        **bind(data.choices.itemsets, "shortest", 2 if hides_singles else 1),
    )
    return Filter(tuple(holding), shortest)
