"""Which files of a folder hold transactions."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

from ufim.model.errors import UfimError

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
