"""The player for a stream that is still coming. Call it inside a fragment, so that a frame reruns nothing else."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import streamlit as st

from ufim.lessons.stage.lesson import PLAYER_CSS, PLAYER_HTML, PLAYER_JS, Lesson

_JS = PLAYER_JS.replace("export default ", "") + Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_CSS = """
.player.live {
  [data-do="back"], .track, .place, .jump, .switches:empty { display: none; }
  .switches { display: flex; flex-wrap: wrap; gap: 0.3em; font-size: 1.1em; }
}
"""
_EVENTS = ("tick", "switched", "dragged")


def live_events(key: str) -> dict[str, Any]:
    """What the player has asked for since its last frame: a `tick`, a pattern `switched`, or a value `dragged`."""
    events = st.session_state.get(key) or {}
    return {name: events.get(name) for name in _EVENTS}


def show_live(key: str, lesson: Lesson, switches: Mapping[str, bool] | None = None) -> None:
    player = st.components.v2.component("ufim_live_player", html=PLAYER_HTML, css=PLAYER_CSS + _CSS, js=_JS)
    listeners: dict[str, Any] = {f"on_{name}_change": lambda: None for name in _EVENTS}
    player(key=key, data=lesson.payload | {"place": key, "fill": True, "switches": switches or {}}, **listeners)
