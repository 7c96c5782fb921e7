"""Probabilistic support, the PMFIT search, and the maximal itemsets."""

from ufim.ui.state import current
from ufim.ui.views.maximal.browse import browser_view
from ufim.ui.views.maximal.definitions import definitions_view
from ufim.ui.views.maximal.distribution import distribution_view
from ufim.ui.views.maximal.estimate import estimate_view
from ufim.ui.views.maximal.lesson import lesson_view
from ufim.ui.widgets.example_picker import choose_data, has_own_data
from ufim.ui.widgets.page import header
from ufim.ui.widgets.switch import view_switch
from ufim.ui.widgets.threshold import reset_button

EXAMPLES = ["li-figure-3", "li-figure-1", "garage", "wildlife"]
VIEWS = {
    "Lesson": (lesson_view, "a support distribution, or a search for maximal itemsets, step by step."),
    "Distribution": (distribution_view, "how likely each support of one itemset is."),
    "Browse": (browser_view, "the maximal itemsets of data of any size."),
    "Expected or probable": (definitions_view, "where the two meanings of frequent disagree."),
    "Estimate or exact": (estimate_view, "what APMFIM's normal estimate gets wrong."),
}

header_bar = header("Maximal", "Probably frequent, and part of nothing longer that is.")
page = current().maximal
meanings = {name: meaning for name, (_, meaning) in VIEWS.items()}
name, toolbar = view_switch(page, meanings, "Browse" if page.source != "Typed table" and has_own_data() else "Lesson")
page.view = name  # The default depends on the visitor's data, so a link must name the view.
data = choose_data(EXAMPLES, page, header_bar, analyses=name != "Lesson")
reset_button(data, header_bar)
VIEWS[name][0](data, header_bar, toolbar)
