"""Mining a stream through a window of its latest batches."""

from ufim.window.sliding import Slide, slides
from ufim.window.window import Window, safe_pre_minsup

__all__ = ["Slide", "Window", "safe_pre_minsup", "slides"]
