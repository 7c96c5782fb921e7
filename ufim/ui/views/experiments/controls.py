"""The Experiments page's controls: which experiment, on what data."""

from typing import Any

import streamlit as st

from ufim.experiments import EXPERIMENTS
from ufim.ui.state import Dataset, loaded
from ufim.ui.widgets.text import say


def experiment_controls() -> tuple[str, Dataset | None, dict[str, Any]]:
    """The experiment's key, the visitor's data if it is to be used, and the keywords of `ufim.experiments.run`."""
    row = st.container(horizontal=True, vertical_alignment="top")
    key = row.selectbox(
        "Experiment",
        EXPERIMENTS,
        format_func=lambda key: f"{EXPERIMENTS[key].source}: {EXPERIMENTS[key].title}",
        help="From chapter 6 of Hao's thesis (2010) and from Li et al. (2019). It starts when you pick it.",
        key="experiment",
        persist_state="session",
    )
    source = row.segmented_control(
        "Data",
        ["Synthetic", "My data"],
        default="Synthetic",
        required=True,
        help="Synthetic data stands in for the papers' sets. Your own keeps its probabilities, unless those are "
        "what the experiment varies; constraints use a random attribute, so that their selectivity can be set.",
        key="experiment-source",
        persist_state="session",
    )
    base, data = EXPERIMENTS[key].base, loaded() if source == "My data" else None
    own = f"{key}-{data.key}" if data else key
    size = row.number_input(
        "Transactions",
        10,
        1_000_000,
        int(base.size),
        1000,
        help="The most that a trial uses. The papers use up to a million; the default takes up to about 20 seconds.",
        key=f"size-{own}",
        persist_state="session",
        width=170,
    )
    percent = row.number_input(
        "Threshold, %",
        1e-7,
        100.0,
        100 * (data.min_support() if data else base.min_support),
        0.1,
        format="%g",
        help="minsup, as a share of the transactions. A sweep of thresholds runs from half of this to twice it.",
        key=f"threshold-{own}",
        persist_state="session",
        width=170,
    )
    synthetic = "" if data else f" Synthetic data: {base.items:,} items, {base.mean_length} to a transaction."
    say(EXPERIMENTS[key].summary + synthetic, "quiet")
    return key, data, {"size": size, "min_support": round(percent / 100, 12)}
