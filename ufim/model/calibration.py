"""From a classifier's scores to probabilities, by isotonic regression on detections that someone has checked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from ufim.model.arrays import Floats, row_of_cell
from ufim.model.words import counted

if TYPE_CHECKING:
    from ufim.model.database import Database

ENOUGH_FOR_AN_ITEM = 50


class Checked(NamedTuple):
    """A value for each checked detection."""

    scores: Floats
    correct: Floats
    """1 or 0."""
    items: Sequence[str] | None = None


class Curve(NamedTuple):
    """Straight between these points, and level after the last."""

    scores: Floats
    probabilities: Floats

    @classmethod
    def fit(cls, scores: Floats, correct: Floats) -> Self:
        """Below the lowest checked score it falls to 0, so that checks of strong scores do not raise the weak ones."""
        from scipy.optimize import isotonic_regression

        distinct, places, counts = np.unique(scores, return_inverse=True, return_counts=True)
        fitted = isotonic_regression(np.bincount(places, correct) / counts, weights=counts).x.clip(0, 1)
        origin = [0.0] if distinct[0] > 0 else []
        return cls(np.r_[origin, distinct], np.r_[origin, fitted])

    def at(self, scores: Floats) -> Floats:
        return np.interp(scores, self.scores, self.probabilities)


@dataclass(frozen=True, eq=False)
class Calibration:
    checked: Checked
    overall: Curve
    by_item: Mapping[str, Curve]
    """For the items that have enough checks."""

    @classmethod
    def fit(cls, checked: Checked) -> Self:
        scores, correct, items = checked
        names, codes, counts = np.unique(np.array(items or (), object), return_inverse=True, return_counts=True)
        enough = np.flatnonzero((counts >= ENOUGH_FOR_AN_ITEM) & (names != ""))
        by_item = {names[code]: Curve.fit(scores[codes == code], correct[codes == code]) for code in enough}
        return cls(checked, Curve.fit(scores, correct), by_item)

    def applied_to(self, db: "Database") -> "Database":
        probabilities = self.overall.at(db.probabilities)
        # After `named_by`, the checks may use either name.
        names = enumerate(zip(db.items, db.item_columns["item"], strict=True))
        own = {item: curve for item, both in names for name in both if (curve := self.by_item.get(name))}
        for item, curve in own.items():
            cells = np.flatnonzero(db.item_ids == item)
            probabilities[cells] = curve.at(db.probabilities[cells])
        if db.exclusive:
            probabilities = _within_one(db, probabilities)
        note = f"Calibrated by {counted(len(self.checked.scores), 'checked detection')}"
        if self.checked.items:
            note += f", with a curve of its own for each item that has {ENOUGH_FOR_AN_ITEM} or more: {len(own):,}"
        sentences = [f"{note}."]
        if below := int((db.probabilities < (lowest := self.checked.scores.min())).sum()):
            sentences.append(f"Cells under the lowest checked score, {lowest:g}, whose values are a guess: {below:,}.")
        if dropped := int((probabilities == 0).sum()):
            sentences.append(f"Cells left out, as no such score was ever right: {dropped:,}.")
        return db.with_probabilities(probabilities).with_notes(" ".join(sentences))


def _within_one(db: "Database", probabilities: Floats) -> Floats:
    """An exclusive group whose probabilities add up to over 1 in a transaction is scaled down to 1."""
    codes = db.exclusive_codes[db.item_ids]
    keys = np.unique(row_of_cell(db.offsets) * (int(codes.max(initial=0)) + 1) + codes, return_inverse=True)[1]
    return probabilities / np.bincount(keys, probabilities).clip(1)[keys]
