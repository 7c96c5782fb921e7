"""One page's share of the state, as the parameters of its address, and back."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from ufim.model.errors import UfimError
from ufim.reports.recipe import without_folders
from ufim.ui.state.datasets import TYPED, held_key, original
from ufim.ui.state.fields import THRESHOLDS, DataChoices, ExamplePage, Part, Question, State
from ufim.ui.state.tab import Link, Parameters, Tab, this_tab

LONGEST_VALUE = 1500
HELD = "(held)"
"""Stands for a value that is too long or too private for a link. The browser that set it still has it."""
_AS_DATA = {"source", "example", "table", "table_is_private"}
_EXCERPT = "excerpt."


def read_address(page: str) -> bool:
    """Begin a run. After a link, a reload or Back, the address sets the state. False while it needs a file."""
    tab, context = this_tab(), get_script_run_ctx()
    link, tab.next_link = tab.next_link, None
    if link is None and st.query_params and (tab.is_new or (context and context.is_history_navigation)):
        link = Link(page, {name: st.query_params.get_all(name) for name in st.query_params})
    tab.page, tab.is_new, tab.opened_link = page, False, link is not None
    tab.browser.state = tab.state
    if link and not open_link(tab, link):
        return page == "data"
    waiting = tab.waiting_link
    return page == "data" or not (waiting and waiting.parameters["data"] == st.query_params.get_all("data"))


def write_address() -> None:
    tab = this_tab()
    parameters = parameters_of(tab.state, tab.page)
    if parameters != {name: st.query_params.get_all(name) for name in st.query_params}:
        st.query_params.from_dict(parameters)


def parameters_of(state: State, page: str) -> Parameters:
    """The page's data, and every field that a new visitor would not have as it is here."""
    parameters: Parameters = {}
    own, key = getattr(state, page, None), state.shown.get(page)
    if key == typed_key(page):
        assert isinstance(own, ExamplePage)
        parameters = {"data": [TYPED], "table": [HELD] if own.table_is_private else _as_text(own.table)}
    elif key:
        parameters["data"] = [key]
        source = without_folders(data.source) if (data := original(key)) else None
        if options := {name: value for name, value in (source or {}).items() if name != "path" and value is not None}:
            parameters["read"] = _as_text(options)
    first = {name: getattr(part, field) for name, part, field in _fields(State(), page, _first_choices(key))}
    for name, part, field in _fields(state, page, state.datasets.get(key or "")):
        value, default = getattr(part, field), type(part).model_fields[field].default
        if value != default or (value != first.get(name, default) and field not in THRESHOLDS):
            parameters[name] = _as_text(value)
    return parameters


def open_link(tab: Tab, link: Link) -> bool:
    """Set the state to what the link holds, and note what cannot be used. False if its data is not here."""
    state, page, given = tab.state, link.page, dict(link.parameters)
    key = given.pop("data", [""])[-1]
    if "~" in key:
        if not (key := held_key(key) or ""):
            tab.waiting_link, tab.loaded_before_link = link, state.loaded
            return False
        given.pop("read", None)
    key = _show(tab, page, key, given)
    before = {name: getattr(part, field) for name, part, field in _fields(state, page, state.datasets.get(key))}
    choices = _start_afresh(state, page, key, has_excerpt=any(name.startswith(_EXCERPT) for name in given))
    for name, part, field in _fields(state, page, choices):
        if (texts := given.pop(name, None)) == [HELD]:
            if before.get(name):
                setattr(part, field, before[name])
            else:
                tab.unusable.append(f"{name}, which was too long for a link")
        elif texts is not None and not _set_from_text(part, field, texts):
            given[name] = texts
    if choices and (excerpt := choices.excerpts.get(page)) and not excerpt.question.keywords(*THRESHOLDS):
        excerpt.question.min_count = 1
    tab.unusable += [f"{name} = {', '.join(texts)}" for name, texts in given.items()]
    return True


def typed_key(page: str) -> str:
    return f"{TYPED}-{page}"


