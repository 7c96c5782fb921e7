"""A stream of any size in the player: one frame for each slide of the window."""

from collections.abc import Mapping, Sequence
from html import escape

from ufim.analysis.history import Change, History, Moment, Names
from ufim.lessons.dials import minsup_dial
from ufim.lessons.stage.frames import Frame, Picture
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.stage.markup import Row, counter, table
from ufim.lessons.stage.shapes import key
from ufim.lessons.streams.timeline_picture import TimelinePicture
from ufim.model.arrays import Floats
from ufim.model.words import braces, counted, number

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
    return Lesson("The window slides", frames, notes, start, [minsup_dial(history.query)])


def _frame(history: History, picture: TimelinePicture, narrow: TimelinePicture, at: int) -> Frame:
    stream, moment = history.stream, history.moments[at]
    batch, leaving = stream.batches[at], stream.batches[picture.oldest[max(at - 1, 0)] : picture.oldest[at]]
    sentence = batch.notes[0] if batch.span > 1 else f"Batch {batch.name} brings {counted(len(batch), 'transaction')}."
    if len(leaving) == 1:
        sentence += f" Batch {leaving[0].name} leaves the window."
    sentence += f" The window has {counted(moment.frequent, 'frequent itemset')}"
    sentence += (
        f": {moment.entered.count:,} entered and {moment.left.count:,} left."
        if at
        else ". Each column below is one window: play to watch it slide."
    )
    if not picture.rows:
        sentence += " None is frequent in any window: try a lower minsup."
    held = f"{number(moment.weight)} {'weighted ' * bool(stream.decay)}transaction{'s' * (moment.weight != 1)}"
    arithmetic = f"minsup = {number(moment.min_count)} of {held}"
    if share := history.query.min_support:
        arithmetic = f"minsup = {number(100 * share)}% × {held} = {number(moment.min_count)}"
    title = "The stream" + f", and the {len(picture.rows)} itemsets that stand out most" * (len(picture.rows) > 1)
    legend = "Blue is frequent, and darker is more so. Grey is half of minsup or more."
    changes = {("entered", "Entered"): moment.entered, ("left", "Left, with its last support"): moment.left}
    return Frame(
        f"Batches {stream.batches[0].name} to {stream.batches[-1].name}",
        sentence,
        Picture("timeline", title, picture.draw(at), legend, narrow.draw(at)),
        arithmetic=arithmetic,
        # The first is always there, so that the picture keeps its width while the stream plays.
        aside=[_window(moment), *(_changes(*names, change) for names, change in changes.items() if change.count)],
        stop=f"Batch {batch.name}",
    )


def _window(moment: Moment) -> Picture:
    counts = {"transactions": moment.weight, "frequent itemsets": moment.frequent}
    rows = (Row([name, counter(key("window", name), count)]) for name, count in counts.items())
    return Picture("window", "In the window", table([], rows))


def _changes(name: str, title: str, change: Change) -> Picture:
    rows = [Row([escape(braces(names)), f"<b>{number(support)}</b>"]) for names, support in change.strongest]
    legend = f"The strongest {len(rows)}." * (change.count > len(rows))
    return Picture(name, f"{title}: {change.count:,}", table([], rows), legend)
