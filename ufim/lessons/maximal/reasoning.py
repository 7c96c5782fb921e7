"""What the lessons on maximal itemsets share: the terms, and why an itemset is probabilistic frequent or not."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from html import escape

from ufim.lessons.dials import minsup_dial, tau_dial
from ufim.lessons.pictures.transactions import Transactions
from ufim.lessons.stage.frames import Frame, Picture
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.stage.limits import recorded
from ufim.lessons.stage.markup import Row, counter, table
from ufim.lessons.stage.shapes import key
from ufim.lessons.wording import written
from ufim.model.database import Database
from ufim.model.distribution import support_distribution, tail_probabilities
from ufim.model.progress import Progress
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.model.words import counted, number
from ufim.textbook.probabilistic import Decided, DecisionMethod, FrequencyTester, Measured
from ufim.textbook.registry import ALGORITHMS
from ufim.textbook.steps import Itemset, Step
from ufim.textbook.tree import transaction_paths

METHODS = {
    DecisionMethod.COVERED: "a superset",
    DecisionMethod.COUNT: "count",
    DecisionMethod.LOWER_BOUND: "lower bound",
    DecisionMethod.UPPER_BOUND: "upper bound",
    DecisionMethod.EXACT: "exact distribution",
}
_TRANSACTIONS_LISTED = 40
_MEANINGS = {
    "Count": "how many transactions may hold the itemset",
    "Expected support, μ": "how many do on average",
    "Probabilistic support": "the highest number that it reaches with probability τ or more. This is costly to compute",
    "Chernoff bounds": "limits on the probabilistic support, which follow from μ at no cost",
}
_TERMS = Picture(
    "terms", "Terms", table([], (Row([f"<b>{escape(term)}</b>", escape(text)]) for term, text in _MEANINGS.items()))
)


def maximal_lesson(
    name: str,
    tell: Callable[[Task, Sequence[Step]], Iterator[Frame]],
    db: Database,
    min_count: float,
    min_probability: float,
    progress: Progress,
) -> Lesson:
    """Run the algorithm of this name, and let `tell` turn its steps into frames."""
    task, algorithm = (
        Task(db, Query(min_count=min_count, min_probability=min_probability, maximal=True)),
        ALGORITHMS[name],
    )
    frames = tell(task, recorded(algorithm.steps(task), progress))
    return Lesson(
        f"{algorithm.title}, step by step", frames, dials=[minsup_dial(task.query), tau_dial(min_probability)]
    )


def listed_transactions(db: Database) -> tuple[Transactions, str]:
    """The first few of long data, and their title."""
    listed = db.take(range(min(len(db), _TRANSACTIONS_LISTED)))
    title = f"The first {len(listed)} of {len(db):,} transactions" if len(listed) < len(db) else "Transactions"
    return Transactions(list(transaction_paths(listed))), title


def opening(task: Task, phase: str) -> Frame:
    sentence = (
        "How many transactions really hold an itemset is a matter of chance. It is frequent when that number "
        "reaches λ with probability τ or more, and maximal when no superset is frequent."
    )
    transactions, title = listed_transactions(task.db)
    return Frame(phase, sentence, _TERMS, transactions.picture(title=title), stop="Single items", is_key=True)


def tally(methods: Counter[DecisionMethod]) -> Picture:
    rows = (Row([label, counter(key("tally", label), methods[each])]) for each, label in METHODS.items())
    return Picture("methods", "Itemsets decided by", table([], rows))


def frequent_probability(tester: FrequencyTester, itemset: Itemset) -> float:
    """P(support ≥ λ), for an itemset whose count reaches λ."""
    return float(tail_probabilities(support_distribution(tester.chances(itemset), tester.tau))[tester.threshold])


def reasoning(
    tester: FrequencyTester, measured: Measured, decided: Decided, *, has_lower_bound: bool = True
) -> tuple[str, str]:
    """Why an itemset is frequent or not: a sentence, and its arithmetic."""
    name, threshold = written(decided.itemset), f"λ = {tester.threshold:,}"
    outcome = "frequent" if decided.frequent else "infrequent"
    if decided.method is DecisionMethod.COVERED:
        cover = written(decided.cover or ())
        return f"{name} is part of {cover}, which is frequent, so it is too. Nothing is computed.", f"{name} ⊂ {cover}"
    if decided.method is DecisionMethod.COUNT:
        holders = counted(measured.count, "transaction")
        sentence = f"{name} can occur in {holders} at most, so in no possible world does it reach λ. It is {outcome}."
        return sentence, f"{name}: count {measured.count:,} < {threshold}"
    mean, tau = number(measured.expected_support), f"{tester.tau:g}"
    if decided.method is DecisionMethod.LOWER_BOUND:
        sentence = f"Even the lower bound on its probabilistic support reaches λ, so {name} is {outcome}."
        return sentence, f"{name}: {mean} − √(−2 × {mean} × ln(1 − {tau})) = {number(measured.lower)} ≥ {threshold}"
    if decided.method is DecisionMethod.UPPER_BOUND:
        sentence = f"Its probabilistic support lies below the upper bound, which does not pass λ: {name} is {outcome}."
        formula = f"{mean} + (−ln {tau} + √(ln² {tau} − 8 × {mean} × ln {tau})) / 2"
        return sentence, f"{name}: {formula} = {number(measured.upper)} ≤ {threshold}"
    tail = frequent_probability(tester, decided.itemset)
    why = "λ lies between the bounds" if has_lower_bound else "No cheap test rules it out"
    sentence = (
        f"{why}, so the exact distribution is needed. The highest support that {name} reaches with "
        f"probability τ or more is {decided.support:,}, so it is {outcome}."
    )
    return (
        sentence,
        f"{name}: P(support ≥ {tester.threshold:,}) = {number(tail)} {'≥' if decided.frequent else '<'} τ = {tau}",
    )
