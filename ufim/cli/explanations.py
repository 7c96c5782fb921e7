"""An explanation, for a terminal or for a program."""

import json
from dataclasses import asdict

import numpy as np

from ufim.analysis.explanation import Explanation
from ufim.cli.messages import printable
from ufim.model.words import counted

_BARS, _BAR_WIDTH, _TAIL = 12, 30, 0.0005


def as_json(why: Explanation) -> str:
    facts = {
        "items": why.items,
        "in_result": why.in_result,
        "sentence": why.sentence,
        "expected_support": why.expected_support,
        "support": why.support,
        "frequent_probability": why.frequent_probability,
        "conditions": [asdict(each) for each in why.verdicts],
        "loosening": why.loosening and {"sentence": str(why.loosening), "where": why.loosening.where},
        "transactions": [asdict(each) for each in why.contributions()],
        "distribution": why.distribution.tolist(),
    }
    return json.dumps(facts, ensure_ascii=False, default=np.generic.item)


def as_text(why: Explanation) -> str:
    sources = counted(len(why.rows), "transaction")
    lines = [
        why.sentence,
        "",
        f"Expected support: {why.expected_support:.6g} ({why.support:.2%}), from {sources}.",
        *why.verdict_lines(),
    ]
    if len(why.rows):
        lines += ["", "The transactions that contribute most:"]
        for each in why.contributions(5):
            factors = " × ".join(f"{chance:g}" for chance in each.probabilities.values())
            lines.append(f"  {each.transaction}: {factors} = {each.chance:.6g}")
        lines += ["", "How many transactions really hold it:", *_histogram(why)]
    return "\n".join(map(printable, lines))


def _histogram(why: Explanation) -> list[str]:
    masses = why.distribution
    low, high = np.searchsorted(np.cumsum(masses), [_TAIL, 1 - _TAIL]).tolist()
    step = -(-(high - low + 1) // _BARS)
    bins = {
        f"{start:,}" + f"–{start + step - 1:,}" * (step > 1): masses[start : start + step].sum()
        for start in range(low, high + 1, step)
    }
    width, tallest = max(map(len, bins)), max(bins.values())
    bars = [f"  {name:>{width}} {mass:6.1%} {'█' * round(_BAR_WIDTH * mass / tallest)}" for name, mass in bins.items()]
    return [*map(str.rstrip, bars), f"  P({why.task.whole_count:,} or more) = {why.frequent_probability:.6g}"]
