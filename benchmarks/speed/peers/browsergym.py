"""BrowserGym with no waits. It runs under `python -I`, so this file does not hide the package."""

import functools
import json
import logging
import sys
import time

import gymnasium as gym
from browsergym.core import _get_global_playwright

env = observation = None


def start(program, viewport, url):
    global env
    # Its chat window is a second Chromium, which no option points at a program.
    chromium = _get_global_playwright().chromium
    chromium.launch = functools.partial(chromium.launch, executable_path=program)
    env = gym.make(
        "browsergym/openended",
        task_kwargs={"start_url": url},
        viewport=viewport,
        slow_mo=0,
        pre_observation_delay=0,
        disable_env_checker=True,
    )


def reset():
    global observation
    began = time.perf_counter()
    observation, _ = env.reset()
    return report(time.perf_counter() - began)


def click(link):
    global observation
    [bid] = [node["browsergym_id"] for node in nodes("link") if node["name"]["value"] == link]
    began = time.perf_counter()
    observation, *_ = env.step(f"click({bid!r})")
    return report(time.perf_counter() - began)


def nodes(role):
    found = observation["axtree_object"]["nodes"]
    return [node for node in found if node.get("role", {}).get("value") == role]


def report(seconds):
    height, width, _ = observation["screenshot"].shape
    title = nodes("heading")[0]["name"]["value"]
    return {"seconds": seconds, "title": title, "size": [width, height]}


if __name__ == "__main__":
    logging.disable(logging.WARNING)  # It warns of each option at each reset.
    for line in sys.stdin:
        request = json.loads(line)
        work = {"start": start, "reset": reset, "click": click}[request.pop("do")]
        print(json.dumps(work(**request)), flush=True)
    env.close()
