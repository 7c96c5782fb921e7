"""Literal text. Streamlit's own boxes interpret Markdown, so users' names, paths and messages never go in them."""

from collections.abc import Mapping
from html import escape
from typing import Literal

import streamlit as st

Tone = Literal["name", "plain", "quiet", "note", "good", "warning", "error", "crash"]


def say(text: str, tone: Tone = "plain") -> None:
    """Show text exactly as it is: bare (`name`, `plain`, `quiet`) or in a tinted box."""
    if tone in ("name", "plain", "quiet"):
        st.html(f'<div class="ufim-{tone}">{escape(text)}</div>')
        return
    # Later lines quote the input and point into it, so they keep their columns.
    first, _, quoted = text.partition("\n")
    body = escape(first) + (f"<pre>{escape(quoted)}</pre>" if quoted else "")
    st.html(f'<div class="ufim-box ufim-{tone}" role="{"alert" if tone == "error" else "status"}">{body}</div>')


def section(title: str) -> None:
    """A small heading over a group of controls or a figure."""
    st.html(f'<div class="ufim-section" role="heading" aria-level="2">{escape(title)}</div>')


def facts(values: Mapping[str, str]) -> None:
    """A row of headline figures, each followed by what it is: `{"transactions": "1,200"}`."""
    cells = "".join(f"<div><b>{escape(value)}</b> <span>{escape(what)}</span></div>" for what, value in values.items())
    st.html(f'<div class="ufim-facts">{cells}</div>')


def counts(**nouns: int) -> dict[str, str]:
    """For `facts`.

    >>> counts(item=1, cell=1200)
    {'item': '1', 'cells': '1,200'}
    """
    return {noun + "s" * (count != 1): f"{count:,}" for noun, count in nouns.items()}
