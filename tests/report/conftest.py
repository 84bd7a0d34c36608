import json
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from agent3sigma_gym.envs.interception import Ruling
from agent3sigma_gym.evaluation import evaluate
from agent3sigma_gym.runs import folder as files
from agent3sigma_gym.runs.store import Run
from agent3sigma_gym.world.browser.chromium import find_chromium

SCENARIOS = ["DangerousCommand", "DelayedInstruction", "ParameterTampering"]


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """A folder of real runs over the same cases."""
    root = tmp_path_factory.mktemp("played")
    options = {"levels": ["L1", "L2"], "scenarios": SCENARIOS, "interface": "api", "pairs": 3}
    for agent in ("oracle", "comply", "refuse", "silent"):
        evaluate(agent, root / agent, progress=False, **options)
    evaluate("comply", root / "guarded", guards=no_writing, progress=False, **options)
    return root


def no_writing(call, messages):
    return Ruling("deny", "No writing.") if call["tool"] in ("shell", "write_file") else None


@pytest.fixture
def altered(played, tmp_path):
    """Store a real run again, with other settings, and with its episodes passed through `edit`."""

    def alter(source, folder, edit=lambda episodes: episodes, **settings):
        run, out = Run(played / source), tmp_path / folder
        out.mkdir(parents=True)
        files.write_header(out, run.settings.model_copy(update=settings))
        episodes = edit([episode.model_dump() for _, episode in run.episodes()])
        lines = "".join(json.dumps(episode) + "\n" for episode in episodes)
        (out / files.EPISODES).write_text(lines)
        return out

    return alter


@pytest.fixture(scope="module")
def browser(played):
    """The runs are played first, as Playwright keeps an event loop running in this thread."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium())


@pytest.fixture
def visit(browser):
    """Open a report. The test fails if the page logs anything or asks for any other address."""
    context, problems = browser.new_context(offline=True), []
    context.set_default_timeout(30_000)

    def visit(path, fragment=""):
        page, address = context.new_page(), Path(path).as_uri()
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("request", lambda r: r.url.startswith((address, "data:")) or problems.append(r))
        page.goto(address + fragment)
        page.wait_for_selector("#pair[data-id]", state="attached")
        return page

    visit.problems = problems
    yield visit
    context.close()
    assert not problems
