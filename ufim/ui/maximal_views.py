"""The Maximal page's views."""

import math
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from ufim.analysis.comparisons import compare
from ufim.analysis.maximal import Definitions, border_around, covered_subsets, estimate_errors, two_definitions
from ufim.figures.matrix import itemset_matrix
from ufim.figures.maximal import border_figure, compression_figure, definitions_figure, errors_figure, support_figure
from ufim.figures.style import braces, counted, number, shown_of
from ufim.lessons.limits import excerpt
from ufim.lessons.markup import against
from ufim.lessons.pmfit import pmfit_lesson, reasoning
from ufim.model.distribution import moments, normal_estimate
from ufim.model.errors import TooManyItemsets
from ufim.model.itemsets import Itemsets
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.model.tolerances import whole_count
from ufim.textbook.probabilistic import Judge
from ufim.ui.downloads import result_downloads
from ufim.ui.equivalent import show_equivalent
from ufim.ui.frame import chart
from ufim.ui.items import item_picker
from ufim.ui.lesson import show_lesson
from ufim.ui.lesson_data import minsup, table_editor, taught
from ufim.ui.results import PAGE_ROWS, items_column, result_table, show_notes
from ufim.ui.running import ITEMSET_LIMIT, mined, remember
from ufim.ui.state import Dataset, bound
from ufim.ui.text import facts, say, section

_TAU_HELP = "An itemset is frequent when its true support reaches λ, which is minsup rounded up, with this probability."
_TAUS = (0.001, 0.01, *(step / 20 for step in range(1, 20)), 0.99, 0.999)
_PARTS = ("Matrix", "Subsets covered", "Border", "Compression")


def lesson_view(chosen: Dataset, top: Any, room: Any) -> None:
    data = taught(chosen, "maximal", room)
    table_editor("maximal", chosen, room)
    keywords = _thresholds(data, room)
    show_equivalent(top, data, keywords | {"maximal": True, "algorithm": "pmfim"})
    # The excerpt keeps many transactions, as only then do the bounds decide anything.
    cut = partial(excerpt, transactions=200)
    show_lesson("maximal", data, tuple(keywords.values()), partial(pmfit_lesson, data.db, **keywords), room, cut)


def distribution_view(data: Dataset, top: Any, room: Any) -> None:
    db, chosen = data.db, st.session_state.setdefault("maximal-itemsets", {})
    count = whole_count(data.settings.get("min_count") or data.settings.get("min_support", 0.1) * len(db))
    if data.key not in chosen:
        chosen[data.key] = _first_itemset(data, count)
    controls, body = st.columns([1, 3.1], gap="medium")
    with controls:
        help = "The items of the itemset whose support is shown."
        names = tuple(item_picker("Itemset", db, help=help, **bound(chosen, data.key, [], f"itemset-{data.key}")))
        if not names:
            say("Pick one item or more to see how their support is distributed.", "note")
            return
        chances = remember("maximal-chances", (db, names), lambda: db.chances_of(db.ids_of(names))[1])
        _count_slider(data, count, *moments(chances))
        tau = _tau_slider(data)
        judge = remember("maximal-judge", (db, names, count, tau), partial(_judge, data, names, count, tau))
        if not set(names) <= set(judge.columns):
            say("No transaction holds one of these items. Pick others.", "note")
            return
        measured = judge.measure(names)
        decided = judge.by_cheapest_means(measured)
        sentence, arithmetic = reasoning(judge, measured, decided)
        section("How PMFIM decides")
        say(sentence, "good" if decided.frequent else "warning")
        say(arithmetic, "quiet")
    with body:
        facts(
            {
                "transactions may hold it": f"{len(chances):,}",
                "expected support": number(measured.expected_support),
                "probabilistic support": f"{judge.exactly(names).support:,}",
                "by APMFIM's normal estimate": f"{normal_estimate(chances, tau):,}",
            }
        )
        chart(support_figure(chances, count, tau, height=490), "maximal-distribution")
        say(
            "The probabilistic support is the highest count that the itemset reaches with probability τ or more.",
            "quiet",
        )
    keywords = {"min_count": count, "min_probability": tau}
    python = f"print(ufim.explain(db, {list(names)!r}, min_count={count}, min_probability={tau}))"
    show_equivalent(top, data, {"items": list(names), **keywords}, "explain", python)


