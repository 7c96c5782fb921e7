"""A lesson: frames, packed for the player on a page, in a notebook or in a file."""

import base64
import hashlib
import json
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

from ufim.lessons.stage.frames import Arithmetic, Dial, Frame, Question, scene
from ufim.lessons.stage.limits import MAX_FRAMES, at_most

_FOLDER = Path(__file__).parent / "player"
_SCRIPTS = ("camera", "motion", "practice", "dials", "tikz", "saving", "player")
PLAYER_HTML = (_FOLDER / "player.html").read_text(encoding="utf-8")
PLAYER_CSS = (_FOLDER / "player.css").read_text(encoding="utf-8")
PLAYER_JS = "\n".join((_FOLDER / f"{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS)
"""One module, whose default export is `mount`."""


class Lesson:
    """Frames to step through. A notebook plays it; `to_html` gives one file that plays offline.

    `notes`, such as a paper's errata, are shown at its beginning and its end. `start` is the step at which it opens,
    counted from 0. Past the limit, `LessonTooLarge` is raised.
    """

    def __init__(
        self, title: str, frames: Iterable[Frame], notes: Sequence[str] = (), start: int = 0, dials: Sequence[Dial] = ()
    ) -> None:
        self.title, self.notes, self.start, self.dials = title, tuple(notes), start, tuple(dials)
        self.frames = at_most(MAX_FRAMES, frames)

    def __repr__(self) -> str:
        return f"<Lesson: {self.title}, {len(self.frames):,} steps>"

    def part(self, first: str = "", until: str = "", *, last: int = 0) -> "Lesson":
        """From the stop `first` up to the stop `until`, which is left out; or only the `last` so many steps of that."""
        stops = [frame.stop for frame in self.frames]
        frames = self.frames[stops.index(first) if first else 0 : stops.index(until) if until else None][-last:]
        if any(frame.is_key for frame in frames):
            frames[0], frames[-1] = (replace(frames[end], is_key=True) for end in (0, -1))
        return Lesson(self.title, frames, dials=self.dials)

    @cached_property
    def payload(self) -> dict[str, Any]:
        """The `data` for the player's `mount`, which describes what may be added to it."""
        pool: dict[str, int] = {}

        def pooled(pieces: Iterable[str]) -> list[int]:
            return [pool.setdefault(piece, len(pool)) for piece in pieces]

        def asked(question: Question) -> dict[str, Any]:
            plain = {name: getattr(question, name) for name in ("prompt", "answer", "choices", "pickable", "several")}
            pictures = pooled(scene(question.main, question.beside))
            return plain | {"mistakes": list(question.mistakes.items()), "scene": pictures}

        frames = [
            {
                "phase": frame.phase,
                "sentence": frame.sentence,
                "arithmetic": _arithmetic_markup(frame.arithmetic),
                "stop": frame.stop,
                "isKey": frame.is_key,
                "question": frame.question and asked(frame.question),
                "scene": pooled(frame.pieces()),
            }
            for frame in self.frames
        ]
        dials = [dial._asdict() for dial in self.dials]
        lesson = {"title": self.title, "notes": self.notes, "dials": dials, "pool": list(pool), "frames": frames}
        packed = zlib.compress(json.dumps(lesson, separators=(",", ":")).encode())
        name = hashlib.sha256(packed).hexdigest()[:16]
        return {"name": name, "start": self.start, "packed": base64.b64encode(packed).decode()}

    def to_html(self) -> str:
        """A page that holds the player and every frame, and asks the network for nothing. `#step=46` opens a step."""
        data = json.dumps(self.payload | {"address": "step", "fill": True})
        return (
            '<!doctype html><html lang="en"><head><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
            f"<title>{escape(self.title)}</title><style>{PLAYER_CSS}</style></head>"
            f'<body class="alone"><h1>{escape(self.title)}</h1>{PLAYER_HTML}<script type="module">{PLAYER_JS}\n'
            f"mount({{ parentElement: document.body, data: {data} }});</script></body></html>"
        )

    def _repr_html_(self) -> str:
        style = "width:100%;height:660px;border:0"
        return f'<iframe allow="fullscreen" style="{style}" srcdoc="{escape(self.to_html())}"></iframe>'


def _arithmetic_markup(arithmetic: Arithmetic) -> str:
    return "".join(
        escape(part)
        if isinstance(part, str)
        else f'<mark class="tone{part.tone}" data-sources="{" ".join(part.sources)}">{escape(part.text)}</mark>'
        for part in ([arithmetic] if isinstance(arithmetic, str) else arithmetic)
    )
