"""Watch a window slide over a stream, and step through the two stream algorithms."""

from collections.abc import Callable
from functools import partial

from ufim.ui.views.streams import views
from ufim.ui.widgets.example_picker import choose_data
from ufim.ui.widgets.page import header
from ufim.ui.widgets.switch import view_switch

VIEWS: dict[str, tuple[Callable[..., None], list[str]]] = {
    "Timeline": (views.timeline_view, ["wildlife", "example-5.2", "example-2.3"]),
    "SUF-growth": (partial(views.lesson_view, "suf-growth"), ["example-5.2", "example-2.3"]),
    "UF-streaming": (partial(views.lesson_view, "uf-streaming"), ["example-5.1", "example-2.3"]),
    "Approximate or exact": (views.comparison_view, ["example-5.1", "wildlife"]),
}
MEANINGS = {
    "Timeline": "the window sliding over a stream of any size.",
    "SUF-growth": "the exact algorithm, step by step. It mines only when asked.",
    "UF-streaming": "the approximate algorithm, step by step. It mines each batch as it arrives.",
    "Approximate or exact": "what UF-streaming loses, and the work that each of the two does.",
}

top = header("Streams", "Only the latest batches count: the window.")
name, toolbar = view_switch("streams", MEANINGS)
view, examples = VIEWS[name]
data = choose_data(examples, "streams", top, lambda db: None if len(db) else "Your data has no transactions.")
view(data, top, toolbar)
