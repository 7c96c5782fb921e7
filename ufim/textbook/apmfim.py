"""APMFIM (Li et al. 2019): PMFIM's search, with a normal estimate in place of the bounds and the exact distribution."""

from ufim.model.task import Task
from ufim.textbook.pmfim import search_pmfit
from ufim.textbook.probabilistic import FrequencyTester
from ufim.textbook.steps import Steps


def apmfim(task: Task) -> Steps:
    """Order the items and decide each node by the estimate of its probabilistic support. The answer is approximate."""
    tester = FrequencyTester(task)
    return search_pmfit(tester, tester.by_estimate)
