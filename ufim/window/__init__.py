"""Mining a stream through a window of its latest batches."""

from ufim.window.sliding import Slide, Slider, slides
from ufim.window.window import Window, safe_pre_minsup

__all__ = ["Slide", "Slider", "Window", "safe_pre_minsup", "slides"]
