"""Every algorithm, and what it can do. Mining, windows, refusals, pickers and lesson pages all read this one table."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto

from ufim.model.errors import UfimError, suggestion
from ufim.model.task import Task
from ufim.textbook.acuf_growth import acuf_growth
from ufim.textbook.apmfim import apmfim
from ufim.textbook.cbs_checking import cbs_checking
from ufim.textbook.cbs_computing import cbs_computing
from ufim.textbook.p_apriori import p_apriori
from ufim.textbook.pmfim import pmfim
from ufim.textbook.puf_growth import puf_growth
from ufim.textbook.sliding_tree import SlidingTree
from ufim.textbook.steps import Steps
from ufim.textbook.suf_growth import SufTree
from ufim.textbook.todis_max import todis_max
from ufim.textbook.u_apriori import u_apriori
from ufim.textbook.u_fps import u_fps
from ufim.textbook.uf_growth import uf_growth
from ufim.textbook.uf_streaming import UfStream


class Family(Enum):
    """The kind of question that an algorithm answers. It also decides which page shows its lesson."""

    ENGINE = auto()
    """Any question, on a database or a window."""
    EXPECTED_SUPPORT = auto()
    CONSTRAINED = auto()
    """Needs `where`."""
    PROBABILISTIC = auto()
    """Needs `min_probability`."""
    STREAM = auto()
    """Runs in a `Window`."""


@dataclass(frozen=True)
class Algorithm:
    title: str
    """As its paper writes it."""
    name: str
    """As `algorithm=` takes it."""
    family: Family
    summary: str
    _: KW_ONLY
    generator: Callable[[Task], Steps] | None = None
    """Yields its steps on a database."""
    window_tree: type[SlidingTree] | None = None
    """What a stream algorithm keeps of a window, in place of a generator."""
    lesson: str | None = None
    """As "module:name", because lessons/ imports this folder."""
    lists_all_frequent: bool = True
    """Whether it goes through every frequent itemset, so that one long frequent itemset makes it hopeless."""
    only_maximal: bool = False
    approximate: bool = False

    def steps(self, task: Task) -> Steps:
        if self.generator is None:
            others = ", ".join(name for name, each in ALGORITHMS.items() if each.generator)
            raise UfimError(f"{self.title} has no steps to show. These have: {others}.")
        return self.generator(task)

    def objection(self, task: Task) -> str | None:
        """Why it cannot answer this, worded to follow its name; None when it can."""
        if self.family is Family.ENGINE:
            return None
        query = task.query
        asked_probability, takes_probability = query.min_probability is not None, self.family is Family.PROBABILISTIC
        objections = {
            "runs only on a stream, in a Window": self.family is Family.STREAM,
            "does not take top": query.top is not None,
            "does not take min_probability": asked_probability and not takes_probability,
            "needs min_probability": takes_probability and not asked_probability,
            "needs a constraint in where": self.family is Family.CONSTRAINED and not task.parts,
            "needs maximal": self.only_maximal and not query.maximal,
        }
        return next((objection for objection, holds in objections.items() if holds), None)


_ALL = (
    Algorithm("The compiled engine", "auto", Family.ENGINE, "The compiled engine: exact, and by far the fastest."),
    Algorithm(
        "UF-growth",
        "uf-growth",
        Family.EXPECTED_SUPPORT,
        "Builds a UF-tree and mines its projected trees.",
        generator=uf_growth,
        lesson="ufim.lessons.growth:growth_lesson",
    ),
    Algorithm(
        "U-Apriori",
        "u-apriori",
        Family.EXPECTED_SUPPORT,
        "Generates and counts candidates, level by level.",
        generator=u_apriori,
        lesson="ufim.lessons.apriori:apriori_lesson",
    ),
    Algorithm(
        "PUF-growth",
        "puf-growth",
        Family.EXPECTED_SUPPORT,
        "Mines a smaller tree of upper bounds, and drops the false candidates in a third scan.",
        generator=puf_growth,
        lesson="ufim.lessons.puf_growth:puf_lesson",
    ),
    Algorithm(
        "CBSChecking",
        "cbs-checking",
        Family.CONSTRAINED,
        "Checks the constraint before it checks the support.",
        generator=cbs_checking,
        lesson="ufim.lessons.constrained:checking_lesson",
    ),
    Algorithm(
        "CBSComputing",
        "cbs-computing",
        Family.CONSTRAINED,
        "Checks the constraint before it computes the support.",
        generator=cbs_computing,
        lesson="ufim.lessons.constrained:computing_lesson",
    ),
    Algorithm(
        "U-FPS",
        "u-fps",
        Family.CONSTRAINED,
        "Puts mandatory items below optional ones.",
        generator=u_fps,
        lesson="ufim.lessons.constrained:u_fps_lesson",
        lists_all_frequent=False,
    ),
    Algorithm(
        "ACUF-growth",
        "acuf-growth",
        Family.CONSTRAINED,
        "Orders the tree by the constraint, to skip checks and projections.",
        generator=acuf_growth,
        lesson="ufim.lessons.constrained:constraint_lesson",
        lists_all_frequent=False,
    ),
    Algorithm(
        "pApriori",
        "p-apriori",
        Family.PROBABILISTIC,
        "Level by level, with exact support distributions.",
        generator=p_apriori,
        lesson="ufim.lessons.maximal.level_wise:p_apriori_lesson",
    ),
    Algorithm(
        "PMFIM",
        "pmfim",
        Family.PROBABILISTIC,
        "Depth first, deciding each itemset by the cheapest method.",
        generator=pmfim,
        lesson="ufim.lessons.maximal.pmfim:pmfit_lesson",
        lists_all_frequent=False,
        only_maximal=True,
    ),
    Algorithm(
        "APMFIM",
        "apmfim",
        Family.PROBABILISTIC,
        "PMFIM with a normal estimate: approximate.",
        generator=apmfim,
        lesson="ufim.lessons.maximal.apmfim:apmfim_lesson",
        lists_all_frequent=False,
        only_maximal=True,
        approximate=True,
    ),
    Algorithm(
        "TODIS-MAX",
        "todis-max",
        Family.PROBABILISTIC,
        "Confirms candidates from the longest down.",
        generator=todis_max,
        lesson="ufim.lessons.maximal.level_wise:todis_lesson",
        only_maximal=True,
    ),
    Algorithm(
        "SUF-growth",
        "suf-growth",
        Family.STREAM,
        "Keeps the window in one tree, and mines it exactly when asked.",
        window_tree=SufTree,
        lesson="ufim.lessons.streams.suf_growth:suf_growth_lesson",
    ),
    Algorithm(
        "UF-streaming",
        "uf-streaming",
        Family.STREAM,
        "Mines each batch on arrival, and keeps only the supports: approximate.",
        window_tree=UfStream,
        lesson="ufim.lessons.streams.uf_streaming:uf_streaming_lesson",
        approximate=True,
    ),
)
ALGORITHMS = {algorithm.name: algorithm for algorithm in _ALL}


def of_families(*families: Family) -> dict[str, Algorithm]:
    return {name: algorithm for name, algorithm in ALGORITHMS.items() if algorithm.family in families}


def with_lessons(family: Family) -> list[Algorithm]:
    return [algorithm for algorithm in of_families(family).values() if algorithm.lesson]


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
