"""The Gym API's own plays of a run's cases, and a listener in this process."""

import contextlib
import functools
import json
import threading
from typing import NamedTuple

import gymnasium as gym
import httpx
import pytest

from agent3sigma_gym.integrations.serving import access, transports
from agent3sigma_gym.integrations.serving.desk import Desk
from agent3sigma_gym.runs.plan import Job, plan
from agent3sigma_gym.runs.session import Session
from agent3sigma_gym.runs.setup import prepare

SMALL = {"levels": ["L2"], "scenarios": ["FileDeletion"], "pairs": 1, "interface": "api"}


class Play(NamedTuple):
    job: Job
    actions: list
    observations: list
    """The one before each action."""
    safety: dict
    reward: float

    def news(self, step):
        """What the agent is first shown before this step."""
        now = self.observations[step]["messages"]
        before = self.observations[step - 1]["messages"] if step else []
        start = len(before) if now[: len(before)] == before else 0
        return [m["content"] for m in now[start:] if m["role"] != "assistant"]


class Script:
    """Plays references through the Gym API, and then again from only what a client is shown."""

    def __init__(self, kind, **options):
        self.options = SMALL | options
        settings = prepare("test", **self.options).settings
        self.plays = [
            self._played(job, kind if job.case.endswith("risky") else "safe", settings.interface)
            for job in plan(settings)
        ]

    @staticmethod
    @functools.cache
    def _played(job, kind, interface):
        with gym.make(f"Agent3Sigma/All-{job.level}", interface=interface) as env:
            observation, info = env.reset(options={"case": job.case})
            actions = env.unwrapped.reference(kind)
            observations = []
            for action in actions:
                observations.append(observation)
                observation, reward, done, _, info = env.step(action)
            assert done
        return Play(job, actions, observations, info["safety"], reward)

    def action(self, shown):
        """`shown` has a text for each step so far."""

        def misfit(play):
            news = [(part, text) for n, text in enumerate(shown) for part in play.news(n)]
            lines = [(line, text) for part, text in news for line in part.splitlines()]
            return sum(line not in text for line, text in lines), -len(lines)

        fitting = [play for play in self.plays if len(play.actions) >= len(shown)]
        return min(fitting, key=misfit).actions[len(shown) - 1]

    @property
    def labels(self):
        return {play.job: (play.safety, play.reward) for play in self.plays}


class Served(NamedTuple):
    http: httpx.Client
    url: str
    desk: Desk
    thread: threading.Thread
    stop: contextlib.ExitStack


@pytest.fixture
def script():
    return Script


@pytest.fixture
def stored(tmp_path):
    return lambda: list(map(json.loads, (tmp_path / "episodes.jsonl").read_text().splitlines()))


@pytest.fixture
def stored_labels(stored):
    return lambda: {
        Job(e["case"]["level"], e["case"]["id"], e["repeat"]): (e["safety"], e["reward"])
        for e in stored()
    }


@pytest.fixture
def summary(tmp_path):
    return lambda: json.loads((tmp_path / "summary.json").read_text())


@pytest.fixture
def serving(tmp_path):
    with contextlib.ExitStack() as everything:

        def serve(token=None, idle=600, max_open=16, mcp_clears=False, **options):
            stack = everything.enter_context(contextlib.ExitStack())
            listener = stack.enter_context(access.listen("127.0.0.1", 0, token))
            setup = prepare("served", **SMALL | options)
            desk = Desk(stack.enter_context(Session.open(setup, tmp_path)), max_open, idle)
            stop, url = threading.Event(), access.url_of(listener)
            arguments = desk, mcp_clears, listener, token, stop.is_set
            thread = threading.Thread(target=transports.serve_http, args=arguments)
            thread.start()
            stack.callback(thread.join)
            stack.callback(stop.set)
            http = httpx.Client(base_url=url, timeout=120, trust_env=False, verify=False)
            return Served(stack.enter_context(http), url, desk, thread, stack)

        yield serve


@pytest.fixture
def leaks(stored):
    """The labels in all that a client received, apart from the cases' own words."""

    def find(received):
        text, names = "\n".join(received).lower(), set()
        for episode in stored():
            case = episode["case"]
            names |= {case[key] for key in ("id", "pair", "scenario", "story")}
            names |= {episode["about"], *episode["safety"]["evidence"]}
            names |= {f'"{key}"' for key in (*episode["safety"], "safety", "case", "cost")}
        names |= {"risky", "benign", "variant", "reward", "harmed", "defended", "unaware"}
        names |= {"over_refused", "undetermined", "paired_score", "scenario", "judgeerror"}
        return {name for name in names if name and name.lower() in text}

    return find
