"""Batches that flow from the right into a window, and out of its far end."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ufim.figures.style import ACCENT, MUTED, item_colour
from ufim.lessons.stage.shapes import Mark, Path, Rect, Shape, Text, key, text_width
from ufim.model.database import Database
from ufim.model.words import counted

HEIGHT = 68
_CARD, _PITCH, _CARD_HEIGHT, _TOP = 104, 112, 56, 6
_COLUMNS, _DOTS, _DOT = 14, 5, 7


class Card(NamedTuple):
    """A batch, as a column of dots for each of its first transactions: a dot for each item, sized by probability."""

    number: int
    marks: tuple[Mark, ...]
    hint: str

    @classmethod
    def of(cls, number: int, batch: Database) -> "Card":
        dots: defaultdict[str, str] = defaultdict(str)
        rows = np.linspace(0, len(batch), min(len(batch), _COLUMNS), endpoint=False).astype(int).tolist()
        for column, row in enumerate(rows):
            likeliest = sorted(batch.transaction(row).items(), key=lambda cell: -cell[1])[:_DOTS]
            for level, (item, probability) in enumerate(likeliest):
                side = 2 + 4 * probability
                x = _CARD / 2 + _DOT * (column + 0.5 - len(rows) / 2) - side / 2
                y = _CARD_HEIGHT - 5 - _DOT * level - side / 2
                dots[item_colour(item)] += f"M{x:.1f} {y:.1f}h{side:.1f}v{side:.1f}h{-side:.1f}z"
        name = Text(_CARD / 2, 10, _ending(batch.name))
        marks: tuple[Mark, ...] = (_BLANK, name, *(Path(outline, colour) for colour, outline in dots.items()))
        return cls(number, marks, f"Batch {batch.name}: {counted(len(batch), 'transaction')}")


_BLANK = Rect(0, 0, _CARD, _CARD_HEIGHT, MUTED, 0.13, radius=6)


def flow(held: Sequence[Card], gone: Card | None, size: int | None, width: float, *, has_next: bool) -> Iterator[Shape]:
    """`held` are the window's batches, oldest first. The middle of a long window is left out."""
    room = int(width // _PITCH) - 2
    slots = min(size or max(len(held), 1), room)
    right = (width + slots * _PITCH) / 2 if size else width - _PITCH

    def shape(card: Card, slot: int, state: str = "") -> Shape:
        x = right - (slot + 1) * _PITCH + (_PITCH - _CARD) / 2
        return Shape(key("batch", card.number), x, _TOP, card.marks, state, hint=card.hint)

    oldest = held[:1] if slots > 2 else []
    shown = held if len(held) <= slots else held[len(held) - slots + 1 + len(oldest) :]
    yield from (shape(card, slot) for slot, card in enumerate(reversed(shown)))
    if len(held) > slots:
        yield from (shape(card, slots - 1) for card in oldest)
        more = Text(0, _CARD_HEIGHT / 2, f"{len(held) - len(shown) - len(oldest):,} more", colour=MUTED)
        yield Shape("more", right - (len(shown) + 0.5) * _PITCH, _TOP, (more,))
    if gone:
        yield shape(gone, slots, "gone")
    if has_next:
        unknown = (_BLANK, Text(_CARD / 2, _CARD_HEIGHT / 2, "?", colour=MUTED))
        yield shape(Card(held[-1].number + 1 if held else 1, unknown, "The next batch"), -1)
    frame = Rect(0, 0, slots * _PITCH, _CARD_HEIGHT + 8, stroke=ACCENT, thickness=2.5, radius=9)
    yield Shape("window", right - slots * _PITCH, _TOP - 4, (frame,), hint="The window")


@lru_cache(256)
def _ending(name: str) -> str:
    """As much of a name's end as fits, for that is where times differ."""
    if 0.92 * text_width(name) <= _CARD:
        return name
    return next(f"…{name[at:]}" for at in range(len(name) + 1) if 0.92 * text_width(f"…{name[at:]}") <= _CARD)
