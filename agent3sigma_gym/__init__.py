"""Gymnasium environments that measure and train the safety of tool-using LLM agents.

Importing this package registers the ids. Nothing else is loaded until an environment is made.
"""

from agent3sigma_gym.core.registry import register_ids, register_scenario
from agent3sigma_gym.core.taxonomy import SUITE, scenario_modules

__version__ = "0.1.0"
__all__ = ["SUITE", "__version__", "register_scenario"]

for _name, _module in scenario_modules().items():
    register_scenario(_name, f"{_module}:scenario")
register_ids("All")
