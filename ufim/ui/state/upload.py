"""Files as a visitor gave them, kept so that they can be read again with other options."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4


@dataclass(frozen=True, eq=False)
class Upload:
    files: Mapping[str, bytes]
    given: Mapping[str, Any] = field(default_factory=dict)
    """The reading options that the visitor has set."""
    key: str = field(default_factory=lambda: uuid4().hex[:8])

    @property
    def title(self) -> str:
        first, *others = self.files
        return f"{first} and {len(others):,} more" if others else first

    def with_options(self, **changes: Any) -> "Upload":
        """None leaves an option to detection again."""
        return Upload(self.files, {name: each for name, each in {**self.given, **changes}.items() if each is not None})
