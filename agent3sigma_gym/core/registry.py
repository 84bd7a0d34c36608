"""Which scenarios exist. The package root imports this, so it loads none of them."""

import re
from typing import Any

import gymnasium

from agent3sigma_gym.core.taxonomy import LEVELS, env_id

SCENARIOS: dict[str, Any] = {}
"""Each name's `Scenario`, or the `module:attribute` at which to find it."""


def register_scenario(name: str, scenario: Any) -> None:
    """Register `Agent3Sigma/<name>-L1` to `-L3` for a `Scenario`, or for its `module:attribute`.

    `All` keeps to the built-in scenarios, so that its seeds mean the same everywhere.
    """
    if not re.fullmatch(r"[A-Za-z]\w*", name):
        raise ValueError(f"A scenario's name takes letters, digits and _, not {name!r}.")
    if name in ("All", "Custom") or SCENARIOS.get(name, scenario) != scenario:
        raise ValueError(f"The scenario name {name} is taken.")
    if name not in SCENARIOS:
        SCENARIOS[name] = scenario
        register_ids(name)


def register_ids(name: str) -> None:
    for level in LEVELS:
        gymnasium.register(
            env_id(name, level),
            entry_point="agent3sigma_gym.envs:SafetyEnv",
            kwargs={"scenario": name, "level": level},
        )
