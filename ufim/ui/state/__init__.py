"""What a visitor has chosen: one typed state (`fields`), tied to widgets (`binding`) and to the address (`address`)."""

from ufim.ui.state.binding import bind
from ufim.ui.state.datasets import Dataset, edited, example, load, loaded, new_dataset, use
from ufim.ui.state.tab import current

__all__ = ["Dataset", "bind", "current", "edited", "example", "load", "loaded", "new_dataset", "use"]
