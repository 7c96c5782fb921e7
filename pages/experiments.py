"""Rerun the papers' experiments, and set their claims beside what was measured."""

from ufim import experiments
from ufim.experiments import EXPERIMENTS
from ufim.ui.jobs import run_job
from ufim.ui.views.experiments.controls import experiment_controls
from ufim.ui.views.experiments.outcome import export_controls, findings, plots
from ufim.ui.widgets.page import header

toolbar = header("Experiments", "The papers' experiments, rerun on this machine with the algorithms that they name.")
key, data, options = experiment_controls()
db = data.db if data else None
outcome = run_job(
    "experiment",
    (key, db, *options.values()),
    lambda progress: experiments.run(key, db, **options, progress=progress),
    keep=len(EXPERIMENTS),
)
plots(outcome)
findings(outcome)
with toolbar:
    export_controls(outcome, data, options)
