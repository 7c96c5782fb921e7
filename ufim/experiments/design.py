"""What an experiment is made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ufim.experiments.claims import Claim
from ufim.experiments.trial import Setup


@dataclass(frozen=True)
class Axis:
    """The field of `Setup` that varies."""

    field: str
    label: str
    steps: Sequence[float]
    relative: bool = False
    """Whether the steps are multiples of the experiment's own value, and so suit any data."""
    is_share: bool = False

    def values(self, base: Setup) -> list[float]:
        values = [step * getattr(base, self.field) if self.relative else step for step in self.steps]
        return [max(1, round(value)) if self.field == "size" else round(value, 12) for value in values]


@dataclass(frozen=True)
class Experiment:
    key: str
    source: str
    title: str
    summary: str
    base: Setup
    axis: Axis
    series: Mapping[str, Mapping[str, Any]]
    """For each line of the plots, what it changes in `base`."""
    plots: Sequence[str]
    claims: Sequence[Claim]

    @property
    def sets_probabilities(self) -> bool:
        """Whether the probabilities are what it varies, so that it draws them anew even for a user's data."""
        return self.axis.field in ("mean", "values")

    def setups(self, base: Setup) -> list[tuple[str, Setup]]:
        return [
            (name, replace(base, **changes, **{self.axis.field: value}))  # type: ignore[arg-type]
            for value in self.axis.values(base)
            for name, changes in self.series.items()
        ]
