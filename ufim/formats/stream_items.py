"""What is known about a stream's items, added to each batch."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ufim.formats.attributes import add_attributes, read_attributes
from ufim.model.database import Database
from ufim.model.errors import UfimError


class ItemDetails:
    """Attribute tables, exclusive groups and other names. Only a `whole` file's items are known at its first batch."""

    def __init__(
        self, attributes: Sequence[Any] | None, options: Mapping[str, Any], name_by: str | None, *, whole: bool
    ) -> None:
        if name_by and not whole:
            raise UfimError("--name-by needs all the items at once, to tell apart those of one name. Read a file.")
        self._sources, self._options, self._name_by, self._whole = attributes or (), options, name_by, whole
        self._tables: list[Any] | None = None

    def added_to(self, batch: Database) -> Database:
        if self._tables is None:
            spelling = {name: self._options.get(name) for name in ("encoding", "decimal")}
            items = batch.items if self._whole else ()
            self._tables = [read_attributes(each, items=items, **spelling) for each in self._sources]
        batch = add_attributes(batch, self._tables)
        batch = replace(batch.with_exclusive(self._options.get("exclusive")), notes=batch.notes)
        return batch.named_by(self._name_by) if self._name_by else batch
