"""Drawings as data: keyed shapes, each made of rectangles, texts and paths.

The SVG is styled by attributes alone, so that a saved file looks the same in every program.
"""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from html import escape
from typing import NamedTuple
from urllib.parse import quote

FONT_SIZE = 16
"""Of all text in a drawing. The player scales a drawing, but never below what can be read."""
INK, PAPER = "currentColor", "#fff"
"""The colours of text and of the background, which the player swaps in the dark."""

_FONT = "Source Sans, Helvetica, Arial, sans-serif"
_OPACITIES = {"dim": 0.35, "gone": 0.6, "ghost": 0.6}


@lru_cache(1 << 14)
def key(*parts: object) -> str:
    """A name for something on the stage. It is safe in markup, whatever the parts hold.

    >>> key("cell", 5, "oil leak")
    'cell/5/oil%20leak'
    """
    return "/".join(quote(str(part), safe="") for part in parts)


def text_width(text: str) -> float:
    """An estimate that is enough for bold text."""

    def ems(letter: str) -> float:
        if unicodedata.east_asian_width(letter) in "WF" or letter in "MWmw@%…✓✗★":
            return 1
        return 0.34 if letter in " .,:;'!ijlft()[]" else 0.74 if letter.isupper() else 0.6

    return FONT_SIZE * sum(map(ems, text))


def _paint(fill: str, opacity: float, stroke: str, thickness: float, dashes: str) -> str:
    paint = f'fill="{fill}"' + ' class="paper"' * (fill == PAPER) + f' fill-opacity="{opacity:g}"' * (opacity != 1)
    if stroke:
        paint += f' stroke="{stroke}" stroke-width="{thickness:g}"' + f' stroke-dasharray="{dashes}"' * bool(dashes)
    return paint


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    fill: str = "none"
    opacity: float = 1
    stroke: str = ""
    thickness: float = 1.5
    dashes: str = ""
    radius: float = 0

    def svg(self) -> str:
        size = f'x="{self.x:g}" y="{self.y:g}" width="{self.width:g}" height="{self.height:g}" rx="{self.radius:g}"'
        return f"<rect {size} {_paint(self.fill, self.opacity, self.stroke, self.thickness, self.dashes)}/>"


class Path(NamedTuple):
    """`outline` is SVG path data, with the commands M, L, H, V, C and Z."""

    outline: str
    fill: str = "none"
    opacity: float = 1
    stroke: str = ""
    thickness: float = 1.5
    dashes: str = ""

    def svg(self) -> str:
        return f'<path d="{self.outline}" {_paint(self.fill, self.opacity, self.stroke, self.thickness, self.dashes)}/>'


class Text(NamedTuple):
    """Plain text, whose middle is at the height `y`. With a `key`, a factor of the arithmetic can point at it."""

    x: float
    y: float
    text: str
    anchor: str = "middle"
    bold: bool = False
    colour: str = INK
    key: str = ""

    def svg(self) -> str:
        look = f'text-anchor="{self.anchor}" fill="{self.colour}"' + ' font-weight="700"' * self.bold
        named = f' data-part="{self.key}"' * bool(self.key)
        return f'<text x="{self.x:g}" y="{self.y + 0.35 * FONT_SIZE:g}" {look}{named}>{escape(self.text)}</text>'


Mark = Rect | Path | Text


@dataclass(frozen=True)
class Shape:
    """Marks that move together, measured from (`x`, `y`). A shape with the same `key` in the next frame is the same."""

    key: str
    x: float
    y: float
    marks: tuple[Mark, ...]
    state: str = ""
    """The view follows `focus`. `dim` is faint. `gone` and `ghost` are too, and like `falls` they fall when they
    leave. `link` is drawn from left to right as it enters."""
    origins: tuple[str, ...] = ()
    """Whenever it appears or its text changes, copies of the things with these keys fly into it,"""
    via: tuple[str, ...] = ()
    """by way of these."""
    turn: int = 0
    """Shapes with a lower turn move first."""
    stretch: float = 1
    """Widens it, smoothly from frame to frame: for a bar."""
    hint: str = ""
    """Explains it on hovering."""

    @cached_property
    def svg(self) -> str:
        optional = {
            "class": self.state,
            "opacity": _OPACITIES.get(self.state),
            "data-from": " ".join(self.origins),
            "data-via": " ".join(self.via),
            "data-turn": self.turn,
            "data-hint": escape(self.hint),
        }
        attributes = "".join(f' {name}="{value}"' for name, value in optional.items() if value)
        transform = f"translate({self.x:g} {self.y:g})"
        if self.stretch != 1:
            transform += f" scale({max(self.stretch, 1e-4):g} 1)"
        marks = "".join(mark.svg() for mark in self.marks)
        return f'<g data-key="{self.key}" transform="{transform}"{attributes}>{marks}</g>'


class Drawing:
    """Shapes, the later on top. A notebook shows it."""

    def __init__(self, width: float, height: float, shapes: Iterable[Shape]) -> None:
        self.width, self.height, self.shapes = round(width), round(height), tuple(shapes)

    @property
    def markup(self) -> tuple[str, ...]:
        opening = (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="drawing" width="{self.width}" height="{self.height}" '
            f'viewBox="0 0 {self.width} {self.height}" color="#1B2433" font-size="{FONT_SIZE}" font-family="{_FONT}">'
        )
        return (opening, *(shape.svg for shape in self.shapes), "</svg>")

    def to_svg(self) -> str:
        opening, *rest = self.markup
        return "".join([opening, f'<rect width="100%" height="100%" fill="{PAPER}"/>', *rest])

    def _repr_svg_(self) -> str:
        return self.to_svg()
