"""What a lesson is made of. Python makes every frame; the player only shows them, and moves between them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import NamedTuple

from ufim.lessons.stage.shapes import Drawing

Markup = tuple[str, ...]
"""HTML in pieces, with users' text already escaped. A piece that several frames share is sent once."""

_TABLE_WIDTH, _STAGE_WIDTH = 330, 1150
_LEAST_SHARE, _MOST_SHARE = 0.3, 0.48


@dataclass(frozen=True)
class Picture:
    """A drawing or a table. One with the same `key` in the next frame is the same, wherever it then stands."""

    key: str
    title: str
    body: Drawing | Markup
    legend: str = ""
    narrow: Drawing | None = None
    """Takes the place of a wide drawing on a phone."""

    @property
    def width(self) -> float:
        return self.body.width if isinstance(self.body, Drawing) else _TABLE_WIDTH

    def pieces(self, role: str, share: float = 1) -> Iterator[str]:
        yield f'<section class="{role}" data-picture="{self.key}" style="--share:{share:.2f}">'
        yield f'<h3>{escape(self.title)}</h3><div class="body">'
        yield from self.body.markup if isinstance(self.body, Drawing) else self.body
        if self.narrow:
            yield from ("<template>", *self.narrow.markup, "</template>")
        yield "</div>" + f'<p class="explanation">{escape(self.legend)}</p>' * bool(self.legend) + "</section>"


class Factor(NamedTuple):
    """A number in the arithmetic. It and the things with the keys `sources` are lit in the colour `tone`, 0 to 2."""

    text: str
    sources: tuple[str, ...]
    tone: int = 0


Arithmetic = str | Sequence[str | Factor]


@dataclass(frozen=True)
class Question:
    """Practice asks this before its frame, which then explains the answer.

    The `answer` is one of `choices`; or a number, to type; or the keys of those among `pickable` to click.
    It has pictures of its own, which must show all that it needs, and not the answer.
    """

    prompt: str
    answer: str | float | tuple[str, ...]
    main: Picture
    beside: Picture | None = None
    choices: tuple[str, ...] = ()
    pickable: tuple[str, ...] = ()
    several: bool = False
    """Whether it takes any number of clicks, and not just one."""
    mistakes: Mapping[str | float, str] = field(default_factory=dict)
    """What to say to a known wrong choice, number or key."""


@dataclass(frozen=True)
class Frame:
    """One step of a lesson. Its texts are plain, never markup."""

    phase: str
    """Its stretch of the scrubber."""
    sentence: str
    main: Picture
    """Gets most of the stage, and all of a phone."""
    beside: Picture | None = None
    """Stands to its left: what the main picture is made from."""
    arithmetic: Arithmetic = ""
    aside: Sequence[Picture] = ()
    """Small, at the right, and can be folded away: the map, the pseudocode, the results so far."""
    stop: str = ""
    """Names what begins here, such as a transaction or a projection. The jump list goes by stops."""
    is_key: bool = False
    """Whether it is one of the dozen steps that carry the idea. Its sentence must then do without the other steps."""
    question: Question | None = None
    is_detail: bool = False
    """Whether a worked solution leaves it out, as it only leads up to a later frame."""

    @property
    def arithmetic_text(self) -> str:
        return "".join(part if isinstance(part, str) else part.text for part in self.arithmetic)

    def pieces(self) -> Iterator[str]:
        return scene(self.main, self.beside, self.aside)


def scene(main: Picture, beside: Picture | None, aside: Sequence[Picture] = ()) -> Iterator[str]:
    share = 0.0
    if beside:
        # Where there is no room for both, the main picture is the one to stay whole.
        share = min(beside.width / (beside.width + main.width), 1 - main.width / _STAGE_WIDTH, _MOST_SHARE)
        share = max(share, _LEAST_SHARE)
        yield from beside.pieces("beside", share)
    yield from main.pieces("main", 1 - share)
    if aside:
        yield "<aside>"
        for picture in aside:
            yield from picture.pieces("small")
        yield "</aside>"


class Dial(NamedTuple):
    """A setting that can be dragged on a page, which is then told its `name` and its new value."""

    name: str
    label: str
    value: float
    step: float
    least: float | None = None
    most: float | None = None


class KeySteps:
    """Picks a lesson's key steps: the first of each of these kinds."""

    def __init__(self, *kinds: str) -> None:
        self._waiting = set(kinds)

    def first(self, kind: str) -> bool:
        is_first = kind in self._waiting
        self._waiting.discard(kind)
        return is_first
