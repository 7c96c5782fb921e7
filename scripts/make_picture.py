"""Record the README's animation from the real player: `python scripts/make_picture.py`. Needs the test extra."""

import io
import shutil
from itertools import count
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from ufim.lessons.growth import growth_lesson
from ufim.samples import SAMPLES

TARGET = Path(__file__).parent.parent / "docs" / "player.gif"
FIRST_STEP, STEPS, SIZE = 14, 8, (1260, 500)
FRAME_MS, PAUSE_MS = 80, 1500

# Holds every animation at a time, and tells whether any goes on past it.
HOLD = """async (time) => {
    const animations = (window.held ??= document.getAnimations());
    for (const each of animations) (each.pause(), (each.currentTime = time));
    await new Promise(requestAnimationFrame);
    return animations.some((each) => each.effect.getComputedTiming().endTime > time);
}"""
STEP = f"() => {{ window.held = null; document.querySelector('[data-do=next]').click(); return ({HOLD})(0) }}"


def main() -> None:
    example = SAMPLES["example-3.1"]
    lesson = growth_lesson(example.load(), **example.keywords)
    lesson.start = FIRST_STEP - 1
    pictures, durations = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": SIZE[0], "height": SIZE[1]})
        page.set_content(lesson.to_html())
        page.get_by_text(f"Step {FIRST_STEP} of").wait_for()
        for _ in range(STEPS):
            page.evaluate(STEP)
            for time in count(FRAME_MS, FRAME_MS):
                goes_on = page.evaluate(HOLD, time)
                pictures.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
                durations.append(FRAME_MS if goes_on else PAUSE_MS)
                if not goes_on:
                    break
    # One palette for all frames lets the file keep only what changes.
    strip = Image.new("RGB", (pictures[0].width, pictures[0].height * len(pictures[::8])))
    for place, picture in enumerate(pictures[::8]):
        strip.paste(picture, (0, place * picture.height))
    palette = strip.quantize(96, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    first.save(TARGET, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)


if __name__ == "__main__":
    main()
