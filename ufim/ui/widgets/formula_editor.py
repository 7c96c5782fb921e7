"""Boxes for parts that `and`, `or` and `not` join. The same editor serves a constraint, and a predicate within it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from ufim.model.predicates import Logic, joined
from ufim.ui.state import bind
from ufim.ui.state.fields import Part
from ufim.ui.widgets.text import say, section

_MOST_LEVELS = 4
_LEAF, _GROUP = "More", "This group"


@dataclass(frozen=True)
class Slot:
    """The place of one part in the text. Streamlit keeps callbacks alive for ever, so `put` must not hold the data."""

    question: Part
    key: str
    put: Callable[[Any], None]
    """Stores the whole text, with another part here, or with None in place of one."""
    can_be_empty: bool = True

    def binding(self, name: str, shown: Any, changed: Callable[[Any], Any]) -> dict[str, Any]:
        """For a widget that shows this value of the part. `changed` gives the part for another value."""
        put = self.put
        return bind(
            self.question, "where", shown=shown, store=lambda value: put(changed(value)), widget=self.key + name
        )

    def of_part(self, whole: Logic, at: int) -> "Slot":
        def put(part: Any) -> None:
            parts = [each for each in (*whole.parts[:at], part, *whole.parts[at + 1 :]) if each is not None]
            if whole.operator == "not":
                self.put(negated(parts[0]) if parts else None)
            else:
                self.put(joined(whole.operator, parts) if parts else None)

        return replace(self, key=f"{self.key}{at}-", put=put, can_be_empty=self.can_be_empty or len(whole.parts) > 1)


Menu = Callable[[], None]
"""Draws the button that changes the logic around a part."""


@dataclass(frozen=True)
class FormulaEditor:
    draw_leaf: Callable[[Any, Slot, Menu], None]
    new_leaf: Callable[[Any], Any]
    """Gives a part to put beside this one."""
    noun: str

    def draw(self, part: Any, slot: Slot, level: int = 0) -> None:
        inner = part.parts[0] if isinstance(part, Logic) and part.operator == "not" else part
        own = slot if inner is part else slot.of_part(part, 0)
        if inner is not part:
            section("not")
        if not isinstance(inner, Logic):
            self.draw_leaf(inner, own, partial(self._menu, part, slot, self.noun, _LEAF))
            return
        group_menu = partial(self._menu, part, slot, "group", _GROUP)
        if level == _MOST_LEVELS or inner.operator == "not":
            say(str(inner))
            group_menu()
            return
        for at, each in enumerate(inner.parts):
            if at:
                with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                    section(inner.operator)
                    if at == 1:
                        group_menu()
            with st.container(border=isinstance(each, Logic), gap="xsmall"):
                self.draw(each, own.of_part(inner, at), level + 1)

    def _menu(self, part: Any, slot: Slot, noun: str, label: str) -> None:
        new_leaf, key = self.new_leaf, f"constraint-{slot.key}menu"
        is_negated = isinstance(part, Logic) and part.operator == "not"
        edits: dict[str, Callable[[], Any]] = {
            f"Or another {self.noun}": lambda: joined("or", [part, new_leaf(part)]),
            f"And another {self.noun}": lambda: joined("and", [part, new_leaf(part)]),
            "Take the not away" if is_negated else f"Not this {noun}": lambda: negated(part),
            **({f"Remove this {noun}": lambda: None} if slot.can_be_empty else {}),
        }
        put = slot.put
        st.menu_button(label, edits, key=key, type="tertiary", on_click=lambda: put(edits[st.session_state[key]]()))


def negated(part: Any) -> Any:
    return part.parts[0] if isinstance(part, Logic) and part.operator == "not" else Logic("not", (part,))
