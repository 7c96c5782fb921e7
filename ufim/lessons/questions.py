"""The practice questions that several lessons ask."""

from ufim.lessons.frames import Question

FREQUENT = ("Frequent", "Infrequent")
_SHARED = ("Shared", "New")


def ask_frequent(prompt: str, frequent: bool) -> Question:
    return Question(prompt, FREQUENT, FREQUENT[not frequent])


def ask_shared(prompt: str, is_new: bool) -> Question:
    return Question(prompt, _SHARED, _SHARED[is_new])
