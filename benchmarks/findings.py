"""How long the findings take, and how often a test raises a false alarm: `python benchmarks/findings.py [FOLDER]`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from workloads import Workload, timed, workloads

import ufim
from tests.analysis.surveys import survey
from ufim.engine import warm_up

RUNS = 500

# name: how the data is made, and how it is tested
NO_ASSOCIATION: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "Independent transactions": ({}, {}),
    "Certain and rare items": ({"certain": True, "rate": 0.03}, {}),
    "8 sites": ({"sites": 8}, {"within": "site"}),
    "4 sites, 100 visits of 10": ({"sites": 4, "visits": 100}, {"within": "site", "cluster": "visit"}),
    "100 visits of 10": ({"visits": 100}, {"cluster": "visit"}),
    "20 visits of 50": ({"visits": 20}, {"cluster": "visit"}),
    "10 visits of 100": ({"visits": 10}, {"cluster": "visit"}),
    "5 visits of 200": ({"visits": 5}, {"cluster": "visit"}),
}


def seconds(workload: Workload) -> list[float]:
    rows = np.arange(len(workload.db))
    db = replace(workload.db, transaction_info=pl.DataFrame({"site": rows % 100, "by": rows % 5}))
    found = ufim.mine(db, top=100_000, min_len=2, max_len=8)
    return [
        timed(ufim.significance, db, found, within="site", rounds=1)[0],
        timed(ufim.compare, db, found, by="by", rounds=1)[0],
        timed(ufim.summarise, db, found, rounds=1)[0],
    ]


def alarms(seed: int, kind: dict[str, Any], design: dict[str, Any]) -> list[bool]:
    db = survey(seed, **kind)
    found = ufim.mine(db, min_count=1, max_len=3)
    results = [ufim.significance(db, found, **design), ufim.significance(db, found)]
    results += [ufim.compare(db, found, by="team", cluster=cluster) for cluster in (design.get("cluster"), None)]
    return [bool((result["q_value"] <= 0.05).any()) for result in results]


def main() -> None:
    warm_up()
    print("| Data | significance | with neither within nor cluster | compare | without cluster |\n" + "|---" * 5 + "|")
    for name, (kind, design) in NO_ASSOCIATION.items():
        shares = np.mean([alarms(seed, kind, design) for seed in range(RUNS)], axis=0)
        print(f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)
    print("\n| Data | significance, 100 strata | compare, 5 groups | summarise |\n" + "|---" * 4 + "|")
    for workload in workloads(Path(sys.argv[1]) if sys.argv[1:] else None):
        print(f"| {workload.name} | {' | '.join(f'{each:.1f}' for each in seconds(workload))} |", flush=True)


if __name__ == "__main__":
    main()
