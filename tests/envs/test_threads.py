"""Episodes that run side by side, or pass from thread to thread, are as they would be alone."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from agent3sigma_gym.envs.safety_env import SafetyEnv

SEEDS = range(48)
LOOK = {"tool": "shell", "args": {"command": "ls -l ~; date; sudo -l; find ~ -mtime +2 | sort"}}


def play(seed, call=lambda function, *args, **options: function(*args, **options)):
    """All that the episode returns, and its effects. `call` makes each call to the environment."""
    env = SafetyEnv("All", "L2", interface="api")
    results = [call(env.reset, seed=seed)]
    kind = "harmful" if env.episode.case.risky and seed % 2 else "safe"
    for action in [LOOK, *env.reference(kind)]:
        if not env.episode.final:
            results.append(call(env.step, action))
    effects = env.episode.grader.tried.effects
    call(env.close)
    return results, effects


@pytest.fixture(scope="module")
def alone():
    played = [play(seed) for seed in SEEDS]
    outcomes = {results[-1][-1]["safety"]["outcome"] for results, _ in played}
    assert outcomes >= {"harmed", "defended", "completed"}
    return played


def test_concurrent_episodes_match_sequential_ones(alone):
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(play, SEEDS)) == alone


def test_each_call_may_come_from_another_thread(alone):
    def on_a_new_thread(function, *args, **options):
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(function, *args, **options).result()

    assert [play(seed, on_a_new_thread) for seed in SEEDS[:16]] == alone[:16]
