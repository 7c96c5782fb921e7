"""A stream on the stage, one slide at a time, with its future hidden."""

from collections import deque
from collections.abc import Iterator, Sequence

from ufim.analysis.history import History, Moment
from ufim.analysis.race import TRAIL
from ufim.lessons.dials import minsup_dial
from ufim.lessons.stage.frames import Dial, Frame, Picture
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.stage.shapes import Drawing
from ufim.lessons.streams import news
from ufim.lessons.streams.flow_picture import Card, flow
from ufim.lessons.streams.race_picture import HEIGHT, NARROW_WIDTH, WIDTH, RacePicture
from ufim.model.database import Database
from ufim.model.query import Query

MOST_WINDOW = 10_000
_TITLE = "Blue is frequent; ▲▼ is more than chance"


class Stage:
    """Makes the frame for each slide in turn. `steps` is the number of slides, where that is known."""

    def __init__(self, query: Query, size: int | None, *, fades: bool = False, steps: int | None = None) -> None:
        self._query, self._size, self._fades, self._steps = query, size, fades, steps
        self._held: deque[tuple[int, Card]] = deque()
        self._gone: Card | None = None
        self._moments: deque[Moment] = deque(maxlen=2)
        self._number = self._periods = 0
        self.peak = 0.0
        """The length of the longest bar so far."""

    def add(self, batch: Database, moment: Moment) -> None:
        self._number, self._periods, self._batch, self._gone = self._number + 1, self._periods + batch.span, batch, None
        self._held.append((self._periods, Card.of(self._number, batch)))
        while self._size and self._held[0][0] <= self._periods - self._size:
            self._gone = self._held.popleft()[1]
        self._moments.append(moment)
        self.peak = max(self.peak, longest_bar(moment, self._query))

    def frame(self, phase: str = "") -> Frame:
        moment = self._moments[-1]
        return Frame(
            phase,
            news.sentence(self._batch, moment, is_first=self._number == 1),
            Picture("race", _TITLE, self._drawing(WIDTH), narrow=self._drawing(NARROW_WIDTH)),
            arithmetic=news.arithmetic(moment, self._query, fades=self._fades),
            aside=news.lists(moment),
            stop=f"Batch {self._batch.name}",
        )

    def _drawing(self, width: int) -> Drawing:
        share, steps = self._query.min_support, min(self._steps or TRAIL, TRAIL)
        level = 100 * share if share else self._query.min_count or 1
        race = RacePicture(bool(share), level, self.peak, steps, narrow=width == NARROW_WIDTH)
        cards = [card for _, card in self._held]
        batches = flow(cards, self._gone, self._size, width, has_next=self._number != self._steps)
        before = self._moments[0] if len(self._moments) > 1 else None
        return Drawing(width, HEIGHT, [*batches, *race.shapes(self._moments[-1], before)])


def longest_bar(moment: Moment, query: Query) -> float:
    support = max((racer.support for racer in moment.standings.racers), default=0)
    return 100 * support / (moment.weight or 1) if query.min_support else support


def stream_dials(query: Query, size: int | None) -> list[Dial]:
    return [*([Dial("window", "batches in the window", size, 1, 1, MOST_WINDOW)] if size else []), minsup_dial(query)]


def replay_lesson(history: History, *, notes: Sequence[str] = (), start: int = 0) -> Lesson:
    stream, query = history.stream, history.query
    stage = Stage(query, stream.size, fades=bool(stream.decay), steps=len(stream.batches))
    stage.peak = max((longest_bar(moment, query) for moment in history.moments), default=0)  # one scale throughout

    def frames() -> Iterator[Frame]:
        for batch, moment in zip(stream.batches, history.moments, strict=True):
            stage.add(batch, moment)
            yield stage.frame(f"Batches {stream.batches[0].name} to {stream.batches[-1].name}")

    return Lesson("The window slides", frames(), notes, start, stream_dials(query, stream.size))
