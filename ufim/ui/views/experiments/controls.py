"""The Experiments page's controls: which experiment, on what data."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from ufim.experiments import EXPERIMENTS
from ufim.ui.state import Dataset, bind, current, loaded
from ufim.ui.widgets.text import say


def experiment_controls() -> tuple[str, Dataset | None, dict[str, Any]]:
    """The experiment's key, the visitor's data if it is to be used, and the keywords of `ufim.experiments.run`."""
    page, row = current().experiments, st.container(horizontal=True, vertical_alignment="top")

    def afresh(name: str) -> Callable[[str], None]:
        def store(value: str) -> None:
            setattr(page, name, value)
            page.size = page.percent = None

        return store

    key = row.selectbox(
        "Experiment",
        EXPERIMENTS,
        format_func=lambda key: f"{EXPERIMENTS[key].source}: {EXPERIMENTS[key].title}",
        **bind(page, "experiment", among=EXPERIMENTS, store=afresh("experiment")),
    )
    source = row.segmented_control(
        "Data",
        ["Synthetic", "My data"],
        required=True,
        help="Synthetic data stands in for the papers' sets. Your own keeps its probabilities, unless those are "
        "what the experiment varies; constraints use a random attribute, so that their selectivity can be set.",
        **bind(page, "on", store=afresh("on")),
    )
    current().shown.pop("experiments", None)
    base, data = EXPERIMENTS[key].base, loaded() if source == "My data" else None
    size = row.number_input(
        "Transactions",
        10,
        1_000_000,
        step=1000,
        help="The most that a trial uses. The papers use up to a million.",
        width=170,
        **bind(page, "size", int(base.size)),
    )
    if data and not page.percent:
        page.percent = round(100 * data.min_support(), 10)
    percent = row.number_input(
        "Threshold, %",
        1e-7,
        100.0,
        step=0.1,
        format="%g",
        help="minsup, as a share of the transactions. A sweep of thresholds runs from half of this to twice it.",
        width=170,
        **bind(page, "percent", 100 * base.min_support),
    )
    synthetic = "" if data else f" Synthetic data: {base.items:,} items, {base.mean_length} to a transaction."
    say(EXPERIMENTS[key].summary + synthetic, "quiet")
    return key, data, {"size": size, "min_support": round(percent / 100, 12)}
