"""The Itemsets page leads with findings, and the Data page calibrates."""

import json

import pytest

import ufim
from tests.ui.conftest import said
from ufim.samples import SAMPLES
from ufim.ui.widgets import chance

DUCKS = ["mallard", "moorhen"]


def rows_of(app):
    return {tuple(row["itemsets"]): row for row in app.dataframe[0].value.to_dict("records")}


def figures_of(app):
    return [json.loads(each.proto.spec) for each in app.get("plotly_chart")]


def test_it_opens_on_combinations_tested_within_sites(page):
    app = page("itemsets", data="wildlife", inspected=DUCKS)
    rows = rows_of(app)
    assert min(map(len, rows)) == 2
    assert [names for names, row in rows.items() if row["beats_chance"] == "no"] == [tuple(DUCKS)]
    assert "transactions of the same site" in said(app)
    assert "Not shown to beat chance" in said(app) and "Without allowing for site, it would seem 2.42" in said(app)
    assert "of its support is from pond" in figures_of(app)[0]["layout"]["title"]["text"]


def test_without_sites_the_ducks_lead_by_lift(page):
    app = page("itemsets", data="wildlife", order="lift", beats_chance="true")
    assert tuple(DUCKS) not in rows_of(app)
    next(box for box in app.multiselect if box.label == "Allow for").set_value([]).run()
    assert next(iter(rows_of(app))) == tuple(DUCKS) and "among all transactions" in said(app)
    assert "among all transactions" in said(page("itemsets", **app.query_params))


@pytest.mark.parametrize("question", [{}, {"maximal": "true"}])
def test_the_networks_links_show_more_and_less_than_chance(page, question):
    app = page("itemsets", data="wildlife", view="Network", min_count="8", holding="moorhen", max_len="2", **question)
    other = page("itemsets", data="wildlife", view="Network", min_count="8", holding="redwing", max_len="2", **question)
    kinds = {trace.get("name") for each in (app, other) for trace in figures_of(each)[0]["data"]}
    assert kinds == {"More than chance", "Could be chance", "Less than chance", None}


def test_a_long_test_waits_to_be_asked(page, monkeypatch):
    monkeypatch.setattr(chance, "_QUICK_SPLITS", 1)
    app = page("itemsets", data="wildlife")
    assert "lift" not in app.dataframe[0].value and "not been tested" in said(app)
    next(each for each in app.toggle if each.label == "Test against chance").set_value(True).run()
    assert "lift" in app.dataframe[0].value


def test_an_itemset_of_weak_scores_is_no_loss_to_a_cut(page):
    db = ufim.Database.from_transactions([{"ghost": 0.3, "owl": 0.9}] * 50)
    app = page("itemsets", db, view="What the uncertainty is worth")
    assert "<b>0</b> <span>lost" in said(app) and "<b>1</b> <span>weak" in said(app)
    app = page("itemsets", db, evidence="Distribution")
    assert "100% of its support rests on scores under 0.5, so it may be noise" in said(app)
    assert "only the doubt about these transactions" in said(app)


@pytest.mark.parametrize("view", ["Table", "Summary", "Groups", "Network", "Rules"])
@pytest.mark.parametrize("question", [{"min_count": "9999"}, {"max_len": "1"}, {"algorithm": "uf-growth"}])
def test_every_view_stands_a_result_without_findings(page, view, question):
    app = page("itemsets", data="wildlife", view=view, beats_chance="true", evidence="Over time", **question)
    assert "ufim-error" not in said(app)


def test_calibrating_replaces_the_scores_once(page):
    app = page("data", data="wildlife", view="Calibration")
    assert "All other items" in [trace["name"] for trace in figures_of(app)[0]["data"]]
    next(each for each in app.button if each.label == "Use these probabilities").click().run()
    sample = SAMPLES["wildlife"]
    assert sample.load().calibrate(sample.checked_path).notes[-1] in said(app)
    assert "Use these probabilities" not in [each.label for each in app.button]
