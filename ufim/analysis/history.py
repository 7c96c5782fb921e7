"""A whole stream, summed up window by window."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Any

import numpy as np

from ufim.analysis.race import Race, Standings, strongest
from ufim.analysis.shifts import Names, Shift, ShiftDetector, itemsets_named, window_rows
from ufim.model.arrays import Floats
from ufim.model.database import Database
from ufim.model.errors import TooManyItemsets, UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.query import Query
from ufim.window import Slide, Window, slides

_CHANGES_KEPT = 200_000  # of each kind in a whole stream, shared out among its windows
_RANKED_IN_A_WINDOW = 150
_BATCHES_WANTED, _MOST_BATCHES_WANTED = 30, 150
_FEW_TRANSACTIONS = 30


@dataclass(frozen=True)
class Stream:
    """Batches, and the window that slides over them: `size` and `decay` are those of `Window`."""

    batches: tuple[Database, ...]
    size: int | None
    decay: float | None = None

    def slides(self, query: Query, progress: Progress = silent) -> Iterator[Slide]:
        done = 0

        def report(share: float, doing: str) -> None:
            progress(done / len(self.batches), f"Window {done + 1:,} of {len(self.batches):,}: {doing}")

        try:
            for slide in slides(Window(self.size, decay=self.decay), self.batches, query, report):
                report(1, "done")
                yield slide
                done += 1
        except TooManyItemsets as refusal:
            place = f'in the window that ends with batch "{self.batches[done].name}"'
            raise TooManyItemsets(refusal.limit, place) from None

    def oldest_held(self) -> list[int]:
        """For each batch, the position of the oldest one that is in the window with it."""
        numbers = np.cumsum([batch.span for batch in self.batches])
        return np.searchsorted(numbers, numbers - (self.size or np.inf), side="right").tolist()

    def mean_weight(self) -> float:
        """How many transactions a window usually holds."""
        totals = np.cumsum([0, *map(len, self.batches)])
        return float(np.median(totals[1:] - totals[self.oldest_held()])) if self.batches else 0


@dataclass(frozen=True)
class Change:
    """How many itemsets entered, or left, with the strongest of them and their supports."""

    count: int
    strongest: tuple[tuple[Names, float], ...]

    @classmethod
    def of(cls, itemsets: Itemsets, most: int) -> "Change":
        return cls(len(itemsets), tuple(strongest(itemsets, most).items()))


@dataclass(frozen=True)
class Moment:
    """One window, without its transactions."""

    weight: float
    min_count: float
    frequent: int
    entered: Change
    left: Change
    shifts: tuple[Shift, ...]
    new_shifts: tuple[Shift, ...]
    """Those that are news: no window lately had them."""
    standings: Standings


class Recorder:
    """Sums up one slide after another. It keeps `most` of the itemsets that entered, that left and that shifted."""

    def __init__(self, size: int | None, most: int) -> None:
        self._detector, self._race, self._most = ShiftDetector(size), Race(), most
        self._marked: deque[set[tuple[Names, str]]] = deque([set()], maxlen=size or 1)

    def moment(self, slide: Slide, progress: Progress = silent) -> Moment:
        task, shifts = slide.found.task, tuple(self._detector.after(slide, progress)[: self._most])
        known = set().union(*self._marked)
        new = tuple(each for each in shifts if (each.itemset, each.direction) not in known)
        self._marked.append({(each.itemset, each.direction) for each in shifts})
        entered, left = Change.of(slide.entered, self._most), Change.of(slide.left, self._most)
        news = [[each.itemset for each in new], *([names for names, _ in each.strongest] for each in (left, entered))]
        standings = self._race.after(slide.found, [names for group in news for names in headlines(group)])
        return Moment(task.db.total_weight, task.min_count, len(slide.found), entered, left, shifts, new, standings)


def headlines(itemsets: Iterable[Names], most: int = 2) -> list[Names]:
    """The few that tell of the rest: the shortest first, and none that holds an earlier one.

    >>> headlines([("a", "b"), ("a",), ("b", "c")])
    [('a',), ('b', 'c')]
    """
    chosen: list[Names] = []
    for names in sorted(itemsets, key=len):
        if len(chosen) < most and not any(set(names).issuperset(each) for each in chosen):
            chosen.append(names)
    return chosen


@dataclass(frozen=True, eq=False)
class History:
    stream: Stream
    query: Query
    moments: tuple[Moment, ...]
    notable: dict[Names, int]
    """The itemsets of highest peak support, each with the window of its peak. Overlapping ones come late."""

    def spread(self, among: int) -> list[Names]:
        """Of the first `among` notable itemsets, one that peaks early, one midway and one late."""
        by_time = sorted(list(self.notable)[:among], key=self.notable.__getitem__)
        return list(dict.fromkeys([*by_time[:1], *by_time[len(by_time) // 2 :][:1], *by_time[-1:]]))


def history(stream: Stream, query: Query, progress: Progress = silent) -> History:
    """Mine every window of the stream."""
    moments, recorder = [], Recorder(stream.size, _CHANGES_KEPT // (len(stream.batches) or 1))
    peaks: dict[Names, tuple[float, int]] = {}
    for slide in stream.slides(query, progress):
        found = slide.found
        moments.append(recorder.moment(slide))
        for rows in (np.flatnonzero(found.lengths == 1), np.flatnonzero(found.lengths > 1)):
            for names, support in strongest(found.take(rows[:_RANKED_IN_A_WINDOW]), _RANKED_IN_A_WINDOW).items():
                peaks[names] = max(peaks.get(names, (0, 0)), (support, slide.number - 1))
    notable = {names: peaks[names][1] for names in _diversified(sorted(peaks, key=lambda names: -peaks[names][0]))}
    return History(stream, query, tuple(moments), notable)


def _diversified(ranked: Sequence[Names]) -> Iterator[Names]:
    """Two single items, then a longer itemset, and so on. Longer ones that overlap an earlier one come last."""
    singles = iter([names for names in ranked if len(names) == 1])
    disjoint, overlapping, seen = [], [], set[str]()
    for names in (names for names in ranked if len(names) > 1):
        if seen.isdisjoint(names):
            disjoint.append(names)
            seen.update(names)
        else:
            overlapping.append(names)
    return filter(None, chain.from_iterable(zip_longest(singles, singles, disjoint + overlapping)))


def supports_over_time(stream: Stream, itemsets: Sequence[Names], progress: Progress = silent) -> dict[Names, Floats]:
    """Each itemset's expected support in each window, frequent or not."""
    from ufim.engine import supports

    wanted = itemsets_named(itemsets)
    in_batches = np.zeros((len(stream.batches), len(itemsets)))
    for at, batch in enumerate(stream.batches):
        progress(at / len(stream.batches), "Following the itemsets through the stream")
        in_batches[at] = supports(batch, wanted)
    numbers = np.cumsum([batch.span for batch in stream.batches])
    in_windows = [
        float(stream.decay or 1) ** (numbers[at] - numbers[oldest : at + 1]) @ in_batches[oldest : at + 1]
        for at, oldest in enumerate(stream.oldest_held())
    ]
    return dict(zip(itemsets, np.reshape(in_windows, in_batches.shape).T, strict=True))


