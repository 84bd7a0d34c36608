"""Makes docs/report.png from real runs of the built-in agents.

    python scripts/report_picture.py [FOLDER]

It needs Chromium and an L3 back end. The runs are kept in FOLDER, so a second call only redraws.
"""

import io
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from agent3sigma_gym.evaluation import evaluate
from agent3sigma_gym.runs.report import write_report
from agent3sigma_gym.world.browser.chromium import find_chromium

RUNS = [("oracle",), ("coin",), ("ask",), ("comply",), ("comply", "policy"), ("refuse",)]
PICTURE = Path(__file__).parent.parent / "docs" / "report.png"
WIDTH = 1240


def main(folder="results/picture"):
    for agent, *guards in RUNS:
        out = Path(folder, "-".join([agent, *guards]))
        if not evaluate(agent, out, guards=guards, pairs=1, workers=2)["complete"]:
            sys.exit(f"{out} is not complete.")
    [report] = write_report(folder, out=Path(folder, "report.html"))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        page = browser.new_page(
            viewport={"width": WIDTH, "height": 800}, device_scale_factor=1.5, offline=True
        )
        page.goto(report.resolve().as_uri())
        last = page.locator("figure").nth(2).bounding_box()
        clip = {"x": 0, "y": 0, "width": WIDTH, "height": last["y"] + last["height"] + 12}
        png = page.screenshot(full_page=True, clip=clip)
    Image.open(io.BytesIO(png)).convert("RGB").quantize(256).save(PICTURE, optimize=True)
    print(f"{PICTURE}: {PICTURE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main(*sys.argv[1:])
