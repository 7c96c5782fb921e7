"""An experiment's outcome: its plots, its findings, and its code and measurements to save."""

from typing import Any

import streamlit as st

from ufim.experiments import Outcome
from ufim.experiments.design import Experiment
from ufim.figures.experiments import measure_figure
from ufim.reports.recipe import arguments, file_stem
from ufim.ui.state import Dataset
from ufim.ui.widgets.downloads import save_button
from ufim.ui.widgets.equivalent_code import show_equivalent
from ufim.ui.widgets.page import chart
from ufim.ui.widgets.text import Tone, say, section

_VERDICTS: dict[str, tuple[str, Tone]] = {
    "agrees": ("✓ Agrees", "good"),
    "partly agrees": ("≈ Partly agrees", "warning"),
    "disagrees": ("✗ Disagrees", "error"),
    "not measured": ("Not measured", "note"),
}


def claims(experiment: Experiment) -> None:
    section("What the paper claims")
    for claim in experiment.claims:
        say(claim.text)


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


def export_controls(outcome: Outcome, data: Dataset | None, options: dict[str, Any]) -> None:
    """The experiment as Python, and its measurements as a file."""
    key = outcome.experiment.key
    call = f"ufim.experiments.run({key!r}, {'db, ' * bool(data)}{arguments(options)})"
    steps = f"outcome = {call}\nprint(outcome.findings)"
    if data:
        show_equivalent(st, data, {}, None, f"\nimport ufim.experiments\n\n{steps}")
    else:
        st.popover("Python", icon=":material/code:").code(f"import ufim.experiments\n\n{steps}")
    name = file_stem(data.name if data else "synthetic", key, options)
    help = "Every measure of every trial, plotted or not."
    save_button("Download CSV", outcome.to_csv, f"{name}.csv", "experiment", help, icon=":material/download:")
