"""The Experiments page's controls, and its views of an outcome."""

from typing import Any

import streamlit as st

from ufim.experiments import EXPERIMENTS, Outcome
from ufim.figures.experiments import measure_figure
from ufim.ui.state import Dataset, loaded
from ufim.ui.widgets.downloads import save_button
from ufim.ui.widgets.equivalent_code import arguments, reading_code
from ufim.ui.widgets.page import chart
from ufim.ui.widgets.text import Tone, say, section

_VERDICTS: dict[str, tuple[str, Tone]] = {
    "agrees": ("✓ Agrees", "good"),
    "partly agrees": ("≈ Partly agrees", "warning"),
    "disagrees": ("✗ Disagrees", "error"),
}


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


def plots(outcome: Outcome) -> None:
    measures = outcome.experiment.plots
    for column, measure in zip(st.columns(len(measures)), measures, strict=True):
        with column:
            chart(measure_figure(outcome, measure), f"plot-{measure}")


def findings(outcome: Outcome) -> None:
    section("What the paper claims, and what was measured here")
    for finding in outcome.findings:
        claim, measured = st.columns([2, 3], vertical_alignment="center")
        with claim:
            say(finding.claim)
        with measured:
            words, tone = _VERDICTS[finding.verdict]
            say(f"{words}.  {finding.evidence}", tone)
    say(
        f"One run of each trial, on up to {outcome.base.size:,} transactions, in seconds of processor time. The "
        "algorithms are written in Python, so their times may rank otherwise than in the papers. Counts of work hold "
        "in any language.",
        "quiet",
    )


def take_away(outcome: Outcome, data: Dataset | None, options: dict[str, Any]) -> None:
    """The experiment as Python, and its measurements as a file."""
    key = outcome.experiment.key
    with st.popover("Python", icon=":material/code:", help="The code that runs this experiment."):
        reading, db = (f"{reading_code(data)}\n", "db, ") if data else ("", "")
        call = f"ufim.experiments.run({key!r}, {db}{arguments(options)})"
        st.code(f"import ufim.experiments\n\n{reading}outcome = {call}\nprint(outcome.findings)")
    help = "Every measure of every trial, plotted or not."
    save_button("Download CSV", outcome.to_csv, f"{key}.csv", "experiment", help, icon=":material/download:")
