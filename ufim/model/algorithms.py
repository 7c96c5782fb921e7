"""What each algorithm can do. This one table drives the refusals and the explorer's picker."""

from dataclasses import dataclass

from ufim.model.errors import UfimError, suggestion
from ufim.model.task import Task


@dataclass(frozen=True)
class Algorithm:
    name: str
    summary: str
    by_expectation: bool = True
    by_probability: bool = False
    needs_where: bool = False
    needs_min_or_max: bool = False
    only_maximal: bool = False
    ranks: bool = False
    approximate: bool = False

    def objection(self, task: Task) -> str | None:
        """Why it cannot answer this, worded to follow its name; None when it can."""
        query = task.query
        by_probability = query.min_probability is not None
        unfit_aggregate = any(each.aggregate not in ("min", "max") for each in task.constraints)
        objections = {
            "does not take top": query.top is not None and not self.ranks,
            "does not take min_probability": by_probability and not self.by_probability,
            "needs min_probability": not by_probability and not self.by_expectation,
            "needs a constraint in where": self.needs_where and not task.constraints,
            "takes only min and max constraints": self.needs_min_or_max and unfit_aggregate,
            "needs maximal": self.only_maximal and not query.maximal,
            "does not take where, include, exclude or length limits": self.only_maximal and query.restricts,
        }
        return next((objection for objection, holds in objections.items() if holds), None)


def _by_probability(name: str, summary: str, **abilities: bool) -> Algorithm:
    return Algorithm(name, summary, by_expectation=False, by_probability=True, **abilities)


ALGORITHMS = {
    algorithm.name: algorithm
    for algorithm in (
        Algorithm("auto", "The compiled engine: exact, and by far the fastest.", by_probability=True, ranks=True),
        Algorithm("uf-growth", "Builds a UF-tree and mines its projected trees."),
        Algorithm("u-apriori", "Generates and counts candidates, level by level."),
        Algorithm(
            "acuf-growth", "Orders the tree by the constraint, to skip checks and projections.", needs_where=True
        ),
        Algorithm("cbs-checking", "Checks the constraint before it checks the support.", needs_where=True),
        Algorithm("cbs-computing", "Checks the constraint before it computes the support.", needs_where=True),
        Algorithm("u-fps", "Puts mandatory items below optional ones.", needs_where=True, needs_min_or_max=True),
        _by_probability("p-apriori", "Level by level, with exact support distributions."),
        _by_probability("pmfim", "Depth first, deciding each itemset by the cheapest means.", only_maximal=True),
        _by_probability("apmfim", "PMFIM with a normal estimate: approximate.", only_maximal=True, approximate=True),
        _by_probability("todis-max", "Confirms candidates from the longest down.", only_maximal=True),
    )
}


def able_algorithms(task: Task) -> list[str]:
    return [name for name, algorithm in ALGORITHMS.items() if algorithm.objection(task) is None]


def choose_algorithm(name: str, task: Task) -> Algorithm:
    """The algorithm of this name, or a refusal that names those that can answer."""
    algorithm = ALGORITHMS.get(str(name).lower())
    able = ", ".join(able_algorithms(task))
    if algorithm is None:
        raise UfimError(f'There is no algorithm "{name}".{suggestion(str(name), ALGORITHMS)} These can answer: {able}.')
    if objection := algorithm.objection(task):
        raise UfimError(f"{algorithm.name} {objection}. These can answer: {able}.")
    return algorithm
