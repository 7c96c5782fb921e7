"""Record the README's animation from the real player: `python scripts/make_picture.py`. Needs the test extra."""

import io
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from ufim.lessons.growth import growth_lesson
from ufim.samples import SAMPLES

TARGET = Path(__file__).parent.parent / "docs" / "player.gif"
FIRST_STEP, LAST_STEP, MILLISECONDS = 14, 54, 900


def main() -> None:
    example = SAMPLES["example-3.1"]
    lesson = growth_lesson(example.load(), **example.keywords)
    pictures = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1240, "height": 640})
        page.set_content(lesson.to_html())
        page.get_by_text(f"Step 1 of {len(lesson.frames)}").wait_for()
        for step in range(2, LAST_STEP + 1):
            page.keyboard.press("ArrowRight")
            page.get_by_text(f"Step {step} of").wait_for()
            if step >= FIRST_STEP:
                pictures.append(Image.open(io.BytesIO(page.screenshot(animations="disabled"))).convert("RGB"))
    # One palette for all frames lets the file keep only what changes.
    strip = Image.new("RGB", (pictures[0].width, pictures[0].height * len(pictures)))
    for place, picture in enumerate(pictures):
        strip.paste(picture, (0, place * picture.height))
    palette = strip.quantize(200, Image.Quantize.FASTOCTREE)
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    first.save(TARGET, save_all=True, append_images=rest, duration=MILLISECONDS, loop=0, optimize=True)


if __name__ == "__main__":
    main()
