from collections import Counter

from ufim.analysis.pruning import VisitStatus, run_strategies, savings, visits
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.samples import SAMPLES

DB = SAMPLES["example-4.1"].load()
TASK = Task(DB, Query(**SAMPLES["example-4.1"].keywords))


def test_every_itemset_has_a_status():
    statuses = {"".join(names): visit.status for names, visit in visits(TASK, "acuf-growth").items()}
    assert [statuses[name] for name in ("abd", "f", "c", "ac")] == [
        VisitStatus.KEPT,
        VisitStatus.INFREQUENT,
        VisitStatus.INVALID,
        VisitStatus.SPARED,
    ]
    naive = visits(TASK, "uf-growth")
    spared = sum(visit.support is not None and set(names) & set("ce") != set() for names, visit in naive.items()) - 2
    assert spared and all(visit.status != VisitStatus.SPARED for visit in naive.values())
    assert Counter(statuses.values()) == {
        VisitStatus.KEPT: 7,
        VisitStatus.INFREQUENT: 1,
        VisitStatus.INVALID: 2,
        VisitStatus.SPARED: spared,
        VisitStatus.UNVISITED: 53 - spared,
    }
    assert naive["a", "c"].status == VisitStatus.INVALID


def test_all_strategies_give_one_answer():
    results = run_strategies(TASK)
    assert len(results) == 5 and {tuple(each.found) for each in results} == {tuple(results[0].found)}


def test_the_saving_is_told_in_figures():
    sample = SAMPLES["example-4.3"]
    runs = run_strategies(Task(sample.load(), Query(**sample.keywords)))
    assert savings(runs).startswith("From the naive way to ACUF-growth: checks 12 → 8, ")
