"""What is refused before it can exhaust or hang the process."""

import os

from ufim.model.errors import UfimError

MAX_UNPACKED = 2_000_000_000

_process_using_polars: int | None = None


def check_size(size: int) -> None:
    if size > MAX_UNPACKED:
        raise UfimError(
            f"The file holds more than {MAX_UNPACKED / 1e9:g} GB once unpacked. Split it into files of whole "
            "transactions, and mine their folder."
        )


def check_not_forked() -> None:
    """Polars waits for ever in a child that was forked after its first use, as its threads stay with the parent."""
    global _process_using_polars
    _process_using_polars = _process_using_polars or os.getpid()
    if _process_using_polars != os.getpid():
        raise UfimError(
            "ufim cannot read or write in a process that was forked after it had done so in the parent. "
            'Start the workers with multiprocessing.get_context("spawn").'
        )
