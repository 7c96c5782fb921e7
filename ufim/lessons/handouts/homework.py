"""Homework for a class: for each student a sheet, its data and a key."""

import hashlib
import io
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Mapping, Sequence
from html import escape
from random import Random

from ufim.lessons.handouts.topics import TOPICS, Assignment
from ufim.lessons.handouts.worked import document, figures, paragraph, solution, space
from ufim.lessons.pictures.transactions import Transactions
from ufim.lessons.stage.frames import Picture
from ufim.lessons.stage.markup import Row, table
from ufim.lessons.wording import as_entered, path_text
from ufim.model.errors import UfimError, suggestion
from ufim.model.progress import Progress, silent
from ufim.model.words import shown
from ufim.textbook.tree import transaction_paths

MOST_STUDENTS, _LONGEST_NAME, _LONGEST_STEM_BYTES = 2_000, 200, 120
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)
"""Names that Windows keeps for itself."""


def students_in(text: str) -> list[str]:
    """A name from each line that is not blank."""
    lines = unicodedata.normalize("NFC", text.removeprefix("\ufeff")).splitlines()
    return [" ".join(line.split()) for line in lines if line.strip()]


def homework(
    students: Sequence[str], topic: str = "uf-growth", seed: int = 0, progress: Progress = silent
) -> dict[str, bytes]:
    """The files, by their paths. A student's data depends only on the topic, the seed and the name.

    >>> list(homework(["Student 1"]))
    ['Student 1.html', 'Student 1.txt', 'keys/Student 1.html']
    """
    _check(students, topic)
    files, title = {}, f"Homework: {TOPICS[topic].title}"
    for done, name in enumerate(students):
        progress(done / len(students), "Setting homework")
        work, stem = assignment(name, topic, seed), file_stem(name)
        opening = [paragraph(name, "student"), paragraph(work.setting), figures(_given(work))]
        tasks = "".join(f"<li>{escape(task)}{space(height)}</li>" for task, height in work.tasks.items())
        files[f"{stem}.html"] = document(title, [*opening, f'<ol class="tasks">{tasks}</ol>'])
        files[f"{stem}.txt"] = "".join(path_text(row.items(), " ") + "\n" for row in work.db)
        for attribute, values in work.db.attributes.items():
            rows = (f"{item},{as_entered(value)}\n" for item, value in zip(work.db.items, values, strict=True))
            files[f"{stem}-attributes.csv"] = f"item,{attribute}\n{''.join(rows)}"
        answers = "".join(table([], (Row([escape(label), escape(text)]) for label, text in work.answers.items())))
        working = (part for lesson in work.lessons for part in solution(lesson))
        files[f"keys/{stem}.html"] = document(
            f"{title} (key)", [*opening, f'<h2>Answers</h2><div class="answers">{answers}</div>', *working]
        )
    return {path: text.encode() for path, text in files.items()}


def assignment(name: str, topic: str, seed: int = 0) -> Assignment:
    return TOPICS[topic].assign(Random(f"{topic} {seed} {name}"))


def file_stem(name: str) -> str:
    """The name itself, if every system takes it as a file's. Otherwise what is safe of it, and a digest of all of it.

    >>> file_stem("Zoë O'Neill"), file_stem("../x")
    ("Zoë O'Neill", 'x-d6b96a97')
    """
    kept = "".join(each if unicodedata.category(each)[0] in "LMN" or each in " _-.,'’()@+" else "_" for each in name)
    kept = kept.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore").lstrip(" ._-").rstrip()
    if kept == name and not _DEVICE.match(kept):
        return name
    return f"{kept.replace('.', '_') or 'student'}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return buffer.getvalue()


def _check(students: Sequence[str], topic: str) -> None:
    if topic not in TOPICS:
        raise UfimError(
            f"There is no topic {shown(topic)}.{suggestion(topic, TOPICS)} The topics are {', '.join(TOPICS)}."
        )
    if not 0 < len(students) <= MOST_STUDENTS:
        raise UfimError(f"There are {len(students):,} names. Give from 1 to {MOST_STUDENTS:,}, one on each line.")
    if long := next((name for name in students if len(name) > _LONGEST_NAME), None):
        raise UfimError(f"{shown(long)} is too long for a name. Give one name on each line.")
    # Many file systems do not tell capitals from small letters.
    stems = Counter(file_stem(name).casefold() for name in students)
    if twice := next((name for name in students if stems[file_stem(name).casefold()] > 1), None):
        raise UfimError(f"Two students are called {shown(twice)}. Tell them apart, as by a student number.")


def _given(work: Assignment) -> list[Picture]:
    pictures = [Transactions(list(transaction_paths(work.db)), draggable=False).picture()]
    for attribute, values in work.db.attributes.items():
        rows = (Row([f"<b>{item}</b>", as_entered(value)]) for item, value in zip(work.db.items, values, strict=True))
        pictures.append(Picture("values", f"Each item's {attribute}", table([], rows)))
    return pictures
