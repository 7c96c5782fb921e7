"""The course: nine chapters of prose around the lessons.

A chapter is a file in `chapters/`: Markdown with `$LaTeX$`, and a Jinja template. It takes its numbers from `facts.py`,
which runs the algorithms, and its players, figures and exercises from `blocks.py`.

>>> chapter_payload(3)["title"]
'FP-growth'
"""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from latex2mathml.converter import convert
from markdown_it import MarkdownIt

from ufim.lessons.course import facts
from ufim.lessons.course.blocks import Blocks
from ufim.lessons.stage.lesson import PLAYER_CSS, PLAYER_HTML, PLAYER_JS

LOCAL_EXPLORER = "http://localhost:8501"

_FOLDER = Path(__file__).parent
COURSE_HTML = f'<div class="course"></div><template class="empty-player">{PLAYER_HTML}</template>'
COURSE_CSS = PLAYER_CSS + (_FOLDER / "course.css").read_text(encoding="utf-8")
COURSE_JS = PLAYER_JS.replace("export default ", "") + (_FOLDER / "course.js").read_text(encoding="utf-8")
"""One module, whose default export is `mountChapter`."""


class Chapter(NamedTuple):
    title: str
    file: str
    link: str
    """The explorer's view in which to try it on other data."""


CHAPTERS = (
    Chapter("Uncertain data", "1-uncertain-data.md", "data"),
    Chapter("U-Apriori", "2-u-apriori.md", "trees?data=example-3.1&view=U-Apriori"),
    Chapter("FP-growth", "3-fp-growth.md", "trees?data=example-2.1"),
    Chapter("UF-growth", "4-uf-growth.md", "trees?data=example-3.1"),
    Chapter("Smaller trees", "5-smaller-trees.md", "trees?data=example-3.1&view=PUF-growth"),
    Chapter("Constraints", "6-constraints.md", "constraints?data=example-4.3&view=Lesson"),
    Chapter("How probable?", "7-how-probable.md", "maximal?data=li-figure-3&view=Lesson&lesson=Distribution"),
    Chapter("Maximal itemsets", "8-maximal-itemsets.md", "maximal?data=li-figure-3&view=Lesson"),
    Chapter("Streams", "9-streams.md", "streams?data=example-5.2&view=SUF-growth"),
)


@cache
def chapter_payload(number: int) -> dict[str, Any]:
    """The `data` for `mountChapter`. Chapters count from 1."""
    chapter, blocks = CHAPTERS[number - 1], Blocks()
    templates = Environment(
        loader=FileSystemLoader(_FOLDER / "chapters"), undefined=StrictUndefined, finalize=facts.worded
    )
    templates.filters["n"] = facts.worded
    text = templates.get_template(chapter.file).render(facts.FUNCTIONS | blocks.functions)
    text = re.sub(
        r"(\$\$?)(.+?)\1", lambda found: convert(found[2], display="block" if found[1] == "$$" else "inline"), text
    )
    text = re.sub(
        r"\{\w+(, \w+)+\}", lambda found: found[0].replace(" ", "\u00a0"), text
    )  # An itemset stays on one line.
    return {
        "number": number,
        "title": chapter.title,
        "titles": [each.title for each in CHAPTERS],
        "link": chapter.link,
        "html": MarkdownIt().enable("table").render(text),
        "players": blocks.players,
    }


def course_html(explorer: str = LOCAL_EXPLORER) -> str:
    """All chapters in one page, which asks the network for nothing. `#chapter=7` opens a chapter.

    Each ends in a link to the explorer at the address `explorer`.
    """
    chapters = [chapter_payload(at + 1) for at in range(len(CHAPTERS))]
    data = (
        json.dumps({"chapters": chapters, "explorer": explorer.rstrip("/")})
        .replace("</", "<\\/")
        .replace("<!", "<\\u0021")
    )
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f'<title>Frequent itemsets in uncertain data</title><style>{COURSE_CSS}</style></head><body class="alone">'
        f'{COURSE_HTML}<script type="module">{COURSE_JS}\nmountCourse({data});</script></body></html>'
    )
