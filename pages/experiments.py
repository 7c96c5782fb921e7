"""Rerun the papers' experiments, and set their claims beside what was measured."""

from ufim import experiments
from ufim.experiments import EXPERIMENTS
from ufim.ui import experiment_views as views
from ufim.ui.frame import header
from ufim.ui.running import run

room = header("Experiments", "The papers' experiments, rerun on this machine with the algorithms that they name.")
key, data, options = views.experiment_controls()
db = data.db if data else None
outcome = run(
    "experiment",
    (key, db, *options.values()),
    lambda progress: experiments.run(key, db, **options, progress=progress),
    keep=len(EXPERIMENTS),
)
views.plots(outcome)
views.findings(outcome)
with room:
    views.take_away(outcome, data, options)
