"""What a chapter can hold besides prose: players, figures, bar charts and exercises. Each is one line of HTML."""

import json
from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

from ufim.lessons.course.facts import worded
from ufim.lessons.maximal.border import border_picture
from ufim.lessons.maximal.histogram import Histogram
from ufim.lessons.notation import UfNotation, notation_of
from ufim.lessons.pictures.transactions import Transactions
from ufim.lessons.stage.frames import Picture
from ufim.lessons.stage.lesson import Lesson
from ufim.model.arrays import Floats
from ufim.model.database import Database
from ufim.textbook.tree import transaction_paths


class Blocks:
    """Those of one chapter. `players` has, for each of its players, the payloads of its lessons."""

    def __init__(self) -> None:
        self.players: list[dict[str, Any]] = []
        shown: tuple[Callable[..., Any], ...] = (self.play, figure, transactions, histogram, border_picture, bars, ask)
        self.functions = {each.__name__: each for each in shown}

    def play(self, lessons: Lesson | Mapping[str, Lesson], *, versions: bool = False, height: int = 560) -> str:
        """A player. Several lessons get a button each; if they are `versions` of one, it moves between them."""
        labelled = {"": lessons} if isinstance(lessons, Lesson) else lessons
        payloads = [each.payload | {"label": label} for label, each in labelled.items()]
        self.players.append({"lessons": payloads, "versions": versions})
        return f'<figure class="wide" data-player="{len(self.players) - 1}" style="--height:{height}"></figure>'


def figure(*pictures: Picture) -> str:
    """Still pictures, side by side."""
    return f'<figure class="still">{"".join(piece for each in pictures for piece in each.pieces("main"))}</figure>'


def transactions(db: Database, items: Sequence[str] = ()) -> Picture:
    rows = Transactions(list(transaction_paths(db)), draggable=False, bare=notation_of(db) is not UfNotation)
    return rows.picture(items=items)


def histogram(title: str, masses: Floats, threshold: int) -> Picture:
    axes, heights = Histogram("still", len(masses) - 1, highest=1.25, height=170), masses.tolist()
    return Picture(
        "still",
        title,
        axes.draw(*axes.bars(heights, threshold), *axes.labels(heights), axes.threshold(threshold, "minsup")),
    )


def bars(title: str, values: Mapping[str, float]) -> str:
    most = max(values.values())
    rows = (
        f'<span>{label}</span><span><i style="width:{85 * value / most:.1f}%"></i><b>{worded(value)}</b></span>'
        for label, value in values.items()
    )
    return f'<figure class="bars"><figcaption>{title}</figcaption>{"".join(rows)}</figure>'


def ask(
    prompt: str,
    answer: float | str,
    why: str,
    choices: Sequence[str] = (),
    mistakes: Mapping[float | str, str] | None = None,
) -> str:
    """An exercise, marked as the player marks its questions."""
    question = {"answer": answer, "choices": choices, "pickable": [], "mistakes": list((mistakes or {}).items())}
    return (
        f'<div class="exercise" data-question="{escape(json.dumps(question))}"><p>{prompt}</p>'
        f'<form class="answer"></form><p class="marking" aria-live="polite"></p><p class="why" hidden>{why}</p></div>'
    )
