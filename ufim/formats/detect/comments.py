"""Whether lines that start with # or % are comments. `#7,tea,0.5` and `#python #data` are none."""

import re

from ufim.formats.csv import cells_of
from ufim.formats.detect.syntax import fits, tokens
from ufim.formats.detect.values import Column
from ufim.formats.errors import Ambiguous
from ufim.formats.lines import Syntax
from ufim.formats.options import LINE_FORMATS, Options
from ufim.formats.text import Line
from ufim.model.errors import Choice
from ufim.model.words import shown

_LINES_JUDGED, _ROWS_COMPARED = 200, 20


def find_comment(text: bytes, options: Options, head: list[Line]) -> tuple[str, ...]:
    """The marks that start comments. Where names start with one too, a comment needs a space after it."""
    marks = []
    for mark in "#%":
        found = re.findall(rb"\n(%b[^\n]*)" % mark.encode(), b"\n" + text) if mark.encode() in text else []
        lines = [line.decode() for line in found[:: len(found) // _LINES_JUDGED + 1]]
        plain = [line.text for line in head[bool(options.header) :] if line.number > (options.skip or 0)]
        plain = [line for line in plain if not line.startswith(mark)]
        data = [line for line in lines if _looks_like_data(line, plain[:_ROWS_COMPARED], options, head)]
        if data and plain and _may_be_commented_out(data, plain, options):
            raise Ambiguous(
                f"The line {shown(data[0])} may be a comment, or data.",
                Choice(f"Lines that start with {mark} are comments", {"comment": mark}),
                Choice("They are data", {"comment": ""}),
            )
        if len(data) < len(lines) and not any(line.startswith(f"{mark} ") for line in data):
            marks.append(f"{mark} " if data else mark)
    return tuple(marks)


def _looks_like_data(line: str, plain: list[str], options: Options, head: list[Line]) -> bool:
    separator, has_space = str(options.separator), line[1:2] in ("", " ")
    if options.format not in LINE_FORMATS:
        cells, rows = cells_of(line, separator), [cells_of(each, separator) for each in plain]
        if not rows or line == head[0].text:
            return len(cells) > 1 and not has_space
        columns = list(map(Column, zip(*(row for row in rows if len(row) == len(rows[0])), strict=True)))
        numbers = [cell for cell, column in zip(cells[1:], columns[1:], strict=False) if column.is_numbers]
        return len(cells) == len(columns) and not Column(numbers).is_text and (bool(numbers) or not has_space)
    syntax = Syntax(str(options.format), separator, options.id_columns or 0)
    if has_space or line[1] in line[0] + "\t":
        return False
    if syntax.format != "baskets":
        return fits(syntax, line)
    own = tokens(syntax, line)
    known = {token for each in head if each.text != line for token in tokens(syntax, each.text[:1000])}
    has_other_marked_names = sum(token[0] == line[0] for token in [*own, *known]) > 1
    return not known or not known.isdisjoint([*own, own[0][1:]]) or has_other_marked_names


def _may_be_commented_out(data: list[str], plain: list[str], options: Options) -> bool:
    """Whether the lines would be like the others without their mark, and nothing shows that names start with it."""
    if options.format not in LINE_FORMATS:
        return all(line[0].isdigit() for line in plain) and any(re.match(r". ?\d", line) for line in data)
    return not any(re.search(rf"[\s,;|]{data[0][0]}\w", line) for line in [*data, *plain])
