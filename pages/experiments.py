"""Rerun the papers' experiments, and set their claims beside what was measured."""

from ufim import experiments
from ufim.experiments import EXPERIMENTS
from ufim.ui.jobs import asked_for, run_job
from ufim.ui.views.experiments.controls import experiment_controls
from ufim.ui.views.experiments.outcome import claims, export_controls, findings, plots
from ufim.ui.widgets.page import header
from ufim.ui.widgets.text import say

toolbar = header("Experiments", "The papers' experiments, rerun on this machine with the algorithms that they name.")
key, data, options = experiment_controls()
db = data.db if data else None
question, keep = (key, db, *options.values()), len(EXPERIMENTS)
note = "This runs on the machine that serves the page, and can be cancelled. The default size takes up to 20 seconds."
if asked_for("experiment", question, note, keep=keep):
    outcome = run_job(
        "experiment", question, lambda progress: experiments.run(key, db, **options, progress=progress), keep
    )
    if outcome.found_nothing:
        say("No trial found a frequent itemset, so there is nothing to judge. Lower the threshold.", "warning")
    else:
        plots(outcome)
        findings(outcome)
    with toolbar:
        export_controls(outcome, data, options)
else:
    claims(EXPERIMENTS[key])
