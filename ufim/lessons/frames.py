"""What a lesson is made of. Python makes every frame; the player only shows them."""

from __future__ import annotations

import base64
import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from html import escape
from pathlib import Path

from ufim.lessons.limits import MAX_FRAMES, at_most

Markup = tuple[str, ...]
"""HTML or SVG in pieces, with users' text already escaped. A piece that several frames share is sent once."""

_HERE = Path(__file__).parent
PLAYER_HTML, PLAYER_CSS, PLAYER_JS = (
    (_HERE / f"player.{ending}").read_text(encoding="utf-8") for ending in ("html", "css", "js")
)


@dataclass(frozen=True)
class Panel:
    """A titled picture or table. A drawing takes the height that the tables in its column leave."""

    title: str
    markup: Markup

    def pieces(self) -> Markup:
        title = escape(self.title)
        return (f'<section><h3 title="{title}">{title}</h3><div class="body fit">', *self.markup, "</div></section>")


@dataclass(frozen=True)
class Column:
    """Panels one above the other. `width` is a share, relative to the frame's other columns."""

    width: float
    panels: Sequence[Panel]
    even: bool = False
    """Give the panels equal heights, so that a table that grows does not push the next one down."""


@dataclass(frozen=True)
class Question:
    """Practice mode asks this over the frame before. The frame's own sentence then explains the answer."""

    prompt: str
    choices: tuple[str, ...]
    answer: str


@dataclass(frozen=True)
class Frame:
    """One step of a lesson. Its texts are plain, never markup."""

    phase: str
    """Its stretch of the scrubber."""
    code: Markup
    """The pseudocode with one line lit, from `markup.pseudocode`."""
    sentence: str
    columns: Sequence[Column]
    arithmetic: str = ""
    aside: Sequence[Panel] = ()
    """Shown below the pseudocode: the results so far."""
    stop: str = ""
    """Names what begins here, such as a transaction or a projection. The skips and the jump list go by stops."""
    crumbs: tuple[str, ...] = ()
    """The stack, outermost first. A crumb that names a stop leads back to it."""
    question: Question | None = None

    def pieces(self) -> Iterator[str]:
        for column in self.columns:
            yield f'<div class="column{" even" * column.even}" style="flex-grow:{column.width:.3g}">'
            for panel in column.panels:
                yield from panel.pieces()
            yield "</div>"
        yield '<div class="column side">'
        for panel in (Panel("Pseudocode", self.code), *self.aside) if self.code else self.aside:
            yield from panel.pieces()
        yield "</div>"


class Lesson:
    """Frames to step through. A notebook plays it; `to_html` gives one file that plays offline.

    `notes` stay in view throughout: a paper's errata, for one. Past the limit, `LessonTooLarge` is raised.
    """

    def __init__(self, title: str, frames: Iterable[Frame], notes: Sequence[str] = (), start: int = 0) -> None:
        self.title = title
        self.place = ""
        """Lessons that have the same `place`, and as many steps, stay at the same step when one replaces another."""
        self.start = start
        """The step at which it opens, counted from 0."""
        self.frames = at_most(MAX_FRAMES, frames)
        self.notes = tuple(notes)

    def __repr__(self) -> str:
        return f"<Lesson: {self.title}, {len(self.frames):,} steps>"

    @cached_property
    def payload(self) -> dict[str, str | int]:
        """What the player is handed: all frames, compressed, and a name under which to keep its place."""
        pool: dict[str, int] = {}
        frames = [
            {
                "phase": frame.phase,
                "sentence": frame.sentence,
                "arithmetic": frame.arithmetic,
                "stop": frame.stop,
                "crumbs": frame.crumbs,
                "question": frame.question and asdict(frame.question),
                "stage": [pool.setdefault(piece, len(pool)) for piece in frame.pieces()],
            }
            for frame in self.frames
        ]
        text = json.dumps({"notes": self.notes, "pool": list(pool), "frames": frames}, separators=(",", ":"))
        packed = zlib.compress(text.encode())
        name = hashlib.sha256(packed).hexdigest()[:16]
        return {
            "name": name,
            "place": f"{self.place} {len(frames)}" if self.place else name,
            "start": self.start,
            "packed": base64.b64encode(packed).decode(),
        }

    def to_html(self) -> str:
        """A page that holds the player and every frame, and asks the network for nothing."""
        return (
            '<!doctype html><html lang="en"><head><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
            f"<title>{escape(self.title)}</title><style>{PLAYER_CSS}</style></head>"
            f'<body class="alone"><h1>{escape(self.title)}</h1>{PLAYER_HTML}<script type="module">{PLAYER_JS}\n'
            f"mount({{ parentElement: document.body, data: {json.dumps(self.payload)} }});</script></body></html>"
        )

    def _repr_html_(self) -> str:
        style = "width:100%;height:660px;border:0"
        return f'<iframe allow="fullscreen" style="{style}" srcdoc="{escape(self.to_html())}"></iframe>'
