"""Which itemsets and items a moving picture of a stream shows. It goes by the past alone, so it also serves live."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from typing import NamedTuple

from ufim.analysis.shifts import Names, itemsets_named
from ufim.model.itemsets import Itemsets

RACERS, NODES, TRAIL = 9, 12, 40
_CONSIDERED, _MOST_LINKS = 2000, 14
_SLIDES_IN_THE_NEWS = 4


class Racer(NamedTuple):
    itemset: Names
    support: float
    trail: tuple[float, ...]
    """Its support as a multiple of minsup in the latest windows. 0 where it was neither racing nor frequent."""


@dataclass(frozen=True)
class Standings:
    racers: tuple[Racer, ...]
    """By falling support."""
    nodes: dict[str, tuple[int, float]]
    """Items of frequent itemsets, each with its place on a ring and the highest support of those itemsets."""
    links: dict[tuple[str, str], float]
    """Pairs of them, likewise."""


class Race:
    """Strong itemsets race, and those that have lately entered, left or shifted."""

    def __init__(self) -> None:
        self._slides = 0
        self._racing: dict[Names, int] = {}
        """Each with the latest slide at which it was in the news."""
        self._past: deque[tuple[dict[Names, float], float]] = deque(maxlen=TRAIL)
        self._places: dict[str, int] = {}

    def after(self, found: Itemsets, news: Sequence[Names]) -> Standings:
        from ufim.engine import supports

        self._slides += 1
        frequent = strongest(found, _CONSIDERED)
        never = dict.fromkeys(islice(frequent, 2 * RACERS), -_SLIDES_IN_THE_NEWS)
        candidates, minsup = never | self._racing | dict.fromkeys(news, self._slides), found.task.min_count or 1
        known = dict(frequent)
        if others := [names for names in candidates if names not in frequent]:
            known |= zip(others, supports(found.task.db, itemsets_named(others)).tolist(), strict=True)

        def interest(names: Names) -> float:
            """Short itemsets are preferred, and so are those in the race already, or an audience could not follow."""
            freshness = max(0, 1 - (self._slides - candidates[names]) / _SLIDES_IN_THE_NEWS)
            strength = min(known[names] / minsup, 2)
            return strength + 3 * freshness / len(names) - 0.3 * len(names) + 0.7 * (names in self._racing)

        racing = sorted(candidates, key=interest, reverse=True)[:RACERS]
        self._racing = {names: candidates[names] for names in racing}
        self._past.append((known, minsup))
        racers = [
            Racer(names, known[names], tuple(past.get(names, 0) / then for past, then in self._past))
            for names in sorted(racing, key=lambda names: (-known[names], len(names), names))
        ]
        return Standings(tuple(racers), *self._network(frequent, {item for names in racing for item in names}))

    def _network(
        self, frequent: dict[Names, float], racing: set[str]
    ) -> tuple[dict[str, tuple[int, float]], dict[tuple[str, str], float]]:
        sizes = {item: support for names, support in reversed(frequent.items()) for item in names}
        shown = sorted(sizes, key=lambda item: (item not in racing, item not in self._places, -sizes[item]))[:NODES]
        # A place that has only now come free is taken last, so that its item is seen to fade.
        ring = [(5 * at) % NODES for at in range(NODES)]  # steps of five spread a few items round the ring
        kept = {item: place for item, place in self._places.items() if item in shown}
        free = sorted((at for at in ring if at not in kept.values()), key=lambda at: at in self._places.values())
        self._places = kept | dict(zip((item for item in shown if item not in kept), free, strict=False))
        links: dict[tuple[str, str], float] = {}
        for names, support in frequent.items():
            for pair in combinations([item for item in names if item in self._places], 2):
                links.setdefault(pair, support)
        nodes = {item: (place, sizes[item]) for item, place in self._places.items()}
        return nodes, dict(islice(links.items(), _MOST_LINKS))


def strongest(found: Itemsets, count: int) -> dict[Names, float]:
    first = found.take(slice(count))
    return dict(zip(first, first.expected_support.tolist(), strict=True))
