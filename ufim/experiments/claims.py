"""What a paper says of an experiment, as a test that the measurements pass or fail."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ufim.model.arrays import Floats

CLEAR_CHANGE = 1.05
"""A measure rises when it ends this many times higher than it starts, and most pairs of its points rise too."""
TIE = 1.005
"""Of two values within this ratio, neither is the lower."""
ALIKE = 1.3
"""Values within this ratio are about the same."""
LINEAR = (0.75, 1.25)
"""Growth is linear when the measure goes with a power of the size in this range."""

Curves = Mapping[str, Floats]
"""One measure: each series' values along the axis."""
Test = Callable[[Floats, Curves], tuple[Sequence[bool], str]]
"""From the axis and the curves: whether each case bears the claim out, and the figures in words."""


@dataclass(frozen=True)
class Finding:
    claim: str
    verdict: str
    """`agrees`, `partly agrees` or `disagrees`; or `not measured`, if too little was found to tell."""
    evidence: str


@dataclass(frozen=True)
class Claim:
    text: str
    measure: str
    test: Test

    def evaluate(self, axis: Floats, curves: Curves) -> Finding:
        """Points at which the measure is undefined, such as the precision of no itemsets, are left out."""
        defined = np.isfinite(list(curves.values())).all(axis=0)
        if defined.sum() < min(2, len(axis)):
            return self.not_measured()
        try:
            with np.errstate(divide="raise", invalid="raise"):
                cases, figures = self.test(axis[defined], {name: values[defined] for name, values in curves.items()})
        except FloatingPointError:  # a ratio to a measure of 0
            return self.not_measured()
        if not defined.all():
            figures += f", at the {defined.sum()} of {len(axis)} points where anything was found"
        verdict = "agrees" if all(cases) else "partly agrees" if any(cases) else "disagrees"
        return Finding(self.text, verdict, f"{self.measure.capitalize()}: {figures}.")

    def not_measured(self) -> Finding:
        return Finding(self.text, "not measured", "Too few itemsets were found to tell. Lower the threshold.")


def rises(axis: Floats, curves: Curves) -> tuple[Sequence[bool], str]:
    return [_rising(values) for values in curves.values()], _describe_ends(curves)


def falls(axis: Floats, curves: Curves) -> tuple[Sequence[bool], str]:
    return [_rising(values[::-1]) for values in curves.values()], _describe_ends(curves)


def stays_flat(axis: Floats, curves: Curves) -> tuple[Sequence[bool], str]:
    return [values.max() <= ALIKE * values.min() for values in curves.values()], _describe_ranges(curves)


def grows_linearly(axis: Floats, curves: Curves) -> tuple[Sequence[bool], str]:
    x = np.log(axis) - np.log(axis).mean()
    powers = {name: x @ np.log(values) / (x @ x) for name, values in curves.items()}
    figures = "; ".join(f"{name} goes with size to the power {power:.2f}" for name, power in powers.items())
    return [LINEAR[0] <= power <= LINEAR[1] for power in powers.values()], figures


def within(low: float, high: float) -> Test:
    def test(axis: Floats, curves: Curves) -> tuple[Sequence[bool], str]:
        return [low <= value <= high for values in curves.values() for value in values], _describe_ranges(curves)

    return test


def lower(series: str, *others: str) -> Test:
    """At each point, one series is below all these others."""

    def test(axis: Floats, curves: Curves) -> tuple[Sequence[bool], str]:
        ratios = curves[series] / np.min([curves[name] for name in others], axis=0)
        return list(ratios * TIE < 1), _describe_ratios(
            series, ratios, others[0] if len(others) == 1 else "the lowest other"
        )

    return test


def higher(series: str, *others: str) -> Test:
    def test(axis: Floats, curves: Curves) -> tuple[Sequence[bool], str]:
        ratios = curves[series] / np.max([curves[name] for name in others], axis=0)
        return list(ratios > TIE), _describe_ratios(
            series, ratios, others[0] if len(others) == 1 else "the highest other"
        )

    return test


def close(series: str, other: str) -> Test:
    def test(axis: Floats, curves: Curves) -> tuple[Sequence[bool], str]:
        ratios = curves[series] / curves[other]
        return list(np.maximum(ratios, 1 / ratios) <= ALIKE), _describe_ratios(series, ratios, other)

    return test


def overtakes(series: str, other: str) -> Test:
    """One series starts below another and ends above it."""

    def test(axis: Floats, curves: Curves) -> tuple[Sequence[bool], str]:
        first, last = (curves[series] / curves[other])[[0, -1]]
        return [first < 1 < last], f"{series} starts at {first:.2f} times {other}, and ends at {last:.2f} times"

    return test


def _rising(values: Floats) -> bool:
    pairs = [later >= earlier for earlier, later in combinations(values, 2)]
    return bool(values[-1] > CLEAR_CHANGE * values[0] and np.mean(pairs) > 2 / 3)


def _describe_ends(curves: Curves) -> str:
    return "; ".join(
        f"{name} from {_format_value(values[0])} to {_format_value(values[-1])}" for name, values in curves.items()
    )


def _describe_ranges(curves: Curves) -> str:
    return "; ".join(
        f"{name} between {_format_value(v.min())} and {_format_value(v.max())}" for name, v in curves.items()
    )


def _describe_ratios(series: str, ratios: Floats, other: str) -> str:
    return f"{series} is at {ratios.min():.2f} to {ratios.max():.2f} times {other}"


def _format_value(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
