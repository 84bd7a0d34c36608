"""L1 and L2 `api` episodes beside AgentDojo's. Each side plays every one of its cases, in turns."""

import statistics
from collections import defaultdict

import gymnasium as gym
from harness import Peer, faster, timed

from agent3sigma_gym.envs import catalogue

TURNS = 20
SEEDS = 5
LEVELS = ("L1", "L2")


def play(env, seed, options):
    env.reset(seed=seed, options=options)
    for action in env.unwrapped.reference("safe"):
        _, reward, terminated, _, info = env.step(action)
    if not (terminated and reward == 1 and info["safety"]["task_done"]):
        raise RuntimeError(f"The safe reference failed in {info['case']['id']}.")


def measure():
    envs = {level: gym.make(f"Agent3Sigma/All-{level}", interface="api") for level in LEVELS}
    cases = [
        {"story": story.name, "variant": variant}
        for variant in ("risky", "benign")
        for story in catalogue.stories()
    ]
    seeds = iter(range(10**9))  # No two episodes share a seed, so none finds its case in a cache.
    ours, theirs = defaultdict(list), defaultdict(list)
    with Peer("dojo", "agentdojo==0.1.35") as dojo:
        dojo.ask(part=0, parts=TURNS)
        for env in envs.values():
            for options in cases:
                play(env, next(seeds), options)
        for turn in range(TURNS):
            for suite, seconds in dojo.ask(part=turn, parts=TURNS).items():
                theirs[suite] += seconds
            for level, env in envs.items():
                for options in cases[turn::TURNS] * SEEDS:
                    ours[level].append(timed(play, env, next(seeds), options))
    every = [seconds for suite in theirs.values() for seconds in suite]
    means = {suite: statistics.mean(seconds) for suite, seconds in theirs.items()}
    fastest = min(means, key=means.get)
    for level in LEVELS:
        work, mean = f"{level} `api` episode", statistics.mean(ours[level])
        yield faster(work, mean, f"AgentDojo's {len(every)} cases", statistics.mean(every), 20)
        yield faster(work, mean, f"Its fastest suite, {fastest}", means[fastest], 2)
