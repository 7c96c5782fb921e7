"""The Constraints page: builder and text in step, and each view on the thesis's examples."""

import pytest

from tests.browser.driving import choose, fill, go_to, help_beside, press, settle

expect = pytest.importorskip("playwright.sync_api").expect


def shows(page, text):
    expect(page.get_by_test_id("stMain")).to_contain_text(text)


def test_the_builder_and_the_text_stay_in_step(visit):
    page = visit("constraints")
    text = page.get_by_role("textbox", name="Constraint")
    shows(page, "5 valid and frequent")
    fill(page, "Constraint", "MIN(X.temperature) ≥ -5")
    expect(page.get_by_role("combobox", name="Function")).to_have_value("min")
    shows(page, "Anti-monotone")
    shows(page, "0 entered")
    shows(press(page, "Entered and left", "tab"), "Left: 2")
    shows(press(page, "Why, or why not", "tab"), "Meets min(Temperature) >= -5")
    page.get_by_role("slider", name="Bound").press("ArrowRight")
    expect(text).to_have_value("min(Temperature) >= -3")
    shows(settle(page), "1 valid and frequent")
    choose(page, "Function", "max")
    expect(text).to_have_value("max(Temperature) >= -3")
    press(page, "Add a constraint")
    assert text.input_value().startswith("max(Temperature) >= -3 and max(Temperature) <= ")
    from_menu(page, "Remove this constraint")
    assert text.input_value().startswith("max(Temperature) <= ")
    fill(page, "Constraint", "avg(Temprature) < 3")
    expect(page.get_by_role("alert")).to_contain_text('Did you mean "Temperature"?')
    expect(text).to_have_value("avg(Temprature) < 3")


def test_the_language_is_explained_where_it_is_typed(visit):
    text = visit("constraints").get_by_role("textbox", name="Constraint")
    expect(help_beside(text)).to_contain_text("Join several with and")


def test_each_view_of_an_example(visit):
    page = choose(visit("constraints"), "Example", "Example 4.1")
    shows(page, "Erratum: The thesis gives c an expected support of 1.4")
    shows(press(page, "Class and order", "radio"), "Once an itemset is invalid, so is every superset.")
    shows(press(page, "Lattice", "radio"), "spared by the constraint")
    shows(press(page, "Strategies", "radio"), "Each found 7 itemsets")
    press(page, "Lesson", "radio").get_by_label("Jump to").select_option(label="Mine {e}")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    shows(page, "The {c}-projected tree is never built")
    page.keyboard.press("End")
    shows(page, "3 checks made, 6 skipped and 2 projections never built")


def test_each_view_says_what_to_try_when_nothing_is_frequent(visit):
    page = fill(press(visit("constraints"), "minsup ="), "Minimum count", 99)
    page.keyboard.press("Escape")
    for view in ("Class and order", "Lattice", "Strategies", "Results"):
        expect(press(page, view, "radio").locator(".ufim-note")).to_contain_text("Lower")


def from_menu(page, option, nth=0, menu="More"):
    page.get_by_role("button", name=menu).nth(nth).click()
    return press(page, option, "menuitem")


def test_boxes_build_quantifiers_categories_and_logic(visit):
    page = visit("constraints?data=garage&where=sum(price)<300")
    text = page.get_by_role("textbox", name="Constraint")
    shows(page, "Anti-monotone. Alone, it removes")
    choose(page, "Function", "any")
    expect(text).to_have_value("any(system == 'engine')")
    choose(page, "Values", "wheels")
    expect(text).to_have_value("any(system in ('engine', 'wheels'))")
    from_menu(page, "And another test", 1)
    assert text.input_value().startswith("any(system in ('engine', 'wheels') and price <= ")
    from_menu(page, "Remove this test", 2)
    from_menu(page, "Or another constraint")
    assert text.input_value().startswith("any(system in ('engine', 'wheels')) or max(price) <= ")
    shows(page, "Neither monotone nor anti-monotone")
    from_menu(page, "Not this group", menu="This group")
    from_menu(page, "Remove this constraint", 2)
    expect(text).to_have_value("not any(system in ('engine', 'wheels'))")
    shows(page, "Anti-monotone")


def test_an_empty_result_offers_the_smallest_change_and_two_constraints_are_compared(visit):
    page = fill(visit("constraints?data=garage"), "Constraint", "any(system == 'exhaust') and sum(price) < 100")
    shows(page, "from sum(price) < 100 to sum(price) <= 190")
    shows(press(page, "Make that change"), "1 valid and frequent")
    press(press(page, "Compare two", "tab"), "Pin this constraint")
    fill(page, "Constraint", "max(price) <= 30")
    shows(page, "Only the pinned one keeps 1: any(system == 'exhaust') and sum(price) <= 190")
    shows(page, "Only this one keeps 2: max(price) <= 30")
    shows(press(page, "Swap them"), "Only the pinned one keeps 2")


def pick(page, label, option):
    """Without `choose`'s Escape, which would clear a box that may be empty."""
    page.get_by_role("combobox", name=label).click()
    return press(page, option, "option")


def test_an_attribute_names_groups_or_replaces_the_items(visit):
    page = press(visit("data"), "Attributes", "tab")
    expect(pick(page, "Never together", "system").get_by_role("alert")).to_contain_text("which is over 1")
    shows(pick(press(visit("data"), "Attributes", "tab"), "Replace items by", "system"), "7 items")
    page = pick(press(visit("data"), "Attributes", "tab"), "Show items by", "system")
    fill(go_to(page, "Constraints"), "Constraint", "all(item == 'tyres')")
    shows(press(page, "Why, or why not", "tab"), "{wheels (tyres)} is in the result")
