"""Time ufim beside its peers, from a file to the itemsets, and check that the answers agree.

pip install -e ".[bench]" && python benchmarks/peers.py [FOLDER OF FIMI FILES]
"""

import contextlib
import io
import math
import multiprocessing
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from workloads import Workload, timed, uncertain, workloads

import ufim
from ufim.engine import warm_up

PATIENCE = 60
Answer = dict[frozenset[str], float]

# The peers would not end at the workloads' own thresholds. These give, on each, about so many itemsets.
SIZES = {"PAMI": 200, "mlxtend": 5_000, "pyfim": 200_000}


def pami(path: Path, min_count: float, rows: int) -> tuple[float, Answer]:
    module = import_module("PAMI.uncertainFrequentPattern.basic.PUFGrowth")
    miner = module.PUFGrowth(str(path), min_count / rows, " ")
    with contextlib.redirect_stdout(io.StringIO()):
        seconds, _ = timed(miner.mine, rounds=1)
    return seconds, {frozenset(names.split()): support for names, support in miner.getPatterns().items()}


def mlxtend(path: Path, min_count: float, rows: int) -> tuple[float, Answer]:
    import pandas as pd
    from mlxtend.frequent_patterns import fpgrowth
    from mlxtend.preprocessing import TransactionEncoder

    def run() -> Any:
        encoder = TransactionEncoder()
        table = pd.DataFrame(encoder.fit_transform(_baskets(path)), columns=encoder.columns_)
        return fpgrowth(table, min_count / rows, use_colnames=True)

    seconds, found = timed(run, rounds=1)
    return seconds, dict(zip(found["itemsets"], found["support"] * rows, strict=True))


def pyfim(path: Path, min_count: float, rows: int) -> tuple[float, Answer]:
    import fim

    seconds, found = timed(lambda: fim.fpgrowth(_baskets(path), supp=-math.ceil(min_count)))
    return seconds, {frozenset(names): support for names, support in found}


def _baskets(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text().splitlines()]


PEERS: dict[str, Callable[[Path, float, int], tuple[float, Answer]]] = {
    "PAMI": pami,
    "mlxtend": mlxtend,
    "pyfim": pyfim,
}


def race(workload: Workload, peer: str, path: Path) -> str:
    db = workload.db if peer == "PAMI" else uncertain(workload.db, 1)
    chances = (":" + " ".join(map(str, row.values())) if peer == "PAMI" else "" for row in db)
    path.write_text("".join(f"{' '.join(row)}{end}\n" for row, end in zip(db, chances, strict=True)))
    # Between two supports, so that no answer depends on how a tie is rounded.
    last = float(ufim.mine(db, top=SIZES[peer]).expected_support[-1])  # PAMI takes a NumPy share for a count
    min_count = last * (1 + 1e-6) if peer == "PAMI" else last + 0.5
    ours, found = timed(lambda: ufim.mine(ufim.read(path), min_count=min_count))
    row = f"| {workload.name} | {peer} | {min_count / len(db):.3%} | {len(found):,} | {ours:.3f} |"
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            theirs, answer = pool.apply_async(PEERS[peer], (path, min_count, len(db))).get(PATIENCE)
        except multiprocessing.TimeoutError:
            return f"{row} stopped at {PATIENCE} | over {PATIENCE / ours:,.0f}x | |"
    return f"{row} {theirs:.3f} | {theirs / ours:,.1f}x | {_agreement(found.to_dict(), answer)} |"


def _agreement(ours: Answer, theirs: Answer) -> str:
    shared = ours.keys() & theirs.keys()
    differences = {
        "missing": len(ours) - len(shared),
        "extra": len(theirs) - len(shared),
        "with another support": sum(not math.isclose(ours[each], theirs[each], rel_tol=1e-6) for each in shared),
    }
    return ", ".join(f"peer: {count:,} {kind}" for kind, count in differences.items() if count) or "same"


def main() -> None:
    warm_up()
    print("| Data | Peer | min_support | Itemsets | ufim, s | Peer, s | Ratio | Answers |\n" + "|---" * 8 + "|")
    with TemporaryDirectory() as scratch:
        for workload in workloads(Path(sys.argv[1]) if sys.argv[1:] else None):
            for peer in PEERS:
                print(race(workload, peer, Path(scratch) / "data.txt"), flush=True)


if __name__ == "__main__":
    main()
