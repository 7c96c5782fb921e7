"""Watch a window slide over a stream, and step through the two stream algorithms."""

from collections.abc import Callable
from functools import partial

from ufim.ui.state import current
from ufim.ui.views.streams.comparison import comparison_view
from ufim.ui.views.streams.lesson import lesson_view
from ufim.ui.views.streams.timeline import timeline_view
from ufim.ui.widgets.example_picker import choose_data
from ufim.ui.widgets.page import header
from ufim.ui.widgets.switch import view_switch

VIEWS: dict[str, tuple[Callable[..., None], list[str]]] = {
    "Timeline": (timeline_view, ["wildlife", "example-5.2", "example-2.3"]),
    "SUF-growth": (partial(lesson_view, "suf-growth"), ["example-5.2", "example-2.3"]),
    "UF-streaming": (partial(lesson_view, "uf-streaming"), ["example-5.1", "example-2.3"]),
    "Approximate or exact": (comparison_view, ["example-5.1", "wildlife"]),
}
MEANINGS = {
    "Timeline": "the window sliding over a stream of any size.",
    "SUF-growth": "the exact algorithm, step by step. It mines only when asked.",
    "UF-streaming": "the approximate algorithm, step by step. It mines each batch as it arrives.",
    "Approximate or exact": "what UF-streaming loses, and the work that each of the two does.",
}

header_bar = header("Streams", "Only the latest batches count: the window.")
page = current().streams
name, toolbar = view_switch(page, MEANINGS)
view, examples = VIEWS[name]
data = choose_data(
    examples,
    page,
    header_bar,
    lambda db: None if len(db) else "Your data has no transactions.",
    analyses=view in (timeline_view, comparison_view),
)
view(data, header_bar, toolbar)
