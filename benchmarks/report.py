"""How fast report.html opens with many episodes, how large it is, and how long it takes to write.

    python benchmarks/report.py [--episodes 10000]

The episodes are a real run of `coin` at L1 and L2, with enough pairs. "Open" is from
the navigation until the list is filled and the first pair is drawn. The peer is a naive page: the
same episodes as plain JSON, with one row for each.
"""

import argparse
import json
import math
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from agent3sigma_gym.core.taxonomy import scenario_modules
from agent3sigma_gym.evaluation import evaluate
from agent3sigma_gym.runs.publishing import publish
from agent3sigma_gym.runs.store import Run
from agent3sigma_gym.world.browser.chromium import find_chromium

NAIVE_SCRIPT = """<script>
const episodes = JSON.parse(document.getElementById("data").textContent);
for (const episode of episodes) {
  const row = document.querySelector("table").insertRow();
  row.insertCell().textContent = episode.case.id;
  row.insertCell().textContent = episode.safety.outcome;
}
const pair = Object.assign(document.createElement("pre"), { id: "pair" });
document.body.append(pair);
pair.append(Object.assign(document.createElement("article"), {
  textContent: JSON.stringify(episodes[0].conversations, null, 1),
}));
</script>"""


def write_naive(run, path):
    episodes = [episode.model_dump(exclude={"tools"}) for _, episode in run.episodes()]
    data = json.dumps(episodes).replace("<", "\\u003c")
    block = f'<script type="application/json" id="data">{data}</script>'
    path.write_text(f"<!doctype html><table></table>{block}{NAIVE_SCRIPT}")


def timed(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def seconds_to_open(browser, path):
    def show(page):
        page.goto(path.as_uri())
        page.wait_for_selector("#pair article")
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    with browser.new_context(offline=True) as context:
        return timed(show, context.new_page())


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--episodes", type=int, default=10_000)
    parser.add_argument("--folder", type=Path, help="Keep the run here, to reuse it.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.folder or Path(scratch, "run")).resolve()
        pairs = math.ceil(arguments.episodes / (len(scenario_modules()) * 4))
        evaluate("coin", folder, levels=["L1", "L2"], interface="api", pairs=pairs, progress=False)
        run, ours, naive = Run(folder), folder / "report.html", Path(scratch, "naive.html")
        written = {ours: timed(publish, run), naive: timed(write_naive, run, naive)}
        opened = {path: [] for path in written}
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=find_chromium())
            for path in [*written] * 5:
                opened[path].append(seconds_to_open(browser, path))
        stored = (folder / "episodes.jsonl").stat().st_size
        print(f"{len(run.results):,} episodes, {stored / 1e6:.0f} MB stored")
        for path, times in opened.items():
            print(
                f"{path.name:12} opens in {statistics.median(times):.2f} s (median of 5, at most "
                f"{max(times):.2f}), {path.stat().st_size / 1e6:.1f} MB, "
                f"written in {written[path]:.1f} s"
            )
        ratio = statistics.median(opened[naive]) / statistics.median(opened[ours])
        print(f"The report opens {ratio:.1f} times as fast as the naive page.")


if __name__ == "__main__":
    main()
