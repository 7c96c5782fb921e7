"""What each kind of question costs, beside plain mining of the same data: `python benchmarks/questions.py [FOLDER]`."""

import sys
import time
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from mlxtend.frequent_patterns import association_rules
from workloads import Workload, timed, workloads

import ufim
from ufim.engine import warm_up
from ufim.model.constraints import Constraint
from ufim.model.database import Database
from ufim.model.itemsets import Itemsets
from ufim.model.query import Query
from ufim.model.task import Task

CLASSES = {
    "anti-monotone": ("max", "<"),
    "monotone": ("max", ">"),
    "convertible anti-monotone": ("avg", "<"),
    "convertible monotone": ("sum", ">"),
}


# name: the formula with a number x from 0 to 100, and whether it keeps fewer itemsets as x grows
FORMULAS = {
    "any": ("any(v > {x})", True),
    "all": ("all(v > {x})", True),
    "count >= 2": ("count(v > {x}) >= 2", True),
    "count <= 1": ("count(v > {x}) <= 1", False),
    "any or any": ("any(v > {x}) or any(w > {x})", True),
    "all or all": ("all(v > {x}) or all(w > {x})", True),
    "count or avg": ("count(v > {x}) >= 2 or avg(w) > {x}", True),
    "range": ("range(v) < {x}", False),
    "distinct and any": ("distinct(kind) >= 2 and any(v > {x})", True),
}


def with_values(db: Database, seed: int) -> Database:
    v, w, kind = np.random.default_rng(seed).uniform(1, 100, (3, len(db.items)))
    return replace(db, attributes={"v": v, "w": w, "kind": kind // 10})


def keeping(share: float, template: str, falls: bool, found: Itemsets) -> tuple[Database, str]:
    """Attributes and a formula that keep up to this share of the itemsets.

    One item of dense data can be in more than the share, so values are drawn anew until a quarter of it is kept.
    """
    sample, tries = found[:: len(found) // 20_000 + 1], []
    for seed in range(30):
        db, (strict, loose), reached = with_values(found.task.db, seed), (100.0, 0.0) if falls else (0.0, 100.0), 0.0
        for _ in range(14):
            x = (strict + loose) / 2
            kept = Task(db, Query(top=1, where=template.format(x=x))).valid(sample.offsets, sample.item_ids).mean()
            strict, loose, reached = (x, loose, kept) if kept <= share else (strict, x, reached)
        tries.append((reached, db, template.format(x=strict)))
        if reached > share / 4:
            break
    return max(tries, key=lambda each: each[0])[1:]


def formula_speed_ups(found: Itemsets) -> dict[str, float]:
    """In processor time, with plain mining and the formula taking turns."""
    measured = {}
    for name, (template, falls) in FORMULAS.items():
        for kept in (0.04, 0.9):
            (db, where), seconds = keeping(kept, template, falls, found), np.empty((5, 2))
            for turn, side in np.ndindex(seconds.shape):
                start = time.process_time()
                ufim.mine(db, min_support=found.task.query.min_support, where=where if side else None)
                seconds[turn, side] = time.process_time() - start
            measured[f"{name}, keeping {kept:.0%}, speed-up"] = seconds[:, 0].min() / seconds[:, 1].min()
    return measured


def ratios(workload: Workload) -> dict[str, float]:
    db, threshold = with_values(workload.db, 0), {"min_support": workload.min_support}
    plain, found = timed(ufim.mine, db, rounds=5, **threshold)

    def cost(**more: object) -> float:
        return timed(ufim.mine, db, rounds=5, **threshold, **more)[0] / plain

    measured = {"plain mining, ms": plain * 1000, "min_probability=0.9, cost": cost(min_probability=0.9)}
    measured["maximal, cost"] = cost(maximal=True)
    for name, (aggregate, operator) in CLASSES.items():
        aggregates = Constraint(aggregate, "v", operator, 0).values(db.attributes, found.offsets, found.item_ids)
        for kept in (0.04, 0.9):
            bound = np.quantile(aggregates, kept if operator == "<" else 1 - kept)
            measured[f"{name}, keeping {kept:.0%}, speed-up"] = 1 / cost(where=f"{aggregate}(v) {operator} {bound}")
    measured |= formula_speed_ups(found)
    for top in (100, 10_000, 100_000):
        seconds, best = timed(ufim.mine, db, top=top)
        measured[f"top={top:,}, cost"] = seconds / timed(ufim.mine, db, min_count=best.expected_support[-1])[0]
    theirs, expected = timed(association_rules, best.to_pandas(), min_threshold=0.6 - 1e-9, rounds=1)
    ours, made = timed(ufim.rules, db, best, min_confidence=0.6)
    assert len(made) == len(expected)
    return measured | {"rules of 100,000 itemsets, speed-up over mlxtend": theirs / ours}


def main() -> None:
    warm_up()
    table = {each.name: ratios(each) for each in workloads(Path(sys.argv[1]) if sys.argv[1:] else None)}
    print(f"| | {' | '.join(table)} | Geometric mean |\n" + "|---" * (len(table) + 2) + "|")
    for measure in next(iter(table.values())):
        row = [column[measure] for column in table.values()]
        print(f"| {measure} | {' | '.join(f'{value:.3g}' for value in [*row, geometric_mean(row)])} |")


if __name__ == "__main__":
    main()
