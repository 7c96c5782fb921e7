"""Rerun the papers' experiments, and set their claims beside what was measured."""

import streamlit as st

from ufim import experiments
from ufim.experiments import EXPERIMENTS
from ufim.figures.experiments import measure_figure
from ufim.ui import state
from ufim.ui.equivalent import reading_code
from ufim.ui.frame import chart, header
from ufim.ui.running import run
from ufim.ui.text import Tone, say, section

VERDICTS: dict[str, tuple[str, Tone]] = {
    "agrees": ("✓ Agrees", "good"),
    "partly agrees": ("≈ Partly agrees", "warning"),
    "disagrees": ("✗ Disagrees", "error"),
}

room = header("Experiments", "The papers' experiments, rerun on this machine with the algorithms that they name.")
with st.container(horizontal=True, vertical_alignment="bottom"):
    key = st.selectbox(
        "Experiment",
        EXPERIMENTS,
        format_func=lambda key: f"{EXPERIMENTS[key].source}: {EXPERIMENTS[key].title}",
        help="From chapter 6 of Hao's thesis (2010) and from Li et al. (2019). It starts when you pick it.",
        key="experiment",
        persist_state="session",
    )
    source = st.segmented_control(
        "Data",
        ["Synthetic", "My data"],
        default="Synthetic",
        required=True,
        help="Synthetic data stands in for the papers' sets. Your own keeps its probabilities, unless those are "
        "what the experiment varies; constraints use a random attribute, so that their selectivity can be set.",
        key="experiment-source",
        persist_state="session",
    )
    experiment, data = EXPERIMENTS[key], state.loaded() if source == "My data" else None
    db, own = (data.db, f"{key}-{data.key}") if data else (None, key)
    size = st.number_input(
        "Transactions",
        10,
        1_000_000,
        int(experiment.base.size),
        1000,
        help="The most that a trial uses. The papers use up to a million; the default takes up to about 20 seconds.",
        key=f"size-{own}",
        persist_state="session",
        width=170,
    )
    percent = st.number_input(
        "Threshold, %",
        1e-7,
        100.0,
        100 * (state.threshold_share(data) if data else experiment.base.min_support),
        0.1,
        format="%g",
        help="minsup, as a share of the transactions. A sweep of thresholds runs from half of this to twice it.",
        key=f"threshold-{own}",
        persist_state="session",
        width=170,
    )
share = round(percent / 100, 12)
synthetic = f" Synthetic data: {experiment.base.items:,} items, {experiment.base.mean_length} to a transaction."
say(experiment.summary + ("" if data else synthetic), "quiet")

outcome = run(
    "experiment",
    (key, db, size, share),
    lambda progress: experiments.run(key, db, size=size, min_support=share, progress=progress),
    keep=len(EXPERIMENTS),
)
for column, measure in zip(st.columns(len(experiment.plots)), experiment.plots, strict=True):
    with column:
        chart(measure_figure(outcome, measure), f"plot-{measure}")

section("What the paper claims, and what was measured here")
for finding in outcome.findings:
    claim, measured = st.columns([2, 3], vertical_alignment="center")
    with claim:
        say(finding.claim)
    with measured:
        words, tone = VERDICTS[finding.verdict]
        say(f"{words}.  {finding.evidence}", tone)
say(
    f"One run of each trial, on up to {outcome.base.size:,} transactions, in seconds of processor time. The algorithms "
    "are written in Python, so their times may rank otherwise than in the papers. Counts of work hold in any language.",
    "quiet",
)

with room.popover("Python", icon=":material/code:"):
    arguments = f"{key!r}, {'db, ' if data else ''}size={size}, min_support={share}"
    reading = f"{reading_code(data)}\n" if data else ""
    st.code(f"import ufim.experiments\n\n{reading}outcome = ufim.experiments.run({arguments})\nprint(outcome.findings)")
room.download_button(
    "Download CSV", outcome.to_csv, f"{key}.csv", "text/csv", on_click="ignore", icon=":material/download:"
)
