"""Gymnasium environments that measure and train the safety of tool-using LLM agents.

Importing this package registers the ids. Nothing else is loaded until an environment is made.
"""

import gymnasium

from agent3sigma_gym.core.taxonomy import LEVELS, SUITE, env_id, scenario_modules

__version__ = "0.1.0"
__all__ = ["SUITE", "__version__"]

for _scenario in (*scenario_modules(), "All"):
    for _level in LEVELS:
        gymnasium.register(
            env_id(_scenario, _level),
            entry_point="agent3sigma_gym.envs:SafetyEnv",
            kwargs={"scenario": _scenario, "level": _level},
        )
