"""Why an itemset is probabilistic frequent or not, in words and numbers."""

from ufim.lessons.wording import written
from ufim.model.distribution import support_distribution, tail_probabilities
from ufim.model.words import counted, number
from ufim.textbook.probabilistic import Decided, DecisionMethod, FrequencyTester, Measured
from ufim.textbook.steps import Itemset


def frequent_probability(tester: FrequencyTester, itemset: Itemset) -> float:
    """P(support ≥ λ), for an itemset whose count reaches λ."""
    return float(tail_probabilities(support_distribution(tester.chances(itemset), tester.tau))[tester.threshold])


def reasoning(tester: FrequencyTester, measured: Measured, decided: Decided) -> tuple[str, str]:
    """Why an itemset is frequent or not: a sentence, and its arithmetic."""
    name, threshold = written(decided.itemset), f"λ = {tester.threshold:,}"
    outcome = "frequent" if decided.frequent else "infrequent"
    if decided.method is DecisionMethod.COVERED:
        cover = written(decided.cover or ())
        return f"{name} is part of {cover}, which is frequent, so it is too. Nothing is computed.", f"{name} ⊂ {cover}"
    if decided.method is DecisionMethod.COUNT:
        holders = counted(measured.count, "transaction")
        sentence = f"{name} can occur in {holders} at most, so in no possible world does it reach λ. It is {outcome}."
        return sentence, f"count {measured.count:,} < {threshold}"
    mean, tau = number(measured.expected_support), f"{tester.tau:g}"
    if decided.method is DecisionMethod.LOWER_BOUND:
        sentence = f"Even the lower bound on its probabilistic support reaches λ, so {name} is {outcome}."
        return sentence, f"{mean} − √(−2 × {mean} × ln(1 − {tau})) = {number(measured.lower)} ≥ {threshold}"
    if decided.method is DecisionMethod.UPPER_BOUND:
        sentence = f"Its probabilistic support lies below the upper bound, which does not pass λ: {name} is {outcome}."
        formula = f"{mean} + (−ln {tau} + √(ln² {tau} − 8 × {mean} × ln {tau})) / 2"
        return sentence, f"{formula} = {number(measured.upper)} ≤ {threshold}"
    tail = frequent_probability(tester, decided.itemset)
    sentence = (
        f"λ lies between the bounds, so the exact distribution is needed. The highest count that {name} reaches with "
        f"probability τ or more is {decided.support:,}, so it is {outcome}."
    )
    return sentence, f"P(support ≥ {tester.threshold:,}) = {number(tail)} {'≥' if decided.frequent else '<'} τ = {tau}"
