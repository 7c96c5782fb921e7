"""Where the pieces of work run: in this process, one at a time, or on a Dask cluster."""

import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ufim.model.errors import UfimError
from ufim.model.progress import REPORT_SECONDS, Progress

_CONNECT_SECONDS = 10
WORKERLESS_SECONDS = 20
"""How long a cluster may be without workers, as while one restarts."""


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
            yield self._result(futures.pop(0), done / len(pieces), doing)

    def _result(self, future: Any, share: float, doing: str) -> Any:
        last_worker_seen = time.monotonic()
        while not future.done():
            if has_workers := bool(self._client.nthreads()):
                last_worker_seen = time.monotonic()
            elif time.monotonic() - last_worker_seen > WORKERLESS_SECONDS:
                address = self._client.scheduler.address
                raise UfimError(f'The cluster at "{address}" has no workers. Start one with: dask worker {address}')
            self._progress(share, doing if has_workers else "Waiting for the cluster to get a worker")
            time.sleep(REPORT_SECONDS / 2)
        return future.result()


@contextmanager
def connect(scheduler: str | None, folder: Path, progress: Progress) -> Iterator[Workers]:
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
        with shared as outer:
            try:
                yield Workers(_folder_for_any_account(Path(outer)), progress, client)
            except KilledWorker:
                raise UfimError("Workers keep dying, perhaps for lack of memory. Try smaller files.") from None


def _folder_for_any_account(outer: Path) -> Path:
    """Workers may run under other accounts. Only those who are told its name can reach it: `outer` cannot be listed."""
    inner = outer / secrets.token_hex(16)
    inner.mkdir()
    inner.chmod(0o777)
    outer.chmod(0o711)
    return inner


def _same(value: Any) -> Any:
    return value
