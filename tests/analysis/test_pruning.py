from collections import Counter

from ufim.analysis.pruning import VisitStatus, run_strategies, visits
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
        VisitStatus.UNVISITED,
    ]
    assert Counter(statuses.values()) == {
        VisitStatus.KEPT: 7,
        VisitStatus.INFREQUENT: 1,
        VisitStatus.INVALID: 2,
        VisitStatus.UNVISITED: 53,
    }
    assert visits(TASK, "uf-growth")["a", "c"].status == VisitStatus.INVALID


def test_all_strategies_give_one_answer():
    results = run_strategies(TASK)
    assert len(results) == 5 and {tuple(each.found) for each in results} == {tuple(results[0].found)}
