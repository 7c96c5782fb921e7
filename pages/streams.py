"""Watch a window slide over a stream, and step through the two stream algorithms."""

from collections.abc import Callable
from functools import partial

from ufim.ui.server import followed
from ufim.ui.state import current, loaded
from ufim.ui.views.streams.comparison import comparison_view
from ufim.ui.views.streams.controls import EXAMPLES, keep_for_all_views
from ufim.ui.views.streams.lesson import lesson_view
from ufim.ui.views.streams.live import growing_file_view, live_view
from ufim.ui.views.streams.timeline import replay_view, timeline_view
from ufim.ui.widgets.example_picker import choose_data
from ufim.ui.widgets.page import header
from ufim.ui.widgets.switch import view_switch

GROWING_FILE, LIVE = "Growing file", "Live"
VIEWS: dict[str, tuple[Callable[..., None], str]] = {
    "Replay": (replay_view, "wildlife"),
    "Timeline": (timeline_view, "wildlife"),
    "SUF-growth": (partial(lesson_view, "suf-growth"), "example-5.2"),
    "UF-streaming": (partial(lesson_view, "uf-streaming"), "example-5.1"),
    "Approximate or exact": (comparison_view, "example-5.1"),
}
"""Each with the example that it opens on, until one is chosen or changed."""
MEANINGS = {
    "Replay": "a stream of any size flows through the window, and itemsets race against minsup.",
    LIVE: "an endless synthetic stream. Start or stop a pattern, and see three kinds of window notice it.",
    "Timeline": "the whole stream in one figure.",
    "SUF-growth": "the exact algorithm, step by step. It mines only when asked.",
    "UF-streaming": "the approximate algorithm, step by step. It mines each batch as it arrives.",
    "Approximate or exact": "what UF-streaming loses, and the work that each of the two does.",
}

header_bar = header("Streams", "Only the latest batches count: the window.")
page, source = current().streams, followed.files.get(current().loaded)
name, toolbar = view_switch(page, ({GROWING_FILE: "your file, as it is being written."} if source else {}) | MEANINGS)
if source and name == GROWING_FILE:
    current().shown["streams"] = current().loaded
    growing_file_view(source, loaded(), header_bar)
elif name == LIVE:
    live_view(page, toolbar)
else:
    view, first = VIEWS[name]
    data = choose_data(
        list(dict.fromkeys([first, *EXAMPLES])),
        page,
        header_bar,
        lambda db: None if len(db) else "Your data has no transactions.",
        analyses=view in (replay_view, timeline_view, comparison_view),
    )
    keep_for_all_views(data, page)
    view(data, header_bar, toolbar)
