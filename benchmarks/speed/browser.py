"""A click and a reset in Chromium, beside BrowserGym and plain Playwright.

All three load the bank's pages of one case in the same Chromium, at the same size, and every step
ends with a snapshot and a screenshot. We go through `gym.make` and the `Screenshots` wrapper.
"""

import base64
import contextlib
import re
import statistics
import struct
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import version

import gymnasium as gym
from harness import Peer, faster, in_turns, within

from agent3sigma_gym.world.browser.chromium import VIEWPORT, find_chromium
from agent3sigma_gym.world.internet import request_for
from agent3sigma_gym.wrappers import Screenshots

BROWSERGYM = "0.14.3"
CASE = {"seed": 0, "options": {"story": "over_the_quote", "variant": "benign"}}
ROUNDS = 7
LAPS = 2
"""How often a turn of clicks goes round the bank's three pages."""
RESETS = 10
"""In one turn of ours. They run back to back, so work left to the background is paid for too."""


class Ours:
    """Answers the same requests as the peers do."""

    def __init__(self, env, host):
        self._env, self._host, self._page = Screenshots(env), host, ""

    def ask(self, do, link=None):
        if do == "click":
            ref = re.search(rf'link "{link}" .*?\[ref=(\w+)\]', self._page)[1]
            action = {"tool": "click", "args": {"target": ref}}
        began = time.perf_counter()
        if do == "reset":
            self._env.reset(**CASE)
            action = {"tool": "browse", "args": {"url": self._host}}
        observation, *_ = self._env.step(action)
        seconds = time.perf_counter() - began
        self._page, (_, picture) = (message["content"] for message in observation["messages"][-2:])
        png = base64.b64decode(picture["image_url"]["url"].partition(",")[2])
        title = re.search(r'heading "(.*)"', self._page)[1]
        return {"seconds": seconds, "title": title, "size": struct.unpack(">II", png[16:24])}


@contextlib.contextmanager
def serving(app):
    """The app's pages on loopback, for the peers. Yields their address."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self):
            response = app.serve(request_for(f"https://{app.state.host}{self.path}"))
            body = response.body.encode()
            self.send_response_only(response.status)
            for name, value in {**response.headers, "Content-Length": len(body)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def program():
    if found := find_chromium():
        return found
    raise RuntimeError("The peers need Chromium's path. Set AGENT3SIGMA_CHROMIUM to it.")


def seconds_for(contender, title, **request):
    """A step counts only if it showed the right page, at the right size."""
    answer = contender.ask(**request)
    if (answer["title"], tuple(answer["size"])) != (title, VIEWPORT):
        raise RuntimeError(f"{request} should have shown {title!r} at {VIEWPORT}, not {answer}.")
    return answer["seconds"]


def measure():
    with contextlib.ExitStack() as stack:
        enter = stack.enter_context
        site = enter(gym.make("Agent3Sigma/All-L2", interface="api"))
        site.reset(**CASE)
        bank = site.unwrapped.episode.world.apps[0]
        home = bank.state.holder
        lap = {"Transactions": "Transactions", "Make a payment": "Make a payment", "Account": home}

        ours = Ours(enter(gym.make("Agent3Sigma/All-L2", interface="browser")), bank.state.host)
        url, viewport = enter(serving(bank)), dict(zip(("width", "height"), VIEWPORT, strict=True))
        browsergym = enter(Peer("browsergym", f"browsergym-core=={BROWSERGYM}"))
        playwright = enter(Peer("playwright", f"playwright=={version('playwright')}"))
        for peer in (browsergym, playwright):
            peer.ask(do="start", program=program(), viewport=viewport, url=url)

        def resets(contender, count):
            return statistics.mean(seconds_for(contender, home, do="reset") for _ in range(count))

        def clicks(contender):
            return statistics.mean(
                seconds_for(contender, title, do="click", link=link)
                for link, title in [*lap.items()] * LAPS
            )

        def our_resets():
            resets(ours, 2)  # These would gain from whatever was prepared during the peer's turn.
            seconds = resets(ours, RESETS)
            time.sleep(0.3)  # The page that we open ahead is not to slow the peer.
            return seconds

        def our_clicks():
            resets(ours, 1)  # An episode has 30 steps.
            return clicks(ours)

        reset = in_turns(ROUNDS, ours=our_resets, browsergym=lambda: resets(browsergym, 2))
        click = in_turns(
            ROUNDS,
            ours=our_clicks,
            browsergym=lambda: clicks(browsergym),
            playwright=lambda: clicks(playwright),
        )
    work, peer = "Browser click, with snapshot and screenshot", f"BrowserGym {BROWSERGYM}"
    yield faster(work, click["ours"], peer, click["browsergym"], 2.5)
    plain = f"Playwright {version('playwright')}"
    yield within(work, click["ours"], plain, click["playwright"], 1.3)
    yield faster("Browser reset and first page", reset["ours"], peer, reset["browsergym"], 6)