def browser_view(data: Dataset, top: Any, room: Any) -> None:
    keywords = _thresholds(data, room)
    show_equivalent(top, data, keywords | {"maximal": True})
    maximal = mined(data.db, keywords | {"maximal": True}, "maximal")
    show_notes(maximal)
    if not len(maximal):
        return
    result_downloads(room, maximal, "maximal-itemsets", probabilities=True)
    try:
        frequent = mined(data.db, keywords, "maximal-frequent")
    except TooManyItemsets:
        frequent = None
    total, over = (ITEMSET_LIMIT, "over ") if frequent is None else (len(frequent), "")
    facts(
        {
            "maximal itemsets": f"{len(maximal):,}",
            "frequent ones, which they cover": f"{over}{total:,}",
            "times fewer": f"{over}{number(round(total / len(maximal), 1))}",
            "items in the longest": f"{maximal.lengths.max()}",
        }
    )
    left, right = st.columns([1, 1.35], gap="medium")
    with left:
        help = "Show only the maximal itemsets that hold all of these. Their subsets are frequent too."
        wanted = tuple(item_picker("Search by item", data.db, key=f"maximal-search-{data.key}", help=help))
        shown = remember("maximal-search", (maximal, wanted), lambda: maximal.take(maximal.containing(wanted)))
        if not len(shown):
            say("No maximal itemset holds these items, so together they are not frequent. Remove one.", "note")
            return
        names = result_table(shown, "maximal", probabilities=True, height=440) or shown[int(shown.lengths.argmax())]
    with right:
        _details(maximal, shown, names, frequent)


def _details(maximal: Itemsets, shown: Itemsets, names: tuple[str, ...], frequent: Itemsets | None) -> None:
    matrix, subsets, border, compression = st.tabs(_PARTS, key="maximal-part", on_change="rerun")
    if matrix.open:
        with matrix:
            chart(itemset_matrix(shown, singles=True), "maximal-matrix")
    elif subsets.open:
        with subsets:
            covered = remember("maximal-subsets", (maximal, names), partial(covered_subsets, maximal, names, PAGE_ROWS))
            count = shown_of(len(covered), 2 ** len(names) - 1, "subsets")
            say(f"{count} of {braces(names)}, each of them frequent. Select a row on the left for another.", "quiet")
            result_table(covered, "maximal-subsets", probabilities=True, height=410)
    elif border.open:
        with border:
            say(f"Where frequent ends, around {braces(names)}. Select a row on the left for another.", "quiet")
            chart(border_figure(*border_around(maximal, names)), "maximal-border")
    else:
        with compression:
            if frequent is None:
                say("There are too many frequent itemsets to count them by length. Raise minsup to see this.", "note")
            else:
                chart(compression_figure(maximal, frequent), "maximal-compression")


def definitions_view(data: Dataset, top: Any, room: Any) -> None:
    keywords = _thresholds(data, room)
    count, tau = keywords.values()
    show_equivalent(top, data, keywords)
    results = mined(data.db, {"min_count": count}, "maximal-expected"), mined(data.db, keywords, "maximal-frequent")
    compared = remember("maximal-definitions", results, partial(two_definitions, *results))
    if not compared.names:
        say("No itemset is frequent by either definition. Lower minsup.", "note")
        return
    facts(
        {
            "frequent by both": f"{compared.both:,}",
            "only by expected support": f"{compared.only_expected:,}",
            "only by probability": f"{compared.only_probable:,}",
        }
    )
    say(
        "Expected support asks whether the mean reaches minsup. Probability also minds the spread: with τ above 0.5, "
        "an itemset needs a margin of safety, and with τ below 0.5, a wide spread can make up for a low mean.",
        "quiet",
    )
    left, right = st.columns([1, 1.2], gap="medium")
    with left:
        section(
            shown_of(len(compared.names), compared.both + compared.only_expected + compared.only_probable, "itemsets")
        )
        chart(definitions_figure(compared, count, tau), "maximal-definitions")
    with right:
        _differences(compared, tau)