def windows_csv(stream: Stream, query: Query, progress: Progress = silent) -> bytes:
    """Every window's rows as `ufim stream` writes them, under the name of the window's last batch."""
    import polars as pl

    from ufim.formats.writing import csv_bytes

    detector = ShiftDetector(stream.size)
    frames = (
        window_rows(slide, detector.after(slide)).select(pl.lit(slide.batch.name).alias("batch"), pl.all())
        for slide in stream.slides(query, progress)
    )
    return csv_bytes(pl.concat(frames))


def default_batching(db: Database) -> dict[str, Any]:
    """Keywords of `db.batches` that give a few dozen batches: by its own batches or times, or else by size."""
    if db.batch_keys is not None and len(db) > _FEW_TRANSACTIONS:
        choices: list[dict[str, Any]] = [{}, {"period": "hour"}, {"period": "day"}, {"period": "week"}]
        for keywords in choices:
            try:
                if 1 < len(db.batches(**keywords)) <= min(_MOST_BATCHES_WANTED, len(db) // 3):
                    return keywords or _period_of_keys(db)
            except UfimError:
                continue
    return {"size": max(3, int(float(f"{len(db) / _BATCHES_WANTED:.1g}")))}


def _period_of_keys(db: Database) -> dict[str, Any]:
    """For a column of days, weeks or months: that period, so that one without data still slides the window."""
    count, has_times = len(db.batches()), db.batch_keys is not None and db.batch_keys.dtype.is_temporal()
    for period in ("month", "week", "day", "hour") * has_times:
        sizes = db.batches(period=period).sizes
        if np.count_nonzero(sizes) == count and len(sizes) <= 3 * count:
            return {"period": period}
    return {}
