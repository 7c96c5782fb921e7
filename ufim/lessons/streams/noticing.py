"""Sliding, landmark and fading windows side by side, on an endless synthetic stream."""

from collections.abc import Iterator

import numpy as np

from ufim.analysis.noticing import KINDS, MOST_DECAY, MOST_WINDOW, SHOWN, EndlessStream, Switch, Windows
from ufim.figures.style import ACCENT, BAD, GOOD, MUTED, PALETTE
from ufim.lessons.stage.frames import Dial, Frame, Picture
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.stage.shapes import INK, Drawing, Mark, Path, Rect, Shape, Text, key
from ufim.model.arrays import Floats
from ufim.model.tolerances import least_reaching
from ufim.model.words import braces
from ufim.synthetic import SHOP_PATTERNS

_PANEL, _LEFT, _PLOT, _HEIGHT = 440, 44, 270, 340
_WEIGHTS, _TOP, _BOTTOM, _VERDICT = 74, 88, 298, 324
_HIGHEST = 0.4
_STEP = _PLOT / SHOWN
_COLOURS, _DASHES = (PALETTE[1], PALETTE[0], PALETTE[3]), ("", "9 4", "3 4")


def noticing_lesson(stream: EndlessStream, windows: Windows) -> Lesson:
    """One frame: the stream as it is now."""
    shares = stream.shares(windows)
    panels = [list(_panel(kind, shares[kind], stream, windows)) for kind in KINDS]
    wide = Drawing(3 * _PANEL, _HEIGHT, _placed(panels, _PANEL, 0))
    narrow = Drawing(_PANEL, 3 * _HEIGHT, _placed(panels, 0, _HEIGHT))
    title = f"A synthetic shop, batch {stream.number:,}: each pattern's support in three kinds of window"
    frame = Frame("", _sentence(stream), Picture("windows", title, wide, narrow=narrow))
    dials = [
        Dial("window", "batches in the sliding window", windows.size, 1, 1, MOST_WINDOW),
        Dial("decay", "decay", windows.decay, 0.05, 0.05, MOST_DECAY),
        Dial("min_support", "minsup, as a share", windows.min_support, 0.01, 0.01, _HIGHEST),
    ]
    return Lesson("Three windows", [frame], dials=dials)


def _sentence(stream: EndlessStream) -> str:
    if not stream.switches:
        return "Baskets keep coming. Start or stop a pattern, and see how long each window takes to notice."
    switch = stream.switches[-1]
    itemset, ago = braces(SHOP_PATTERNS[switch.pattern]), stream.number - switch.batch
    event = f"{switch.pattern} {'started' if switch.is_on else 'stopped'} {f'{_batches(ago)} ago' if ago else 'now'}."
    knowing = [kind.lower() for kind in KINDS if kind in switch.delays]
    state = "frequent" if switch.is_on else "infrequent"
    if not knowing:
        return f"{event} No window finds {itemset} {state} yet."
    if len(knowing) == len(KINDS):
        return f"{event} All three windows have found {itemset} {state}."
    windows = f"{' and '.join(knowing)} window{'s have' if knowing[1:] else ' has'}"
    return f"{event} Only the {windows} found {itemset} {state}."


def _batches(count: int) -> str:
    return f"{count:,} batch{'es' * (count != 1)}"


def _placed(panels: list[list[Shape]], across: float, down: float) -> Iterator[Shape]:
    for at, shapes in enumerate(panels):
        for shape in shapes:
            yield Shape(key(at, shape.key), shape.x + at * across, shape.y + at * down, shape.marks)


def _y(share: float) -> float:
    return _BOTTOM - (_BOTTOM - _TOP) * min(share / _HIGHEST, 1)


def _x(age: float) -> float:
    return _LEFT + _PLOT - (age + 0.5) * _STEP


def _panel(kind: str, shares: Floats, stream: EndlessStream, windows: Windows) -> Iterator[Shape]:
    ages = np.arange(len(shares))
    weights, meaning = {
        "Sliding": (1.0 * (ages < windows.size), f"the last {_batches(windows.size)} count"),
        "Landmark": (np.ones(len(ages)), "every batch since the start counts"),
        "Fading": (windows.decay**ages, f"a batch weighs {windows.decay:g} of the next"),
    }[kind]
    bars = "".join(
        f"M{_x(age) - _STEP / 2:.1f} {_WEIGHTS}v{-1 - 25 * weight:.1f}h{_STEP - 1.2:.1f}V{_WEIGHTS}z"
        for age, weight in enumerate(weights.tolist())
    )
    heading: tuple[Mark, ...] = (
        Text(_LEFT, 12, f"{kind} window", "start", bold=True),
        Text(_LEFT, 32, meaning.capitalize(), "start", colour=MUTED),
        Path(bars, ACCENT, 0.55),
        Text(_LEFT + _PLOT + 12, _WEIGHTS - 10, "weights", "start", colour=MUTED),
        Rect(_LEFT, _TOP, _PLOT, _BOTTOM - _TOP, MUTED, 0.08),
        *(Text(_LEFT - 5, _y(share), f"{share:.0%}", "end", colour=MUTED) for share in (0, _HIGHEST / 2, _HIGHEST)),
    )
    yield Shape("heading", 0, 0, heading)
    line = Path(f"M0 0h{_PLOT}", stroke=BAD, thickness=2), Text(4, -11, "minsup", "start", True, BAD)
    yield Shape("minsup", _LEFT, _y(windows.min_support), line)
    for switch in stream.switches:
        if (age := stream.number - switch.batch) < SHOWN:
            mark = Path(f"M0 {_TOP}V{_BOTTOM}", stroke=MUTED, dashes="2 3")
            yield Shape(key("switch", switch.pattern, switch.batch, switch.is_on), _x(age), 0, (mark,))
    yield from _lines(shares, windows.min_support)
    if stream.switches:
        yield Shape("verdict", _LEFT, _VERDICT, (_verdict(kind, stream.switches[-1], stream.number),))


def _lines(shares: Floats, min_support: float) -> Iterator[Shape]:
    heights, floor = {}, _BOTTOM + 18.0
    for at in np.argsort(shares[-1], kind="stable").tolist():  # labels are pushed apart, from the lowest up
        heights[at] = floor = min(_y(shares[-1, at]), floor - 18)
    for at, pattern in enumerate(SHOP_PATTERNS):
        points = "L".join(f"{_x(age):.1f} {_y(share):.1f}" for age, share in enumerate(shares[::-1, at].tolist()))
        curve = Path(f"M{points}", stroke=_COLOURS[at], thickness=3, dashes=_DASHES[at])
        yield Shape(key("line", pattern), 0, 0, (curve,))
        yield Shape(key("dot", pattern), _x(0), _y(shares[-1, at]), (Rect(-6, -6, 12, 12, _COLOURS[at], radius=6),))
        is_frequent = bool(shares[-1, at] >= least_reaching(min_support))
        name = Text(0, 0, pattern + " ✓" * is_frequent, "start", is_frequent, INK if is_frequent else MUTED)
        yield Shape(key("name", pattern), _LEFT + _PLOT + 12, heights[at], (name,))


def _verdict(kind: str, switch: Switch, now: int) -> Text:
    if (delay := switch.delays.get(kind)) is None:
        return Text(0, 0, f"✗ Not noticed after {_batches(now - switch.batch)}", "start", True, BAD)
    if not delay:
        return Text(0, 0, "It had not noticed the change before", "start", colour=MUTED)
    return Text(0, 0, f"✓ Noticed after {_batches(delay)}", "start", True, GOOD)
