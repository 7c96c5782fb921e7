"""A stream of any size in the player: one frame for each slide of the window."""

from collections.abc import Mapping, Sequence
from html import escape

from ufim.analysis.history import Change, History, Names
from ufim.lessons.frames import Column, Frame, Lesson, Panel
from ufim.lessons.markup import remark
from ufim.lessons.timeline_picture import TimelinePicture
from ufim.model.arrays import Floats
from ufim.model.words import braces, counted, number

HEAT_ROWS, MOST_LINES = 12, 5
_CHANGES_LISTED = 7
_ONE_LINE = "flex:1;overflow:hidden;white-space:nowrap;text-overflow:ellipsis"


def timeline_lesson(
    history: History,
    supports: Mapping[Names, Floats],
    followed: Sequence[Names],
    *,
    notes: Sequence[str] = (),
    start: int = 0,
) -> Lesson:
    """A heat map of the most notable itemsets, and a line for each that is `followed`. `supports` has all of these."""
    picture = TimelinePicture(
        history,
        {names: supports[names] for names in list(history.notable)[:HEAT_ROWS]},
        {names: supports[names] for names in followed},
    )
    frames = (_frame(history, picture, at) for at in range(len(history.moments)))
    lesson = Lesson("The window slides", frames, notes, start)
    lesson.place = f"timeline of {sum(map(len, history.stream.batches))} transactions"
    return lesson


def _frame(history: History, picture: TimelinePicture, at: int) -> Frame:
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
    return Frame(
        f"Batches {stream.batches[0].name} to {stream.batches[-1].name}",
        (),
        sentence,
        [Column(1, [Panel(title, picture.draw(at))])],
        arithmetic,
        [
            _changes("▲ Entered", moment.entered, ", with their support"),
            _changes("▼ Left", moment.left, ", with their last support"),
        ],
        stop=f"Batch {batch.name}",
    )


def _changes(title: str, change: Change, what: str) -> Panel:
    """Of constant height, so that nothing jumps while the stream plays."""
    rows = [
        f'<div style="display:flex;gap:0.5em" data-hint="{escape(braces(names))}">'
        f'<span style="{_ONE_LINE}">{escape(braces(names))}</span><b>{number(support)}</b></div>'
        for names, support in change.strongest[:_CHANGES_LISTED]
    ]
    more = remark(f"and {change.count - len(rows):,} more") if change.count > len(rows) else ()
    body = ('<div style="height:11.2em;font-size:0.95em">', *(rows or remark("Nothing.")), *more, "</div>")
    return Panel(f"{title}: {change.count:,}{what * bool(change.count)}", body)
