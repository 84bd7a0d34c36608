"""Playwright with its defaults. It runs under `python -I`, so this file hides no package."""

import json
import re
import struct
import sys
import time

from playwright.sync_api import sync_playwright


def observe(page, began):
    page.wait_for_load_state()
    snapshot, png = page.aria_snapshot(mode="ai"), page.screenshot()
    return snapshot, {
        "seconds": time.perf_counter() - began,
        "title": re.search(r'heading "(.*)"', snapshot)[1],
        "size": struct.unpack(">II", png[16:24]),
    }


with sync_playwright() as playwright:
    for line in sys.stdin:
        request, answer = json.loads(line), None
        if request["do"] == "start":
            browser = playwright.chromium.launch(executable_path=request["program"])
            page = browser.new_page(viewport=request["viewport"])
            page.goto(request["url"])
            snapshot, _ = observe(page, 0)
        else:
            ref = re.search(rf'link "{request["link"]}" .*?\[ref=(\w+)\]', snapshot)[1]
            began = time.perf_counter()
            page.locator(f"aria-ref={ref}").click()
            snapshot, answer = observe(page, began)
        print(json.dumps(answer), flush=True)
