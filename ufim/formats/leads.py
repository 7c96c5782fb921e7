"""What may start a line and be no item: a time, an id or a row number.

Each lead is a pattern that both Python and Polars read. Its one group is the transaction's name.
"""

import re
from itertools import pairwise

MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}"
DATE = (
    r"(?:[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4}|[0-9]{1,2}/[0-9]{1,2}/[0-9]{2}"
    rf"|[0-9]{{1,2}}[- ]{MONTH}[- ][0-9]{{4}}|{MONTH} [0-9]{{1,2}},? [0-9]{{4}})"
)
_CLOCK = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?(?:Z|[+-][0-9]{2}:?[0-9]{2}| [AP]M| UTC)?"
TIME = rf"{DATE}(?:[T ]{_CLOCK})?|[0-9]{{2}}:[0-9]{{2}}:[0-9]{{2}}"
_UNIX_TIME = r"1\d{9}(?:\d{3}|\.\d+)?"

_TIME_LEAD = rf"^({TIME})(?::?[\s,;|]+|$)"
_COLON_LEAD = r"^([^\s,;:]+):(?:\s+|$)"  # T100: bread
_COUNTER_LEAD = r"^([A-Za-z_]*[0-9]+)(?:[\s,;]+|$)"  # t1 bread

BEFORE_PROBABILITIES = (
    _TIME_LEAD,
    r"^([^\s,;:()0-9]{0,40}[0-9][^\s,;:()]{0,40})(?::?[\s,;]+|:?$)",  # t1 a:0.9
    None,
    r"^([tT][0-9]+):",  # t1:a:0.9
    r"^([^\t,;:()]{1,80})(?::\s+|[\t,;]\s*)",  # Ann Lee: a:0.9
    r"^([^\s:(]+)\s+",  # ann a:0.9
)
"""From the likeliest to the least likely. Here a lead is known by having no probability."""


def basket_lead(lines: list[str]) -> str | None:
    """The lead of certain baskets. Any word could be an item, so every line must show it."""
    for lead in (_TIME_LEAD, _COLON_LEAD):
        if lines and all(re.match(lead, line) for line in lines):
            return lead
    return _COUNTER_LEAD if _has_ids(lines) else None


def first_cells(count: int, separator: str) -> str:
    """The lead that takes this many cells, whatever they hold."""
    gap = r"\s+" if separator == " " else separator
    cell = r"\S+" if separator == " " else rf' *"[^"]*"|[^{separator}]*'
    return rf"^({gap.join([f'(?:{cell})'] * count)})(?:{gap}|$)"


def is_time(label: str) -> bool:
    return bool(re.fullmatch(rf"(?:{TIME}|{_UNIX_TIME})\W*", label))


def _has_ids(lines: list[str]) -> bool:
    """Whether lines start with a rising counter (t1, t2, …) that is set apart from the items, or unlike them."""
    leads = [re.match(r"([A-Za-z_]{0,20})([0-9]{1,18})(?:[\s,;]+|$)", line) for line in lines]
    counters = [lead for lead in leads if lead]
    if len(counters) < max(2, len(lines)) or len({lead[1] for lead in counters}) > 1:
        return False
    if any(int(later[2]) <= int(earlier[2]) for earlier, later in pairwise(counters)):
        return False
    rests = [lead.string[lead.end() :] for lead in counters]
    if all("\t" in lead[0] for lead in counters) and not any("\t" in rest for rest in rests):
        return any(re.search("[ ,;]", rest) for rest in rests) or not rests[0].isdigit()
    separator = r"[\t,;]" if any(re.search("[,;]", line) for line in lines) else r"\s"
    alike = re.compile(rf"{counters[0][1]}[0-9]+(?:\.0)?")
    return any(rests) and not any(alike.fullmatch(item.strip()) for rest in rests for item in re.split(separator, rest))
