"""`ufim course` and `ufim homework`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from ufim.cli.inout import check_destination, write_all
from ufim.cli.messages import Reporter
from ufim.model.errors import UfimError
from ufim.model.words import counted

Quiet = Annotated[bool, Option("--quiet", "-q", help="No notes and no progress.")]


def course(
    *,
    output: Annotated[str, Option("--output", "-o", metavar="FILE", help="- is standard output.")] = "course.html",
    explorer: Annotated[
        str, Option(metavar="URL", help="The explorer to which each chapter links, such as a class's server.")
    ] = "http://localhost:8501",
    quiet: Quiet = False,
) -> None:
    """Write the course as one HTML file.

    Its nine chapters play in any browser, with no network. course.html#chapter=7 opens a chapter.
    """
    from ufim.formats.writing import save
    from ufim.lessons.course import course_html

    if not explorer.startswith(("http://", "https://")):
        raise UfimError("--explorer takes an address that begins with http:// or https://.")
    if output == "-":
        write_all(sys.stdout.buffer, course_html(explorer).encode())
        return
    check_destination(output, [])
    save(course_html(explorer).encode(), output)
    Reporter(quiet).tell([f"Wrote {output}"])


def homework(
    *,
    students: Annotated[str, Option(metavar="FILE", help="A name on each line. - is standard input.")],
    output: Annotated[str, Option("--output", "-o", metavar="FOLDER", help="It is made if it is missing.")],
    topic: Annotated[
        str, Option(metavar="NAME", help="uf-growth, constraints, probabilistic or streams.")
    ] = "uf-growth",
    seed: Annotated[int, Option(metavar="N", help="The same seed and name give the same data.")] = 0,
    quiet: Quiet = False,
) -> None:
    """Set homework, with other data for each student.

    Writes NAME.html to print, its data as NAME.txt, and the worked solution as keys/NAME.html.
    """
    from ufim.formats.writing import save
    from ufim.lessons.handouts.homework import homework, students_in

    report, folder = Reporter(quiet), Path(output).expanduser()
    if folder.exists() and not folder.is_dir():
        raise UfimError(f'"{folder}" is a file. Name a folder for the homework.')
    names = students_in(_text_of(students))
    files = homework(names, topic, seed, report)
    (folder / "keys").mkdir(parents=True, exist_ok=True)
    for path in files:
        check_destination(str(folder / path), [students])
    for path, content in files.items():
        save(content, folder / path)
    report.tell(
        [f"Wrote homework for {counted(len(names), 'student')} to {folder}, with the answers in {folder / 'keys'}"]
    )


def _text_of(file: str) -> str:
    try:
        content = sys.stdin.buffer.read() if file == "-" else Path(file).expanduser().read_bytes()
        return content.decode("utf-16" if content.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8")
    except OSError as error:
        raise UfimError(f'Cannot read "{file}": {error.strerror}.') from None
    except UnicodeDecodeError:
        raise UfimError(f'"{file}" is not text in UTF-8. Save it as that, with a name on each line.') from None
