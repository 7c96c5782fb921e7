"""Short labels for long names, no two alike."""

import re
from collections.abc import Sequence
from itertools import chain, count

_SHORT = 4


def initials(names: Sequence[str]) -> dict[str, str]:
    """Each name's initials, with one more letter, or else a number, where those are taken. Short names stay.

    >>> list(initials(["brake pads", "brake pipe", "battery", "oil"]).values())
    ['BP', 'BPi', 'Ba', 'oil']
    """
    labels = {name: name for name in names if len(name) <= _SHORT and " " not in name}
    taken = set(labels)
    for name in names:
        if name not in labels:
            words = re.findall(r"\w[\w']*", name)[:3] or ["#"]
            stem = "".join(word[0].upper() for word in words)
            spelled = [stem] * (len(words) > 1) + [stem + letter for letter in words[-1][1:].lower()]
            numbered = map(f"{stem}{{}}".format, count(1))
            labels[name] = next(label for label in chain(spelled, numbered) if label not in taken)
            taken.add(labels[name])
    return {name: labels[name] for name in names}
