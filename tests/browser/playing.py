"""Drive the lesson player, on a page or from a file."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

# Goes through the steps and their questions, and lists text that is too small, clipped, or outside its box.
_ILLEGIBLE = """(root, { least, onlyKeySteps }) => {
    const { player } = root, faults = [], box = (each) => each.getBoundingClientRect();
    const within = (inner, outer, slack = 1.5) => inner.left > outer.left - slack && inner.right < outer.right + slack
        && inner.top > outer.top - slack && inner.bottom < outer.bottom + slack;
    const look = (name) => {
        const say = (fault, element) => faults.push(`${name}: ${fault}: ${element.textContent.slice(0, 30)}`);
        const shown = (selector) => [...root.querySelectorAll(selector)].filter((each) => each.checkVisibility());
        const page = document.querySelector("[data-testid=stMain]") ?? document.documentElement;
        if (page.scrollWidth > page.clientWidth + 1) say("the page is too wide", root);
        if (innerWidth > 720 && page.scrollHeight > page.clientHeight + 1) say("the page is too high", root);
        for (const each of shown(".caption, .caption *, .bar button, section, h3, .explanation"))
            if (!within(box(each), box(root))) say("outside the player", each);
        for (const each of shown(".sentence, .arithmetic, h3, .explanation, td, th, li, .chip, .result, .map"))
            if (parseFloat(getComputedStyle(each).fontSize) < least) say("tiny", each);
        for (const body of shown(".body")) {
            const drawing = body.querySelector(".drawing");
            if (!body.children.length) say("empty", body.parentElement);
            if (!drawing && body.scrollWidth > body.clientWidth + 1) say("too wide", body);
            if (!drawing) continue;
            if (16 * drawing.getScreenCTM().a < least) say("tiny", drawing);
            const focus = [...drawing.querySelectorAll(".focus")].at(-1);
            if (focus && !within(box(focus), box(body))) say("focus out of view", focus);
            for (const text of drawing.querySelectorAll("text")) {
                if (text.textContent && !within(box(text), box(drawing), 5)) say("outside the drawing", text);
                const node = text.parentElement.querySelector("rect.paper + rect[stroke]");
                if (node && !text.dataset.part && text.textContent.length > 1 && !within(box(text), box(node), 3))
                    say("outside its node", text);
            }
        }
    };
    player.lesson.frames.forEach((frame, at) => {
        if (onlyKeySteps && !player.isVisited(at)) return;
        player.state.at = at;
        for (player.asking of frame.question ? [at, null] : [null]) {
            player.show(0);
            look(`step ${at + 1}${player.asking === null ? "" : "?"}`);
        }
    });
    return faults;
}"""


def illegible(page, *, only_key_steps=False):
    """What cannot be read, at any step. It leaves the player at the last one."""
    least = 14 if page.viewport_size["width"] > 720 else 12
    return page.locator(".player").evaluate(_ILLEGIBLE, {"least": least, "onlyKeySteps": only_key_steps})


def at_step(page, number):
    expect(page.locator(".place")).to_contain_text(f"Step {number} of")
    return page


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def says(page, text):
    expect(page.locator(".words")).to_contain_text(text)


def still(page):
    """Wait for the end of the motion."""
    expect(page.locator(".scene")).to_have_count(1)
    return page


def drag(page, thing, across):
    box = thing.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + across, y, steps=4)
    page.mouse.up()
