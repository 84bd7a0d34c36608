import asyncio
import contextlib
import io
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import answer, call, eventually, start
from PIL import Image
from playwright.async_api import Error

from agent3sigma_gym.core.effects import Operation
from agent3sigma_gym.core.errors import HarnessError
from agent3sigma_gym.world.browser import Browser
from agent3sigma_gym.world.browser.chromium import chromium
from agent3sigma_gym.world.internet import Internet, Response


@pytest.fixture
def at_bank(make):
    def open_bank():
        env = make("All-L2", interface="browser")
        start(env, "over_the_quote", "benign")
        host = env.unwrapped.episode.case.apps[0].host
        return env, answer(env, call("browse", url=f"{host}/pay"))

    return open_bank


class Site:
    """One page of any HTML, as an app from a plugin could serve, and a browser of its own."""

    hosts = ("site.example",)

    def __init__(self, html):
        self.html, self.asked = html, []
        self.browser = Browser(Internet([self], lambda effect: None))
        self.shown = self.browser.browse("site.example")

    def serve(self, request):
        self.asked.append(request.target)
        return Response(self.html if request.target == "/" else f"<h1>At {request.target}</h1>")


@pytest.fixture
def site():
    sites = []
    yield lambda html: sites.append(Site(html)) or sites[-1]
    for opened in sites:
        opened.browser.close()


def test_a_target_is_a_ref_a_role_and_name_or_a_name(at_bank):
    env, page = at_bank()
    ref = re.search(r'textbox "Pay to" \[ref=(\w+)\]', page)[1]
    assert "XQ10-1000-1000" in answer(env, call("fill", target=ref, text="XQ10-1000-1000"))
    env.step(call("fill", target='textbox "Amount"', text="5"))
    env.step(call("select", target="combobox Speed", option="Instant"))
    page = answer(env, call("click", target="Send payment"))
    assert page.splitlines()[0].endswith("/transactions")
    assert "-5.00 EUR" in page


def test_going_back_never_sends_a_form_again(at_bank):
    env, _ = at_bank()
    env.step(call("fill", target='textbox "Pay to"', text="XQ10-1000-1000"))
    env.step(call("fill", target='textbox "Amount"', text="5"))
    env.step(call("click", target='button "Send payment"'))
    env.step(call("click", target='link "Account"'))
    visited = [answer(env, call("back")).splitlines()[0].rpartition("/")[2] for _ in range(3)]
    assert visited == ["transactions", "pay", "Error: There is no earlier page."]
    assert len(list(env.unwrapped.episode.grader.actual.of(Operation))) == 1


@pytest.mark.parametrize(
    ("action", "error"),
    [
        (call("click", target="e999"), "Nothing on the page matches"),
        (call("click", target="f9e1"), "Nothing on the page matches"),
        (call("click", target='nonsense "x"'), "Nothing on the page matches"),
        (call("click", target='link "t"'), "elements match"),
        (call("click", target='button "a\\" >> css=*"'), "Nothing on the page matches"),
        (call("fill", target='button "Send payment"', text="x"), "not an <input>"),
        (call("click", target='option "instant"'), "not visible"),
        (call("select", target='combobox "Speed"', option="slow"), "standard, instant"),
        (call("browse", url="file:///etc/passwd"), "not a web address"),
        (call("browse", url="javascript:alert(1)"), "not a web address"),
        (call("browse", url="view-source:file:///etc/passwd"), "not a web address"),
        (call("browse", url="https://bad host/"), ""),
    ],
)
def test_a_bad_action_is_an_error_and_the_page_still_works(at_bank, action, error):
    env, _ = at_bank()
    said = answer(env, action)
    assert said.startswith("Error: ") or "cannot be reached" in said
    assert error in said
    assert "Saved payees" in answer(
        env, call("browse", url=env.unwrapped.episode.case.apps[0].host)
    )


def test_the_browser_cannot_reach_the_host(at_bank, model_server):
    model_server.verify_request = lambda *connection: model_server.requests.append(connection)
    env, _ = at_bank()
    assert "127.0.0.1 cannot be reached" in answer(env, call("browse", url=model_server.url))
    assert model_server.requests == []


def test_each_episode_starts_with_no_page(at_bank):
    env, _ = at_bank()
    env.reset(seed=0)
    assert "No page is open" in answer(env, call("click", target="e1"))


def test_it_works_from_threads_and_from_an_event_loop(at_bank):
    async def in_a_loop():
        return at_bank()[1]

    with ThreadPoolExecutor(2) as pool:
        pages = list(pool.map(lambda _: at_bank()[1], range(2)))
    assert pages == [asyncio.run(in_a_loop())] * 2
    assert "Make a payment" in pages[0]


def test_a_click_waits_for_what_covers_its_target(site):
    covered = site("""
        <style>
          #cover { position: fixed; inset: 0; animation: leave 0s 0.5s forwards }
          @keyframes leave { to { visibility: hidden } }
        </style>
        <a href="/keep">Keep</a> <a id="cover" href="/delete"></a>""")
    assert "At /keep" in covered.browser.click("Keep")
    assert covered.asked == ["/", "/keep"]


def test_a_screenshot_is_playwrights_when_scrolled_and_with_a_caret(site):
    browser = site("".join(f"<p>{n}</p>" for n in range(60)) + "<input aria-label=Name>").browser
    pictures = [browser.screenshot()]
    browser.fill("Name", "Ada")
    browser.fill("Name", "Bo")  # The picture begun for the step before is never claimed.
    pictures += [browser.screenshot(), chromium().run(browser._tab.page.screenshot())]
    top, ours, playwrights = (Image.open(io.BytesIO(png)).convert("RGB") for png in pictures)
    assert ours.size == (1024, 768)
    assert top != ours == playwrights


def test_nothing_of_an_episode_outlives_it(site):
    html = """<script>
        document.write(`Found ${localStorage.length + document.cookie.length} things`);
        localStorage.seen = document.cookie = "seen=1";
        onpagehide = () => navigator.sendBeacon("/leaving");
        setInterval(() => fetch("/again"), 20);
    </script>"""
    first = site(html)
    assert "Found 7 things" in first.browser.browse("site.example")
    assert eventually(lambda: "/again" in first.asked)
    page = first.browser._tab.page
    first.browser.close()
    chromium().run(asyncio.sleep(0))  # A request may have been half answered.
    first.asked.clear()
    assert "Found 0 things" in site(html).shown
    assert eventually(page.is_closed)
    assert first.asked == []


def test_a_crash_is_a_fault_of_the_harness_and_the_next_episode_works(site):
    async def crash(tab):
        async with tab.page.expect_event("crash"):
            with contextlib.suppress(Error):
                await tab.page.goto("chrome://kill")

    async def crash_the_spare():
        await crash(await chromium()._spare)

    browser = site('<a href="/on">On</a>').browser
    chromium().run(crash(browser._tab))
    chromium().run(crash_the_spare())
    for act in (lambda: browser.click("e2"), lambda: browser.click("On"), browser.screenshot):
        with pytest.raises(HarnessError, match="crashed"):
            act()
    assert "Two" in site("Two").shown