def _differences(compared: Definitions, tau: float) -> None:
    rows = np.flatnonzero(compared.by_expectation != compared.by_probability)
    if not len(rows):
        say("The two definitions agree here. Move τ towards 0 or 1 to pull them apart.", "note")
        return
    section(shown_of(len(rows), compared.only_expected + compared.only_probable, "that differ"))
    names = [list(compared.names[row]) for row in rows]
    why = [
        f"{number(compared.expected_support[row])} ± {compared.deviation[row]:.2g}, so P = "
        + against(compared.probability[row], tau, compared.by_probability[row])
        for row in rows
    ]
    kinds = np.where(compared.by_probability[rows], "probability", "expected support")
    columns = {
        "Itemset": items_column("Itemset", {name for each in names for name in each}),
        "Why": st.column_config.TextColumn(
            help="Its expected support ± its standard deviation, and its probability of reaching λ, against τ."
        ),
    }
    table = {"Itemset": names, "Frequent only by": kinds, "Why": why}
    st.dataframe(table, column_config=columns, row_height=30, height=430 if len(rows) > 13 else "content")


def estimate_view(data: Dataset, top: Any, room: Any) -> None:
    keywords = _thresholds(data, room) | {"maximal": True}
    show_equivalent(top, data, keywords | {"algorithm": "apmfim"})
    exact = mined(data.db, keywords, "maximal")
    estimated = mined(data.db, keywords | {"algorithm": "apmfim"}, "maximal-estimated")
    sides = remember("maximal-sides", (exact, estimated), partial(compare, estimated, exact))
    facts(
        {
            "precision": f"{sides.precision:.1%}",
            "recall": f"{sides.recall:.1%}",
            "maximal itemsets by APMFIM": f"{len(estimated):,}",
            "in the exact answer": f"{len(exact):,}",
        }
    )
    say(
        "APMFIM puts a normal curve in the place of each exact distribution. Precision is the share of its itemsets "
        "that are right, and recall the share of the right ones that it finds. It errs where few transactions hold an "
        "itemset, or where its probability of being frequent is close to τ.",
        "quiet",
    )
    left, right = st.columns([1, 1.2], gap="medium")
    with left:
        show_notes(exact)
        if len(exact):
            rarest = remember("maximal-errors", exact, lambda: estimate_errors(exact[-PAGE_ROWS:]))
            section(f"The estimate on {shown_of(len(rarest), len(exact), 'maximal itemsets')}")
            chart(errors_figure(rarest), "maximal-errors")
    with right:
        for title, part in {"Reported, but wrong": sides.only_left, "Missed": sides.only_right}.items():
            section(f"{title}: {counted(len(part), 'itemset')}")
            if len(part):
                result_table(part, f"maximal-{title}", probabilities=True, height=190)
            else:
                say("None at this minsup and τ.", "quiet")


def _thresholds(data: Dataset, room: Any) -> dict[str, Any]:
    count = minsup(data, room)
    with room.popover(f"τ = {data.settings.get('min_probability', 0.9):g}", key="maximal-tau", help=_TAU_HELP):
        return {"min_count": count, "min_probability": _tau_slider(data, width=320)}


def _tau_slider(data: Dataset, width: Any = "stretch") -> float:
    taus = sorted({*_TAUS, data.settings.get("min_probability", 0.9)})
    tie = bound(data.settings, "min_probability", 0.9, f"tau-{data.key}")
    return st.select_slider(
        "Minimum probability, τ", taus, format_func="{:g}".format, width=width, help=_TAU_HELP, **tie
    )


def _count_slider(data: Dataset, count: int, mean: float, deviation: float) -> None:
    """λ in single steps, over the range in which the itemset's support may fall."""
    key, reach = f"lambda-{data.key}", 4 * deviation + 3 * math.sqrt(mean) + 2

    def keep() -> None:
        data.settings.pop("min_support", None)
        data.settings["min_count"] = st.session_state[key]

    st.session_state[key] = count
    low, high = min(count, max(1, int(mean - reach))), max(count, int(mean + reach))
    help = "minsup in whole transactions: how many must really hold the itemset."
    st.slider("Minimum count, λ", low, high, key=key, on_change=keep, help=help)


def _first_itemset(data: Dataset, count: int) -> list[str]:
    """Of the strongest short itemsets, the one nearest to the threshold, where the decision is hardest."""
    found = mined(data.db, {"top": 2000, "max_len": 3}, "maximal-first")
    return list(found[int(np.abs(found.expected_support - count).argmin())]) if len(found) else []


def _judge(data: Dataset, names: tuple[str, ...], count: int, tau: float) -> Judge:
    db = remember("maximal-columns", (data.db, names), lambda: data.db.over(tuple(sorted(names))))
    return Judge(Task(db, Query(min_count=count, min_probability=tau)))
