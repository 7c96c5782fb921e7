"""Every lesson, on a paper's example."""

from functools import cache

from ufim.analysis.history import Stream, history, supports_over_time
from ufim.lessons.apriori import apriori_lesson
from ufim.lessons.constrained import checking_lesson, computing_lesson, constraint_lesson, u_fps_lesson
from ufim.lessons.growth import growth_lesson
from ufim.lessons.maximal.apmfim import apmfim_lesson
from ufim.lessons.maximal.distribution import distribution_lesson
from ufim.lessons.maximal.level_wise import p_apriori_lesson, todis_lesson
from ufim.lessons.maximal.pmfim import pmfit_lesson
from ufim.lessons.puf_growth import puf_lesson
from ufim.lessons.streams.replay import replay_lesson
from ufim.lessons.streams.suf_growth import suf_growth_lesson
from ufim.lessons.streams.timeline import timeline_lesson
from ufim.lessons.streams.uf_streaming import uf_streaming_lesson
from ufim.lessons.what_if import what_if_lesson
from ufim.model.query import Query
from ufim.samples import SAMPLES


def timeline(batches, size, **query):
    stream = Stream(tuple(batches), size)
    past = history(stream, Query(**query))
    return timeline_lesson(past, supports_over_time(stream, list(past.notable)), past.spread(10))


def replay(batches, size, **query):
    return replay_lesson(history(Stream(tuple(batches), size), Query(**query)))


def _load(name):
    return SAMPLES[name].load()


_LESSONS = {
    "uf-growth": lambda: growth_lesson(_load("example-3.1"), min_count=1),
    "u-apriori": lambda: apriori_lesson(_load("example-3.1"), min_count=1),
    "what-if": lambda: what_if_lesson(_load("example-3.1"), min_count=1),
    "acuf-growth": lambda: constraint_lesson(_load("example-4.1"), min_count=1, where="max(Price) < 60"),
    "pmfim": lambda: pmfit_lesson(_load("li-figure-3"), min_count=3, min_probability=0.1),
    "fp-growth": lambda: growth_lesson(_load("example-2.1"), min_count=3),
    "puf-growth": lambda: puf_lesson(_load("example-3.1"), min_count=1),
    "u-fps": lambda: u_fps_lesson(_load("example-4.2"), min_count=1, where="min(Weight) <= 60"),
    "cbs-checking": lambda: checking_lesson(_load("example-4.3"), min_count=1, where="avg(Temperature) >= -10"),
    "cbs-computing": lambda: computing_lesson(_load("example-4.3"), min_count=1, where="avg(Temperature) >= -10"),
    "distribution": lambda: distribution_lesson(_load("li-figure-3"), min_count=3, min_probability=0.5),
    "p-apriori": lambda: p_apriori_lesson(_load("li-figure-3"), min_count=3, min_probability=0.1),
    "todis-max": lambda: todis_lesson(_load("li-figure-3"), min_count=3, min_probability=0.1),
    "apmfim": lambda: apmfim_lesson(_load("li-figure-3"), min_count=3, min_probability=0.1),
    "suf-growth": lambda: suf_growth_lesson(_load("example-5.2").batches(size=3), window=2, min_count=0.9),
    "uf-streaming": lambda: uf_streaming_lesson(
        _load("example-5.1").batches(size=3), window=2, min_count=0.9, pre_min_count=0.8
    ),
    "timeline": lambda: timeline(_load("example-5.2").batches(size=3), 2, min_count=0.9),
}
NAMES = list(_LESSONS)


@cache
def example(name):
    return _LESSONS[name]()


def markup(frame):
    return "".join(frame.pieces())


def saying(lesson, words):
    return [frame for frame in lesson.frames if words in frame.sentence]


def step_of(lesson, words):
    """The number of the first step that says this."""
    return next(at for at, frame in enumerate(lesson.frames, 1) if words in frame.sentence)


def nodes(picture, state=""):
    """A tree's nodes, which are the shapes that explain themselves."""
    return [shape for shape in picture.body.shapes if shape.hint and state in shape.state]
