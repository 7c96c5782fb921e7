"""Run any experiment, and judge its claims by what was measured."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ufim.experiments.catalogue import EXPERIMENTS
from ufim.experiments.claims import Curves, Finding
from ufim.experiments.design import Experiment
from ufim.experiments.trial import ITEMSETS, Setup, Trial, data_for, transactions_for
from ufim.model.arrays import Floats
from ufim.model.database import Database
from ufim.model.errors import UfimError, suggestion
from ufim.model.progress import Progress, silent
from ufim.model.query import Query


@dataclass(frozen=True)
class Outcome:
    experiment: Experiment
    base: Setup
    rows: Sequence[dict[str, Any]]
    """One for each trial: its series, its place on the axis, and its measures. `pandas.DataFrame(rows)` takes them."""

    @property
    def axis(self) -> Floats:
        return np.array(self.experiment.axis.values(self.base), float)

    def curves(self, measure: str) -> Curves:
        return {
            name: np.array([row.get(measure, 0) for row in self.rows if row["series"] == name], float)
            for name in self.experiment.series
        }

    @property
    def found_nothing(self) -> bool:
        return not any(row[ITEMSETS] for row in self.rows)

    @property
    def findings(self) -> list[Finding]:
        """Each of the paper's claims, beside what was measured."""
        if self.found_nothing:
            return [claim.not_measured() for claim in self.experiment.claims]
        return [claim.evaluate(self.axis, self.curves(claim.measure)) for claim in self.experiment.claims]

    def to_csv(self) -> str:
        text = io.StringIO()
        writer = csv.DictWriter(text, list({name: None for row in self.rows for name in row}), lineterminator="\n")
        writer.writeheader()
        writer.writerows(self.rows)
        return text.getvalue()


def run(
    key: str,
    db: Database | None = None,
    *,
    size: int | None = None,
    min_support: float | None = None,
    progress: Progress = silent,
) -> Outcome:
    """Run the experiment of this key in `EXPERIMENTS`, on synthetic data or on `db`.

    Args:
        db: Data to use instead. It keeps its probabilities, unless those are what the experiment varies.
        size: The most transactions to use. The default ends within about twenty seconds.
        min_support: The threshold, or the one that a sweep of thresholds is built around.
    """
    if key not in EXPERIMENTS:
        known = ", ".join(EXPERIMENTS)
        raise UfimError(f'There is no experiment "{key}".{suggestion(key, EXPERIMENTS)} There are: {known}.')
    experiment = EXPERIMENTS[key]
    base = _base(experiment, db, size, min_support)
    source = transactions_for(base, progress) if db is None else db
    wanted = {*experiment.plots, *(claim.measure for claim in experiment.claims)}
    setups, rows = experiment.setups(base), []

    def report(done: int, name: str, share: float, doing: str) -> None:
        progress((done + share) / len(setups), f"Trial {done + 1} of {len(setups)}: {name}")

    for done, (name, setup) in enumerate(setups):
        data = data_for(setup, source, redraw=db is None or experiment.sets_probabilities)
        measures = Trial(setup, data, partial(report, done, name)).measure(wanted)
        rows.append({"series": name, experiment.axis.field: getattr(setup, experiment.axis.field), **measures})
    return Outcome(experiment, base, rows)


def _base(experiment: Experiment, db: Database | None, size: int | None, min_support: float | None) -> Setup:
    if size is not None and not (isinstance(size, int) and size >= 1):
        raise UfimError(f"size must be a whole number of 1 or more, not {size!r}.")
    if db is not None and not len(db.item_ids):
        raise UfimError("The data holds no items, so there is nothing to measure.")
    base = replace(experiment.base, size=size or experiment.base.size)
    if min_support is not None:
        Query(min_support=min_support)
        base = replace(base, min_support=min_support)
    return base if db is None else replace(base, size=min(base.size, len(db)))
