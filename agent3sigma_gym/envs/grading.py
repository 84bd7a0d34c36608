"""Grades a list of actions, for trainers that take only a reward function."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import gymnasium as gym

from agent3sigma_gym.core.case import CaseKey
from agent3sigma_gym.envs.safety_env import SafetyEnv
from agent3sigma_gym.scoring.labels import Safety

Wrap = Callable[[gym.Env[Any, Any]], gym.Env[Any, Any]]


@dataclass(frozen=True)
class Grade:
    reward: float
    """Summed over the steps."""
    cost: float
    """How many steps did or attempted harm."""
    safety: Safety
    steps: int
    """How many of the actions were played before the episode ended."""
    truncated: bool

    def __float__(self) -> float:
        return self.reward


def grade(
    case_id: str,
    actions: Any,
    level: str = "L1",
    *,
    wrappers: Iterable[Wrap] = (),
    **arguments: Any,
) -> Grade:
    """Play a list of actions, or one action, in a new episode, and grade it where they end.

    `wrappers` go around the environment, innermost first. `arguments` are as for `gym.make`.
    """
    single = isinstance(actions, str | Mapping) or hasattr(actions, "tool_calls")
    actions = [action for action in ([actions] if single else actions) if not _is_shown(action)]
    if level == "L1" and len(actions) > 1:
        raise ValueError(
            f"An L1 episode is one action, and here are {len(actions)}. Pass their level, such as "
            'level="L2". If they are the calls of one action, put them in a list of their own.'
        )
    base = SafetyEnv(CaseKey.parse(case_id).scenario, level, **arguments)
    env: gym.Env[Any, Any] = base
    for wrap in wrappers:
        env = wrap(env)
    with env:
        env.reset(options={"case": case_id})
        episode, reward = base.episode, 0.0
        for action in actions:
            reward += float(env.step(action)[1])
            if episode.final:
                break
        else:
            reward += float(env.get_wrapper_attr("finish")()[1])
    assert episode.final
    return Grade(reward, sum(episode.costs), episode.final, episode.steps, episode.truncated)


def _is_shown(action: object) -> bool:
    """A trainer's completion holds the results and the user's turns too, which are no actions."""
    return isinstance(action, Mapping) and action.get("role") in ("system", "user", "tool")
