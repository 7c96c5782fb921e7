"""A workspace: data and a question in one `.ufim` file."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ufim.formats import archive, writing
from ufim.formats.stored_database import restored, stored
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.query import Query
from ufim.model.task import Task

_KIND = "workspace"


@dataclass(frozen=True)
class Workspace:
    db: Database
    question: dict[str, Any] = field(default_factory=dict)
    """The keywords of `ufim.mine`."""
    explorer: dict[str, Any] = field(default_factory=dict)
    """What the explorer showed, if it was saved there."""

    def to_bytes(self) -> bytes:
        details, tables = stored(self.db)
        return archive.pack(_KIND, {"question": self.question, "database": details, "explorer": self.explorer}, tables)


def save(path: str | os.PathLike[str], db: Database, **question: Any) -> None:
    """Save data and, if keywords of `ufim.mine` are given, a question. A failure leaves any earlier file as it was."""
    if not isinstance(db, Database) or not archive.is_archive(path):
        raise UfimError('Give a path that ends in .ufim, and then the data: ufim.save("birds.ufim", db, min_count=30).')
    writing.save(Workspace(db, _checked(db, question) if question else {}).to_bytes(), path)


def load(source: str | os.PathLike[str] | bytes, *, most_bytes: float = archive.MOST_BYTES) -> Workspace:
    """Open a workspace, given by its path or its content. `ufim.mine(work.db, **work.question)` answers it."""
    document, tables = archive.unpack(source, _KIND, most_bytes)
    with archive.damage_refused(source):
        db = restored(document["database"], tables)
        work = Workspace(db, dict(document["question"]), dict(document["explorer"]))
    if not isinstance(source, bytes):
        db.set_origin({"path": os.fspath(source)})
    return work


def _checked(db: Database, question: Mapping[str, Any]) -> dict[str, Any]:
    """A question that could not be asked is refused now, not when the file is opened."""
    asked = dict(question)
    algorithm = {"algorithm": str(asked.pop("algorithm"))} if "algorithm" in asked else {}
    keywords = Task(db, Query.of(asked)).query.keywords()
    return {name: _plain(value) for name, value in keywords.items()} | algorithm


def _plain(value: Any) -> Any:
    """As JSON gives it back."""
    return list(value) if isinstance(value, tuple) else value.item() if hasattr(value, "item") else value
