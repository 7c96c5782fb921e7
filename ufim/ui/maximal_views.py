"""The Maximal page's views."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from ufim.analysis.comparisons import compare
from ufim.analysis.maximal import Definitions, border_around, covered_subsets, estimate_errors, two_definitions
from ufim.figures.matrix import itemset_matrix
from ufim.figures.maximal import border_figure, compression_figure, definitions_figure, errors_figure
from ufim.figures.style import braces, counted, number, shown_of
from ufim.lessons.limits import excerpt
from ufim.lessons.markup import against
from ufim.lessons.pmfit import pmfit_lesson
from ufim.model.errors import TooManyItemsets
from ufim.model.itemsets import Itemsets
from ufim.ui.distribution_view import TAU_HELP, tau_slider
from ufim.ui.downloads import result_downloads
from ufim.ui.equivalent import show_equivalent
from ufim.ui.frame import chart
from ufim.ui.items import item_picker
from ufim.ui.lesson import show_lesson
from ufim.ui.lesson_data import minsup, table_editor, taught
from ufim.ui.results import PAGE_ROWS, items_column, result_table, show_notes
from ufim.ui.running import ITEMSET_LIMIT, mined, remember
from ufim.ui.state import Dataset
from ufim.ui.text import facts, say, section

_PARTS = ("Matrix", "Subsets covered", "Border", "Compression")


def lesson_view(chosen: Dataset, top: Any, room: Any) -> None:
    data = taught(chosen, "maximal", room)
    table_editor("maximal", chosen, room)
    keywords = _thresholds(data, room)
    show_equivalent(top, data, keywords | {"maximal": True, "algorithm": "pmfim"})
    # The excerpt keeps many transactions, as only then do the bounds decide anything.
    cut = partial(excerpt, transactions=200)
    show_lesson("maximal", data, tuple(keywords.values()), partial(pmfit_lesson, data.db, **keywords), room, cut)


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
    with room.popover(f"τ = {data.settings.get('min_probability', 0.9):g}", key="maximal-tau", help=TAU_HELP):
        return {"min_count": count, "min_probability": tau_slider(data, width=320)}
