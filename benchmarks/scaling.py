"""Time and peak memory as the data grows, in one database and in a folder: `python benchmarks/scaling.py` (Linux)."""

import multiprocessing
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from workloads import timed

import ufim
from ufim.engine import warm_up
from ufim.formats import write

MIN_SUPPORT, DENSE_MIN_SUPPORT = 0.0005, 0.01


def _megabytes(field: str) -> float:
    return int(re.findall(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1000


def _measured(work: Callable[..., Any], *args: Any, rounds: int = 3, **keywords: Any) -> tuple[str, Any]:
    """The best seconds, and how far the resident memory rose above where it started in the first round."""
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = _megabytes("VmRSS")
    seconds, result = timed(work, *args, rounds=1, **keywords)
    rise = _megabytes("VmHWM") - before
    for _ in range(rounds - 1):
        seconds = min(seconds, timed(work, *args, rounds=1, **keywords)[0])
    return f"{seconds:.3f} s, {rise:,.0f} MB", result


def one_file(path: Path, min_support: float = MIN_SUPPORT) -> str:
    ufim.mine(ufim.read(b"a:0.5"), min_count=1)
    reading, db = _measured(ufim.read, path)
    mining, found = _measured(ufim.mine, db, min_support=min_support)
    arrays = (db.offsets.nbytes + db.item_ids.nbytes + db.probabilities.nbytes) / 1e6
    return f"| {len(db):,} | {len(db.items):,} | {arrays:,.0f} MB | {reading} | {mining} | {len(found):,} |"


def one_folder(path: Path) -> str:
    warm_up()
    mining, found = _measured(ufim.mine_folder, path, rounds=1, min_support=MIN_SUPPORT)
    return f"| {len(list(path.iterdir()))} | {mining} | {len(found):,} | {found.work['candidates']:,} |"


def afresh(measure: Callable[[Path], str], path: Path) -> None:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(pool.apply(measure, (path,)), flush=True)


def main() -> None:
    warm_up()
    db = ufim.generate(10_000_000)
    with TemporaryDirectory() as scratch:
        path = Path(scratch) / "all.txt"
        print("| Transactions | Items | Arrays | Reading | Mining | Itemsets |\n" + "|---" * 6 + "|")
        for size in (100_000, 1_000_000, 10_000_000):
            write(db.take(range(size)), path)
            afresh(one_file, path)
        write(ufim.generate(1_000_000, items=40, mean_length=14), path)
        afresh(partial(one_file, min_support=DENSE_MIN_SUPPORT), path)
        path.unlink()
        print("\n| Files of 250,000 | Reading and mining | Itemsets | Candidates |\n" + "|---" * 4 + "|")
        for number, part in enumerate(db.batches(size=250_000), 1):
            write(part, Path(scratch) / f"{number}.txt")
            if number in (4, 40):
                afresh(one_folder, Path(scratch))


if __name__ == "__main__":
    main()
