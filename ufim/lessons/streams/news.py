"""What a slide changed, in a caption and in lists."""

from collections.abc import Sequence
from html import escape

from ufim.analysis.history import Change, Moment, headlines
from ufim.analysis.shifts import Names
from ufim.lessons.stage.frames import Picture
from ufim.lessons.stage.markup import Row, counter, table
from ufim.lessons.stage.shapes import key, text_width
from ufim.model.database import Database
from ufim.model.query import Query
from ufim.model.words import braces, counted, number

_ROOM_IN_A_CAPTION = 330


def sentence(batch: Database, moment: Moment, *, is_first: bool) -> str:
    start = f"Batch {batch.name[:30]}"
    if batch.span > 1:
        start += f" and the {counted(batch.span - 1, 'period')} after it are empty"
    elif not len(batch):
        start += " is empty"
    news = [_told(moment.left, "has left", "have left"), _told(moment.entered, "enters", "enter")]
    if is_first:
        news = [_told(moment.entered, "is frequent", "are frequent")]
    if shifts := {each.itemset: each for each in moment.new_shifts}:
        shift = shifts[headlines(shifts)[0]]
        change = f"{shift.direction} from {_percent(shift.support_before)} to {_percent(shift.support)}"
        news.append(f"{_named(shift.itemset)} {change}, which is more than chance.")
    quiet = "Nothing enters or leaves." if moment.frequent else "No itemset is frequent."
    return f"{start}. {' '.join(filter(None, news)) or quiet}"


def arithmetic(moment: Moment, query: Query, *, fades: bool) -> str:
    held = f"{number(moment.weight)} {'weighted ' * fades}transaction{'s' * (moment.weight != 1)}"
    minsup = f"{number(moment.min_count)} of {held}"
    if query.min_support:
        minsup = f"{number(100 * query.min_support)}% × {held} = {number(moment.min_count)}"
    return f"minsup = {minsup}: {counted(moment.frequent, 'frequent itemset')}"


def lists(moment: Moment) -> list[Picture]:
    """The first is always there, so that the main picture keeps its width while the stream plays."""
    counts = {"transactions": moment.weight, "frequent itemsets": moment.frequent}
    rows = [Row([name, counter(key("window", name), count)]) for name, count in counts.items()]
    pictures = [Picture("window", "In the window", table([], rows))]
    if moment.shifts:
        rows = [
            _row(each.itemset, f"{_percent(each.support_before)}&nbsp;→&nbsp;{_percent(each.support)}")
            for each in moment.shifts
        ]
        pictures.append(Picture("shifts", f"More than chance: {len(rows):,}", table([], rows)))
    for name, title, change in (("entered", "Entered", moment.entered), ("left", "Left", moment.left)):
        if change.count:
            rows = [_row(names, number(support)) for names, support in change.strongest]
            legend = f"The strongest {len(rows):,}. “All windows” has every one." * (change.count > len(rows))
            pictures.append(Picture(name, f"{title}: {change.count:,}", table([], rows), legend))
    return pictures


def label(names: Names, room: float) -> str:
    """An itemset that fits the room. The longest names are cut first."""
    for letters in range(48, 3, -1):
        text = braces(name if len(name) <= letters else f"{name[: letters - 1]}…" for name in names)
        if 0.92 * text_width(text) <= room:
            return text
    return f"{text[: int(room / text_width('n')) - 3]}…"


def _row(names: Names, value: str) -> Row:
    return Row([escape(braces(names)), f"<b>{value}</b>"])


def _told(change: Change, one: str, several: str) -> str:
    if not (named := headlines(names for names, _ in change.strongest)):
        return ""
    more = change.count - len(named)
    return f"{_listed(named)} {several if named[1:] else one}" + f", with {more:,} more" * bool(more) + "."


def _listed(itemsets: Sequence[Names]) -> str:
    return " and ".join(map(_named, itemsets))


def _named(names: Names) -> str:
    return label(names, _ROOM_IN_A_CAPTION)


def _percent(share: float) -> str:
    return f"{100 * share:.0f}%" if share >= 0.1 else f"{100 * share:.2g}%"
