"""The worked solution of any lesson, read off its frames: for each stop, its arithmetic and its pictures."""

import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from html import escape
from itertools import groupby
from pathlib import Path

from ufim.lessons.stage.frames import Frame, Picture
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.stage.shapes import Drawing, Text

_CSS = Path(__file__).with_name("paper.css").read_text(encoding="utf-8")
_DATA = ("transactions", "values", "stream")
"""The keys of the pictures that show what is given."""
_PASSING = ("ghost", "line", "terms")
"""The keys of those that make sense only beside their own step."""
_LINE_PIXELS, _LEAST_SPACE, _MOST_SPACE = 28, 70, 620


def worked_solution(lesson: Lesson, *, blank: bool = False) -> str:
    """One HTML page that prints cleanly. If `blank`, it has the data, the headings, and room to write.

    >>> from ufim.lessons.growth import growth_lesson
    >>> from ufim.samples import SAMPLES
    >>> lesson = growth_lesson(SAMPLES["example-3.1"].load(), min_count=1)
    >>> "= 1.134" in worked_solution(lesson), "1.134" in worked_solution(lesson, blank=True)
    (True, False)
    """
    title = f"{lesson.title.partition(',')[0]}: {'worksheet' if blank else 'worked solution'}"
    settings = ", ".join(
        f"{dial.label}{' =' * (not dial.name.startswith('bound'))} {dial.value:.15g}" for dial in lesson.dials
    )
    opening = [paragraph(lesson.frames[0].sentence), f"<p><b>{escape(settings)}</b></p>", figures(_given(lesson))]
    notes = [] if blank else [paragraph(note, "note") for note in lesson.notes]
    return document(title, [*opening, *solution(lesson, blank=blank), *notes])


def document(title: str, body: Iterable[str]) -> str:
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"<title>{escape(title)}</title><style>{_CSS}</style></head>"
        f"<body><h1>{escape(title)}</h1>{''.join(body)}</body></html>"
    )


def paragraph(text: str, kind: str = "") -> str:
    return f'<p class="{kind}">{escape(text)}</p>'


def figures(pictures: Iterable[Picture]) -> str:
    def figure(picture: Picture) -> str:
        body = picture.body.markup if isinstance(picture.body, Drawing) else picture.body
        legend = paragraph(picture.legend, "note") * bool(picture.legend)
        return f"<figure><figcaption>{escape(picture.title)}</figcaption>{''.join(body)}{legend}</figure>"

    return f'<div class="figures">{"".join(map(figure, pictures))}</div>'


def space(pixels: float) -> str:
    return f'<div class="space" style="height:{min(max(pixels, _LEAST_SPACE), _MOST_SPACE):.0f}px"></div>'


@dataclass
class _Part:
    phase: str
    stop: str
    lines: list[str] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)

    def solved(self) -> str:
        lines = "".join(f"<li>{escape(line)}</li>" for line in self.lines)
        return figures(self.pictures) + f'<ul class="working">{lines}</ul>' * bool(lines)

    def blank(self) -> str:
        drawn = max((each.body.height if isinstance(each.body, Drawing) else 90 for each in self.pictures), default=0)
        stream = [each for each in self.pictures if each.key == "stream"]
        return figures(stream) + space(max(0.8 * drawn, _LINE_PIXELS * len(self.lines)))


def solution(lesson: Lesson, *, blank: bool = False) -> Iterator[str]:
    for phase, group in groupby(_parts(lesson), lambda part: part.phase):
        parts = list(group)
        for part in parts:
            # A blank sheet must not tell which itemsets turn out to matter.
            stop = re.sub(r"\{.*\}", "{" + "\u2003" * 4 + "}", part.stop) if blank else part.stop
            headings = f"<h2>{escape(phase)}</h2>" * (part is parts[0]) + f"<h3>{escape(stop)}</h3>" * (
                len(parts) > 1 and stop != phase
            )
            yield f'<div class="part">{headings}{part.blank() if blank else part.solved()}</div>'
    if not blank:
        yield paragraph(lesson.frames[-1].sentence)


def _given(lesson: Lesson) -> list[Picture]:
    return [each for each in _pictures(lesson.frames[0]) if each.key in _DATA and each.key != "stream"]


def _pictures(frame: Frame) -> list[Picture]:
    return [each for each in (frame.beside, frame.main) if each]


def _parts(lesson: Lesson) -> Iterator[_Part]:
    """Each picture as it stands at the end of its part, unless one just like it has been printed."""
    printed, stop, frames = set(map(_outline, _given(lesson))), "", []
    for frame in lesson.frames:
        stop = frame.stop or stop
        if not frame.is_detail:
            frames.append((("Result" if stop == "Result" else frame.phase, stop), frame))
    for (phase, stop), group in groupby(frames, lambda each: each[0]):
        told = [frame for _, frame in group]
        latest = {
            (each.key, each.title.partition(":")[0]): each
            for frame in told
            for each in _pictures(frame)
            if not each.key.startswith(_PASSING)
        }
        pictures = [each for each in latest.values() if _outline(each) not in printed]
        printed.update(map(_outline, pictures))
        lines = [frame.arithmetic_text for frame in told if frame.arithmetic]
        if lines or pictures:
            yield _Part(phase, stop, lines, pictures)


def _outline(picture: Picture) -> Hashable:
    """What a picture holds, apart from what is singled out in it."""
    if not isinstance(picture.body, Drawing):
        return re.sub("<.*?>", "", "".join(picture.body))
    shapes = [each for each in picture.body.shapes if not each.key.endswith(("/tag", "/link"))]
    numbers = (mark.text for each in shapes for mark in each.marks if isinstance(mark, Text) and mark.key)
    return picture.key, frozenset(each.key for each in shapes), tuple(numbers)
