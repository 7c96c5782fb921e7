"""What holds for the frames of every lesson."""

import re
from xml.etree import ElementTree

import pytest

import ufim
from tests.lessons.examples import NAMES, example, markup, timeline
from ufim.lessons.apriori import apriori_lesson
from ufim.lessons.constrained import computing_lesson, constraint_lesson, u_fps_lesson
from ufim.lessons.dials import cell_key, with_cells, with_setting
from ufim.lessons.growth import growth_lesson
from ufim.lessons.maximal.apmfim import apmfim_lesson
from ufim.lessons.maximal.distribution import distribution_lesson
from ufim.lessons.maximal.level_wise import p_apriori_lesson, todis_lesson
from ufim.lessons.maximal.pmfim import pmfit_lesson
from ufim.lessons.puf_growth import puf_lesson
from ufim.lessons.stage.frames import scene
from ufim.lessons.stage.limits import LessonTooLarge, excerpt
from ufim.lessons.streams.suf_growth import suf_growth_lesson
from ufim.lessons.streams.uf_streaming import uf_streaming_lesson
from ufim.lessons.trees import draw_tree
from ufim.lessons.what_if import what_if_lesson
from ufim.samples import SAMPLES
from ufim.textbook import trace
from ufim.textbook.steps import TreeStarted


def keys_in(text):
    return re.findall(r'data-(?:key|part)="(.*?)"', text.partition("<template>")[0])


@pytest.mark.parametrize("name", NAMES)
def test_keys_are_unique_and_each_factor_has_its_source_on_the_stage(name):
    for frame in example(name).frames:
        keys = keys_in(markup(frame))
        assert len(keys) == len(set(keys))
        factors = [part for part in frame.arithmetic if not isinstance(part, str)]
        for factor in factors:
            assert factor.sources and set(factor.sources) <= set(keys)
            for source in factor.sources:
                assert (
                    factor.text
                    in markup(frame).partition(f'="{source}"')[2].partition("</span>")[0].partition("</g>")[0]
                )


@pytest.mark.parametrize("name", NAMES)
def test_a_lesson_has_about_a_dozen_key_steps_and_is_a_small_file(name):
    lesson = example(name)
    key_steps = [frame for frame in lesson.frames if frame.is_key]
    if len(lesson.frames) > 14:
        assert 10 <= len(key_steps) <= 14 and lesson.frames[0].is_key and lesson.frames[-1].is_key
    stops = [frame.stop for frame in lesson.frames if frame.stop]
    assert len(stops) == len(set(stops))
    assert lesson.dials and len(lesson.to_html().encode()) < 150_000


@pytest.mark.parametrize("name", [name for name in NAMES if name != "timeline"])
def test_a_question_can_be_answered_and_does_not_show_its_answer(name):
    questions = [frame.question for frame in example(name).frames if frame.question]
    assert questions
    for question in questions:
        shown = "".join(scene(question.main, question.beside))
        if question.choices:
            assert question.answer in question.choices
        elif question.pickable:
            assert set(question.answer) <= set(question.pickable) <= set(keys_in(shown))
        else:
            main = "".join(scene(question.main, None))
            assert not any(re.findall(r'font-weight="700" data-part="[^"]*/support">([^<]*)', main))
            assert 'data-picture="bars"' not in shown and 'data-picture="lattice"' not in shown


def test_names_stay_text():
    names = ["<b>x</b>", '"><i x>', "</script>", "牛奶"]
    db = ufim.Database.from_transactions([names] * 2, attributes={"<u>x": dict.fromkeys(names, 1)})
    for lesson in (
        *(build(db, min_count=1) for build in (growth_lesson, apriori_lesson, what_if_lesson, puf_lesson)),
        *(constraint_lesson(db, min_count=1, where=f'max("<u>x") {sign} 2') for sign in "<>"),
        *(build([db], window=2, min_count=1) for build in (suf_growth_lesson, uf_streaming_lesson)),
        *(build(db, min_count=1, where='max("<u>x") < 2') for build in (u_fps_lesson, computing_lesson)),
        *(
            build(db, min_count=1, min_probability=0.5)
            for build in (pmfit_lesson, apmfim_lesson, p_apriori_lesson, todis_lesson, distribution_lesson)
        ),
        timeline([db], 2, min_count=1),
    ):
        asked = (scene(each.question.main, each.question.beside) for each in lesson.frames if each.question)
        everything = "".join([*map(markup, lesson.frames), *map("".join, asked)])
        assert "&lt;b&gt;x" in everything
        assert not any(text in everything for text in [*names[:3], "<u>x"])
        assert lesson.to_html().count("</script>") == 1 and "<u>x" not in lesson.to_html()
    (tree, *_) = [step.tree for step in trace(db, min_count=1) if isinstance(step, TreeStarted)]
    assert set(names) <= set(ElementTree.fromstring(draw_tree(tree).to_svg()).itertext())


def test_large_data_is_refused_and_its_excerpt_is_not():
    db = SAMPLES["garage"].load()
    with pytest.raises(LessonTooLarge):
        growth_lesson(db, min_count=18)
    part = excerpt(db)
    assert (len(part), len(part.items)) == (7, 5) and part.lengths.min() >= 2
    assert growth_lesson(part, min_count=1e-6).frames
    db = ufim.generate(3000, items=40)
    with pytest.raises(LessonTooLarge):
        pmfit_lesson(db, min_count=20, min_probability=0.9)
    for teach in (suf_growth_lesson, uf_streaming_lesson):
        for part in (db, db.take(range(300))):
            with pytest.raises(LessonTooLarge):
                teach(part.batches(size=100), window=2, min_count=2)


def test_a_drag_changes_one_cell_or_one_setting():
    db = ufim.Database.from_transactions([{"a/b": 0.5, "c": 0.5}] * 2, attributes={"x": {"a/b": 1, "c": 2}})
    assert list(with_cells(db, {cell_key(1, "a/b"): 0.9})) == [{"a/b": 0.5, "c": 0.5}, {"a/b": 0.9, "c": 0.5}]
    settings = {"min_support": 0.1, "where": "max(x) < 2 and min(x) > 0"}
    assert with_setting(settings, db, "bound/1", 1.5) == settings | {"where": "max(x) < 2 and min(x) > 1.5"}
    assert with_setting(settings, db, "min_count", 2) == {"min_count": 2, "where": settings["where"]}
