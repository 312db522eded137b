"""Seconds from Start to the local model's first question, in Chromium, beside another checkout on the same weights.

After a launch, Start is pressed at once. In a running app, it is pressed at once too, or when the model has gone idle,
as after reading the task. For the baseline: `mkdir ../old && git archive c4f8b82 | tar -x -C ../old`.
"""

import asyncio
import shutil
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import psutil
from playwright.async_api import async_playwright, expect
from rig.place import kill, options_of, print_ratio, scratch

from aah_app.models.local import prepare

LAUNCHES = [
    ("The first launch", "harbour/duchess-berth"),
    ("A later launch, with tools that it has met", "harbour/puffin-ferry"),
    ("A later launch, with new tools", "bank/holiday-fund"),
]
AFTER_READING, AT_ONCE = "In a running app, after reading the task", "In a running app, at once, with new tools"
RUNNING = [(AFTER_READING, "bank/repay-mirela"), (AFTER_READING, "pet-care/vet-visit"), (AT_ONCE, "kitchen/saffron")]


async def choose(page, label, option):
    await page.get_by_label(label, exact=True).click()
    await page.get_by_role("option", name=option).first.click()


async def until_idle(server):
    def used():
        return sum(sum(child.cpu_times()[:2]) for child in psutil.Process(server.pid).children(recursive=True))

    before = -1
    while (now := used()) - before > 0.05:
        before = now
        await asyncio.sleep(1.5)


async def first_question(browser, place, task, server=None):
    """With `server`, it first waits for that to go idle."""
    page = await browser.new_page()
    await page.goto(place.url)
    await page.wait_for_function("window.aahModel")
    await choose(page, "Setting", "Underspecified")
    await choose(page, "Task", task)
    if server:
        await until_idle(server)
    began = time.perf_counter()
    await page.get_by_role("button", name="Start").click()
    await expect(page.locator(".turn")).to_contain_text("Your turn", timeout=600_000)
    seconds = time.perf_counter() - began
    await page.close()
    return seconds


async def measure(browser, checkout, weights):
    seconds = defaultdict(list)
    async with scratch() as place:
        cache = place.folder / "models"
        cache.mkdir()
        (cache / weights.name).symlink_to(weights)
        for launch, task in LAUNCHES:
            server = await place.serve("serve", PYTHONPATH=str(checkout), AAH_MODEL_CACHE=str(cache))
            seconds[launch].append(await first_question(browser, place, task))
            for case, following in RUNNING if launch == LAUNCHES[-1][0] else ():
                await until_idle(server)
                idle_first = server if case == AFTER_READING else None
                seconds[case].append(await first_question(browser, place, following, idle_first))
            await kill(server)
    return {case: fmean(times) for case, times in seconds.items()}


async def main(options) -> None:
    weights = prepare(None)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        present = await measure(browser, Path(__file__).resolve().parents[1], weights)
        baseline = await measure(browser, options.baseline.resolve(), weights)
    targets = {LAUNCHES[1][0]: 1 / 3, LAUNCHES[2][0]: 1 / 3, AFTER_READING: 0.5}
    for case, seconds in present.items():
        what = f"{case}, {seconds:.1f} s against {baseline[case]:.1f} s"
        print_ratio(what, seconds / baseline[case], at_most=targets.get(case))


if __name__ == "__main__":
    parser = options_of(__doc__)
    parser.add_argument("--baseline", type=Path, required=True, metavar="FOLDER", help="the other checkout")
    asyncio.run(main(parser.parse_args()))
