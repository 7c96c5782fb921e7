"""Which files of a folder hold transactions, and reading one. Nothing else in this package opens a user's data."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

from ufim.formats import NoTransactions, read, recognise
from ufim.formats.sources import content_of
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.progress import Progress

READING_OPTIONS = ("transaction", "item", "probability", "batch", "format", "encoding")

_NO_DATA = re.compile(
    r"(?:\.|~\$).*"  # hidden files, and Office's locks
    r"|.*(?:~|\.bak|\.tmp|\.lock)|#.*#"  # editors' copies, which would count a file twice
    r"|_(?:success|metadata|common_metadata|started_|committed_|temporary).*"  # Spark's and Dask's markers
    r"|(?-i:README|LICENSE).*|(?:readme|licen[cs]e)(?:\.\w+)?|thumbs\.db|desktop\.ini|__macosx",
    re.IGNORECASE,
)


def data_files(folder: Path, attributes: Any) -> list[Path]:
    """Its files at any depth, but for the attribute table and those whose names say that they hold no data."""
    if not folder.is_dir():
        raise UfimError(f'"{folder}" is not a folder.')
    table = Path(attributes).expanduser().resolve() if isinstance(attributes, str | PathLike) else None
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if not any(map(_NO_DATA.fullmatch, path.relative_to(folder).parts))
        and path.is_file()
        and path.resolve() != table
    ]
    if not paths:
        raise UfimError(f'The folder "{folder}" has no files of transactions.')
    return paths


def read_file(path: Path, options: dict[str, Any], progress: Progress) -> tuple[Database, str | None]:
    """Its transactions, and their shape if it has any."""
    try:
        content = content_of(path, options.get("encoding"))
        return read(content, progress=progress, **options), recognise(content, **options).shape
    except NoTransactions:
        return Database.from_transactions([]), None
    except UfimError as error:
        raise UfimError(f"{path.name}: {error}") from None
