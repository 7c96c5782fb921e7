"""A whole stream in one figure, with a frame for each slide of the window."""

from collections.abc import Mapping, Sequence

from ufim.analysis.history import History
from ufim.analysis.shifts import Names
from ufim.lessons.stage.frames import Frame, Picture
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.streams import news
from ufim.lessons.streams.replay import stream_dials
from ufim.lessons.streams.timeline_picture import TimelinePicture
from ufim.model.arrays import Floats

HEAT_ROWS, MOST_LINES = 10, 5


def timeline_lesson(
    history: History,
    supports: Mapping[Names, Floats],
    followed: Sequence[Names],
    *,
    notes: Sequence[str] = (),
    start: int = 0,
) -> Lesson:
    """A heat map of the most notable itemsets, and a line for each that is `followed`. `supports` has all of these."""
    rows = {names: supports[names] for names in list(history.notable)[:HEAT_ROWS]}
    lines = {names: supports[names] for names in followed}
    wide, narrow = (TimelinePicture(history, rows, lines, narrow=narrow) for narrow in (False, True))
    frames = (_frame(history, wide, narrow, at) for at in range(len(history.moments)))
    return Lesson("The whole stream", frames, notes, start, stream_dials(history.query, history.stream.size))


def _frame(history: History, picture: TimelinePicture, narrow: TimelinePicture, at: int) -> Frame:
    stream, moment = history.stream, history.moments[at]
    sentence = news.sentence(stream.batches[at], moment, is_first=not at)
    if not picture.rows:
        sentence += " None is frequent in any window: try a lower minsup."
    title = "The stream" + f", and the {len(picture.rows)} itemsets that stand out most" * (len(picture.rows) > 1)
    legend = "Each column is one window. Blue is frequent, and darker is more so. Grey is half of minsup or more."
    return Frame(
        f"Batches {stream.batches[0].name} to {stream.batches[-1].name}",
        sentence,
        Picture("timeline", title, picture.draw(at), legend, narrow.draw(at)),
        arithmetic=news.arithmetic(moment, history.query, fades=bool(stream.decay)),
        aside=news.lists(moment),
        stop=f"Batch {stream.batches[at].name}",
    )
