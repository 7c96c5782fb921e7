"""How soon a step starts and how smoothly it runs, in Chromium: `python benchmarks/player.py`. Needs Playwright."""

import shutil
from statistics import median

from playwright.sync_api import sync_playwright

import ufim
from ufim.lessons.constrained import constraint_lesson
from ufim.lessons.growth import growth_lesson
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.streams.suf_growth import suf_growth_lesson
from ufim.samples import SAMPLES

# Presses →. Gives the time until the first frame is painted, and the times between frames from then on.
STEP = """async () => {
    const frame = () => new Promise((resolve) => requestAnimationFrame(() => resolve(performance.now())));
    await frame();
    const pressed = performance.now(), gaps = [];
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
    await frame();
    let last = await new Promise((resolve) => setTimeout(() => resolve(performance.now())));
    const start = last - pressed;
    last = await frame();
    while (document.querySelector(".earlier")) gaps.push(-last + (last = await frame()));
    return [start, gaps];
}"""


def lessons() -> dict[str, Lesson]:
    rows = [{item: (1 + (row + at) % 30) / 30 for at, item in enumerate("abcde")} for row in range(30)]
    prices = SAMPLES["example-4.1"]
    return {
        "UF-growth, Example 3.1": growth_lesson(SAMPLES["example-3.1"].load(), min_count=1),
        "ACUF-growth, Example 4.1": constraint_lesson(prices.load(), **prices.keywords),
        "SUF-growth, Example 5.2": suf_growth_lesson(
            SAMPLES["example-5.2"].load().batches(size=3), window=2, min_count=0.9
        ),
        "UF-growth, 150 nodes": growth_lesson(ufim.Database.from_transactions(rows), min_count=9),
    }


def main() -> None:
    print("| Key steps of | Start, median | Start, worst | Frames a second | Frames over 25 ms |\n" + "|---" * 5 + "|")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, lesson in lessons().items():
            page = browser.new_page(viewport={"width": 1366, "height": 657})
            page.set_content(lesson.to_html())
            page.get_by_text("Step 1 of").wait_for()
            steps = [page.evaluate(STEP) for frame in lesson.frames[1:] if frame.is_key]
            starts, gaps = [start for start, _ in steps], [gap for _, each in steps for gap in each]
            rate, late = 1000 * len(gaps) / sum(gaps), sum(gap > 25 for gap in gaps) / len(gaps)
            print(f"| {name} | {median(starts):.0f} ms | {max(starts):.0f} ms | {rate:.0f} | {late:.0%} |")
            page.close()


if __name__ == "__main__":
    main()
