"""Which files a folder, a glob or a list stands for."""

import glob
import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ufim.formats.sources import Source
from ufim.model.errors import UfimError

_NO_DATA = re.compile(
    r"(?:\.|~\$).*"  # hidden files, and Office's locks
    r"|.*(?:~|\.bak|\.tmp|\.lock)|#.*#"  # editors' copies, which would count a file twice
    r"|_(?:success|metadata|common_metadata|started_|committed_|temporary).*"  # Spark's and Dask's markers
    r"|(?-i:README|LICENSE).*|(?:readme|licen[cs]e)(?:\.\w+)?|thumbs\.db|desktop\.ini|__macosx",
    re.IGNORECASE,
)


def is_several(source: Any) -> bool:
    if not _is_path(source):
        return isinstance(source, list | tuple)
    path = os.path.expanduser(source)  # noqa: PTH111, as Path's own raises on an unknown user
    return os.path.isdir(path) or (not os.path.lexists(path) and glob.has_magic(path))  # noqa: PTH112


def files_of(source: Any, attributes: Any = None) -> dict[str, Source]:
    """Each file under a name of its own, or one file without a name. Attribute tables among them are passed over."""
    if not is_several(source):
        return {"": source}
    tables = attributes if isinstance(attributes, list | tuple) else [attributes]
    seen = {Path(table).expanduser().resolve() for table in tables if _is_path(table)}
    listed = source if isinstance(source, list | tuple) else [source]
    files = [file for each in listed for file in (_paths(each, seen) if _is_path(each) else [each])]
    if not files:
        raise UfimError(f'There are no files of transactions in "{source}".')
    root = os.path.commonpath([file.parent for file in files if isinstance(file, Path)] or [Path()])
    names = [
        file.relative_to(root).as_posix() if isinstance(file, Path) else str(getattr(file, "name", at))
        for at, file in enumerate(files, 1)
    ]
    counts = Counter(names)
    names = [f"{name} ({at})" if counts[name] > 1 else name for at, name in enumerate(names, 1)]
    return dict(zip(names, files, strict=True))


def _is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def _paths(source: Any, seen: set[Path], given: bool = True) -> Iterator[Path]:
    """Links are followed, and what they lead to is taken once."""
    path = Path(source).expanduser().absolute()
    if path.resolve() in seen or (not given and _NO_DATA.fullmatch(path.name)):
        return
    seen.add(path.resolve())
    if path.is_dir() or (given and is_several(source)):
        found = path.iterdir() if path.is_dir() else glob.glob(str(path), recursive=True)  # noqa: PTH207
        for each in sorted(map(Path, found)):
            yield from _paths(each, seen, given=False)
    elif given or path.is_file():
        yield path
