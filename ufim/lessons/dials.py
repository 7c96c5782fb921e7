"""The settings of a lesson that can be dragged on a page, and what a drag does to the settings and the data."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

import numpy as np

from ufim.lessons.stage.frames import Dial
from ufim.lessons.stage.shapes import key
from ufim.model.constraints import Constraint
from ufim.model.database import Database
from ufim.model.query import Query
from ufim.model.task import Task


def cell_key(row: int, item: str) -> str:
    """Of an item in a transaction. Its probability is dragged under this name."""
    return key("cell", row, item)


def minsup_dial(query: Query) -> Dial:
    if query.min_support:
        step = _step(query.min_support)
        return Dial("min_support", "minsup, as a share", query.min_support, step, step, 1)
    count = query.min_count or 0
    step = max(_step(count), 1) if query.min_probability else _step(count)
    return Dial("min_count", "λ" if query.min_probability else "minsup", count, step, step)


def tau_dial(tau: float) -> Dial:
    return Dial("min_probability", "τ", tau, 0.05, 0.05, 0.95)


def bound_dials(db: Database, constraints: Sequence[Constraint]) -> list[Dial]:
    def dial(at: int, constraint: Constraint) -> Dial:
        values = db.attributes[constraint.attribute]
        spread = float(np.ptp(values[np.isfinite(values)])) if np.isfinite(values).any() else 0
        label = f"{constraint.label} {constraint.operator}"
        return Dial(key("bound", at), label, constraint.bound, 5 * _step((spread or abs(constraint.bound) or 1) / 10))

    return [dial(*each) for each in enumerate(constraints)]


def with_setting(settings: Mapping[str, Any], db: Database, name: str, value: float) -> dict[str, Any]:
    """The keywords of `ufim.mine` after the dial of this name was dragged."""
    kind, _, at = name.partition("/")
    if kind == "bound":
        constraints = list(Task(db, Query(top=1, where=settings["where"])).constraints)
        constraints[int(at)] = replace(constraints[int(at)], bound=value)
        return {**settings, "where": " and ".join(map(str, constraints))}
    thresholds = () if kind == "min_probability" else ("min_count", "min_support")
    return {each: settings[each] for each in settings if each not in thresholds} | {kind: value}


def with_cells(db: Database, dragged: Mapping[str, float]) -> Database:
    """The data with new probabilities in these cells, given by `cell_key`."""
    probabilities = db.probabilities.copy()
    for name, probability in dragged.items():
        _, row, item = name.split("/")
        cells = slice(*db.offsets[int(row) : int(row) + 2])
        probabilities[cells][db.item_ids[cells] == db.items.index(unquote(item))] = probability
    return db.with_probabilities(probabilities)


def _step(value: float) -> float:
    """A round step, of which 5 to 50 make the value."""
    return float(f"1e{math.floor(math.log10(value / 5))}")
