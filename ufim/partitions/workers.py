"""Where the pieces of work run: in this process, one at a time, or on a Dask cluster."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ufim.model.errors import UfimError
from ufim.model.progress import REPORT_SECONDS, Progress

_CONNECT_SECONDS = 10


class Workers:
    """Runs `work(piece, shared, progress)` for each piece, and yields the results in order."""

    def __init__(self, scratch: Path, progress: Progress, client: Any = None) -> None:
        self.scratch = scratch
        """A folder that every worker can write to."""
        self._progress = progress
        self._client = client

    def map(self, work: Callable[..., Any], pieces: Sequence[Any], shared: Any, doing: str) -> Iterator[Any]:
        if self._client is None:
            for done, piece in enumerate(pieces):
                yield work(piece, shared, lambda *_, done=done: self._progress(done / len(pieces), doing))
            return
        # A task's result, unlike scattered data, is made again when the worker that held it dies.
        held = self._client.submit(_same, shared, pure=False)
        futures = [self._client.submit(work, piece, held, pure=False) for piece in pieces]
        for done in range(len(pieces)):
            while not futures[0].done():
                self._progress(done / len(pieces), doing)
                time.sleep(REPORT_SECONDS / 5)
            yield futures.pop(0).result()


@contextmanager
def hired(scheduler: str | None, folder: Path, progress: Progress) -> Iterator[Workers]:
    if scheduler is None:
        with TemporaryDirectory(prefix="ufim-") as scratch:
            yield Workers(Path(scratch), progress)
        return
    try:
        import dask.config
        from distributed import Client, KilledWorker
    except ImportError:
        raise UfimError('A cluster needs Dask. In ufim\'s folder, run: pip install ".[cluster]"') from None
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise UfimError(f'No Dask scheduler answers at "{scheduler}".') from None
    with client:
        parent = dask.config.get("temporary-directory", None) or folder
        try:
            shared = TemporaryDirectory(prefix=".ufim-", dir=parent, ignore_cleanup_errors=True)
        except OSError:
            raise UfimError(
                f'Cannot write in "{parent}". Set DASK_TEMPORARY_DIRECTORY to a folder that all workers share.'
            ) from None
        with shared as scratch:
            try:
                yield Workers(Path(scratch), progress, client)
            except KilledWorker:
                raise UfimError("Workers keep dying, perhaps for lack of memory. Try smaller files.") from None


def _same(value: Any) -> Any:
    return value
