"""Itemsets that race against the minsup line, each with its trail, beside a network of their items."""

import math
from collections import defaultdict
from collections.abc import Iterator

from ufim.analysis.history import Moment
from ufim.analysis.race import NODES, RACERS, Racer, Standings
from ufim.figures.style import ACCENT, BAD, MUTED, item_colour, tint
from ufim.lessons.stage.shapes import INK, Mark, Path, Rect, Shape, Text, key
from ufim.lessons.streams import flow_picture
from ufim.lessons.streams.news import label
from ufim.model.tolerances import least_reaching
from ufim.model.words import braces, number

WIDTH, NARROW_WIDTH = 1180, 448
_HEADS, _ROW = flow_picture.HEIGHT + 14, 27
_TOP = _HEADS + 12
HEIGHT = _TOP + RACERS * _ROW
_LABELS, _TRAIL, _VALUES = 196, 196, 78
_MIDDLE, _ACROSS = 978, 64
_NEAR, _LONGEST = 0.5, 4  # as multiples of minsup


class RacePicture:
    """Bars are measured in percent or in transactions, as minsup is, up to `highest`. A trail has room for `steps`."""

    def __init__(self, by_share: bool, level: float, peak: float, steps: int, *, narrow: bool) -> None:
        self.by_share, self.level, self.narrow, self.step = by_share, level, narrow, _TRAIL / steps
        self.highest = min(max(peak, 1.3 * level), _LONGEST * level)
        self.left = _LABELS + (6 if narrow else _TRAIL + 16)
        self.length = (NARROW_WIDTH if narrow else 780) - _VALUES - self.left

    def shapes(self, moment: Moment, before: Moment | None) -> Iterator[Shape]:
        unit = (moment.weight / 100 or 1) if self.by_share else 1
        arrows = {each.itemset: " ▲" if each.direction == "rose" else " ▼" for each in moment.shifts}
        for row, racer in enumerate(moment.standings.racers):
            yield from self._racer(
                racer, _TOP + (row + 0.5) * _ROW, racer.support / unit, arrows.get(racer.itemset, "")
            )
        line = Path(f"M0 10V{HEIGHT - _HEADS}", stroke=BAD, thickness=2.5), Text(0, 0, "minsup", bold=True, colour=BAD)
        yield Shape("minsup", self.left + self.length * self.level / self.highest, _HEADS, line)
        if not self.narrow:
            heads = (
                Text(_LABELS + 6, 0, "Earlier windows", "start", colour=MUTED),
                Text(_MIDDLE, 0, "Items that are frequent together", colour=MUTED),
            )
            yield Shape("heads", 0, _HEADS, heads)
            yield from self._network(moment.standings, before.standings if before else None, unit)

    def _racer(self, racer: Racer, y: float, value: float, arrow: str) -> Iterator[Shape]:
        names, is_frequent = racer.itemset, racer.trail[-1] >= least_reaching(1)
        name = Text(_LABELS, 0, label(names, _LABELS), "end", is_frequent, INK if is_frequent else MUTED)
        yield Shape(key("racer", *names), 0, y, (name,), hint=braces(names))
        if not self.narrow:
            yield Shape(key("trail", *names), _LABELS + 6, y, self._trail(racer))
        share = min(value / self.highest, 1)
        bar = Rect(0, -10, self.length, 20, ACCENT if is_frequent else MUTED, 0.9 if is_frequent else 0.4)
        yield Shape(key("bar", *names), self.left, y, (bar,), stretch=share)
        written = f"{value:.{1 if self.level >= 1 else 2}f}%" if self.by_share else number(round(value, 2))
        text = Text(6, 0, "› " * (value > 1.001 * self.highest) + written + arrow, "start", bool(arrow))
        yield Shape(key("value", *names), self.left + self.length * max(share, self.level / self.highest), y, (text,))

    def _trail(self, racer: Racer) -> tuple[Mark, ...]:
        cells: defaultdict[tuple[str, float], str] = defaultdict(str)
        for at, multiple in enumerate(racer.trail):
            if multiple >= _NEAR:
                darkness = min(1, 0.4 + round(3 * max(multiple - 1, 0)) / 7)
                shade = (ACCENT, round(darkness, 2)) if multiple >= least_reaching(1) else (MUTED, 0.3)
                cells[shade] += f"M{at * self.step:.1f} -10h{self.step:.1f}v20h{-self.step:.1f}z"
        ground = Rect(0, -10, round(len(racer.trail) * self.step, 1), 20, MUTED, 0.07)
        return (ground, *(Path(outline, *shade) for shade, outline in cells.items()))

    def _network(self, now: Standings, before: Standings | None, unit: float) -> Iterator[Shape]:
        """What has just dropped out stays for one frame, faintly."""
        taken = {place for place, _ in now.nodes.values()}
        fading = {item: node for item, node in (before.nodes if before else {}).items() if node[0] not in taken}
        nodes = fading | now.nodes
        for pair, support in ((before.links if before else {}) | now.links).items():
            if all(item in nodes for item in pair):
                (x, y), (to_x, to_y) = (_point(nodes[item][0]) for item in pair)
                bend = (0.6 * _MIDDLE + 0.2 * (x + to_x), (y + to_y) / 2)
                curve = f"M{x:.0f} {y:.0f}Q{bend[0]:.0f} {bend[1]:.0f} {to_x:.0f} {to_y:.0f}"
                thickness = round(1 + 5 * min(support / unit / self.highest, 1), 1)
                link = Path(
                    curve, stroke=tint(ACCENT, 0.6), thickness=thickness, dashes="" if pair in now.links else "4 5"
                )
                yield Shape(key("link", *pair), 0, 0, (link,), "" if pair in now.links else "dim", hint=braces(pair))
        for item, (place, support) in nodes.items():
            (x, y), side = _point(place), 1 if place < NODES / 2 else -1
            radius = round(4 + 12 * math.sqrt(min(support / unit / self.highest, 1)), 1) if item in now.nodes else 4
            dot = Rect(-radius, -radius, 2 * radius, 2 * radius, item_colour(item), radius=radius)
            room = WIDTH - _MIDDLE - abs(x - _MIDDLE) - 20
            name = Text(side * 19, 0, label((item,), room + 12)[1:].removesuffix("}"), "start" if side > 0 else "end")
            yield Shape(key("item", item), x, y, (dot, name), "" if item in now.nodes else "dim", hint=item)


def _point(place: int) -> tuple[float, float]:
    """Down the right of a ring and up its left, evenly spaced in height so that each label has a line."""
    half = NODES // 2
    height = (2 * (place if place < half else NODES - 1 - place) + 1) / half - 1
    x = _MIDDLE + _ACROSS * math.sqrt(1 - height**2) * (1 if place < half else -1)
    return x, (_TOP + HEIGHT) / 2 + height * (HEIGHT - _TOP) / 2