def reading_options(link: Link | None) -> dict[str, Any]:
    """The options with which a link's file was read, but for its attribute files."""
    from ufim.formats import Options

    options = link_source(link)
    options.pop("calibrate", None)
    options.pop("name_by", None)
    if options.pop("attributes", None) and isinstance(options.get("exclusive"), str):
        options["exclusive"] = False  # the attribute that gives the groups is not there yet
    with suppress(UfimError, TypeError):
        return Options.of(options).keywords()
    return {}


def link_source(link: Link | None) -> dict[str, Any]:
    with suppress(KeyError, ValueError, TypeError, RecursionError):
        return dict(json.loads(link.parameters["read"][-1])) if link else {}
    return {}


def _show(tab: Tab, page: str, key: str, given: Parameters) -> str:
    """Make the page show this data. Returns the key of what it will show, if that is known."""
    state, own = tab.state, getattr(tab.state, page, None)
    if key == TYPED and isinstance(own, ExamplePage):
        if (table := given.pop("table", [HELD])[-1]) != HELD:
            own.table, own.table_is_private = table, False
        if own.table:
            state.shown[page] = typed_key(page)
            return typed_key(page)
        tab.unusable.append("its typed table, which was too long or too private for a link")
    elif key and original(key) is None:
        given["data"] = [key]
    elif key:
        state.shown[page] = key  # An example page's picker follows this.
        if not isinstance(own, ExamplePage):
            state.loaded = key
        return key
    if isinstance(own, ExamplePage):
        state.shown.pop(page, None)
        return ""
    return state.loaded if page in DataChoices.model_fields and original(state.loaded) else ""


def _start_afresh(state: State, page: str, key: str, has_excerpt: bool) -> DataChoices | None:
    """Reset every field that the page's address can hold. Returns the data's choices."""
    if own := getattr(state, page, None):
        setattr(state, page, type(own)(**own.model_dump(include=_AS_DATA)))
    if not key or page not in DataChoices.model_fields:
        return None
    first = _first_choices(key).model_copy(deep=True)
    choices = state.datasets.setdefault(key, first)
    setattr(choices, page, getattr(first, page))
    if not isinstance(getattr(first, page), Question):
        choices.question = first.question
    choices.excerpts.pop(page, None)
    if has_excerpt:
        choices.excerpts[page] = DataChoices()
    return choices


def _first_choices(key: str | None) -> DataChoices:
    data = original(key) if key else None
    return data.choices if data else DataChoices(question=Question(min_count=1))


def _fields(state: State, page: str, choices: DataChoices | None) -> Iterator[tuple[str, Part, str]]:
    """Each field that the page's address can hold: its name there, its part, and its name in that part."""
    parts = [("", own)] if (own := getattr(state, page, None)) else []
    if choices and page in DataChoices.model_fields:
        for prefix, each in (("", choices), (_EXCERPT, choices.excerpts.get(page))):
            if each:
                part = getattr(each, page)
                parts += [(prefix, each.question)] * (not isinstance(part, Question)) + [(prefix, part)]
    for prefix, part in parts:
        yield from ((prefix + field, part, field) for field in type(part).model_fields if field not in _AS_DATA)


def _as_text(value: Any) -> list[str]:
    """
    >>> _as_text(3.0), _as_text(["a", "b"]), _as_text([["a", "b"]]), _as_text(None)
    (['3'], ['a', 'b'], ['["a","b"]'], [''])
    """
    if value is None or value == []:
        return [""]
    as_json = partial(json.dumps, separators=(",", ":"), ensure_ascii=False)
    values = value if isinstance(value, list) else [value]
    texts = [each if isinstance(each, str) else as_json(each).removesuffix(".0") for each in values]
    return texts if sum(map(len, texts)) <= LONGEST_VALUE else [HELD]


def _set_from_text(part: Part, field: str, texts: list[str]) -> bool:
    """Set the field to the first reading of the texts that its type accepts, if there is one."""
    readings: list[Any] = [[], "", None] if texts == [""] else [texts[-1], texts]
    with suppress(ValueError, RecursionError):
        readings += [json.loads(texts[-1]), [json.loads(text) for text in texts]]
    for reading in readings:
        with suppress(ValueError):
            setattr(part, field, reading)
            return True
    return False
