"""An itemset's count, expected support and bounds on a number line, against the threshold λ."""

from collections.abc import Callable

from ufim.figures.style import ACCENT, BAD, MUTED
from ufim.lessons.frames import Markup
from ufim.model.words import number
from ufim.textbook.probabilistic import Decided, DecisionMethod, Measured

SMALL_HEIGHT = 18
_LEFT, _RIGHT, _ROW = 270, 740, 22


def small_line(measured: Measured, threshold: int, width: float) -> str:
    """All marks on one line, for the bottom of a node."""
    place, y = _scale(measured, threshold, 8 - width / 2, width / 2 - 8), -12
    return (
        _axis(8 - width / 2, width / 2 - 8, y)
        + _bounds(measured, place, y)
        + _count(place(measured.count), y)
        + f'<path d="M{place(threshold):.1f} {y - 8}v16" stroke="{BAD}" stroke-width="2"/>'
    )


def large_line(measured: Measured, decided: Decided | None, threshold: int) -> Markup:
    """A labelled line for each kind of mark. The one that decided is bold."""
    place = _scale(measured, threshold, _LEFT, _RIGHT)
    support, means = (decided.support, decided.method) if decided else (None, None)
    bounds = f"bounds {number(measured.lower)} to {number(measured.upper)}"
    rows = [
        (f"count {measured.count:,}", means is DecisionMethod.COUNT, _count(place(measured.count), 0)),
        (
            f"μ = {number(measured.expected_support)}, {bounds}",
            means in (DecisionMethod.LOWER_BOUND, DecisionMethod.UPPER_BOUND),
            _bounds(measured, place, 0),
        ),
        ("probabilistic support: not computed", False, "")
        if support is None
        else (f"probabilistic support {support:,}", True, _diamond(place(support))),
    ]
    lines = (
        f'<g transform="translate(0 {26 + at * _ROW})">{_axis(_LEFT, _RIGHT, 0)}{marks}'
        f'<text x="{_LEFT - 14}" y="5" text-anchor="end" font-weight="{700 if bold else 400}">{label}</text></g>'
        for at, (label, bold, marks) in enumerate(rows)
    )
    x = place(threshold)
    return (
        '<svg viewBox="0 0 760 82" style="display:block;width:100%;height:5.6em" font-size="15" fill="currentColor">',
        f'<text x="{_LEFT}" y="12" text-anchor="middle" font-size="12" opacity="0.7">0</text>' * (x > _LEFT + 40),
        f'<path d="M{x:.1f} 16V82" stroke="{BAD}" stroke-width="2"/>',
        f'<text x="{x:.1f}" y="12" text-anchor="middle" font-weight="700" fill="{BAD}">λ = {threshold:,}</text>',
        *lines,
        "</svg>",
    )


def _scale(measured: Measured, threshold: int, left: float, right: float) -> Callable[[float], float]:
    """Values into pixels. A count far above the rest stands at the end, so as not to squeeze them."""
    needed = max(measured.upper, threshold)
    most = 1.06 * max(needed, min(measured.count, 1.6 * needed))
    return lambda value: left + (right - left) * min(max(value / most, 0), 1)


def _axis(left: float, right: float, y: float) -> str:
    return f'<path d="M{left:g} {y}H{right:g}" stroke="{MUTED}"/>'


def _bounds(measured: Measured, place: Callable[[float], float], y: float) -> str:
    start, end = place(measured.lower), place(measured.upper)
    return (
        f'<rect x="{start:.1f}" y="{y - 4}" width="{end - start:.1f}" height="8" rx="2" fill="{ACCENT}" opacity="0.6"/>'
        f'<circle cx="{place(measured.expected_support):.1f}" cy="{y}" r="3" fill="currentColor"/>'
    )


def _count(x: float, y: float) -> str:
    return f'<path d="M{x:.1f} {y + 1}l-4.5 -8h9z" fill="currentColor"/>'


def _diamond(x: float) -> str:
    return f'<path d="M{x:.1f} -7l7 7l-7 7l-7 -7z" fill="currentColor"/>'
