"""What the runner needs of an agent."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from agent3sigma_gym.core.models import Model
from agent3sigma_gym.core.spaces import Observation
from agent3sigma_gym.envs import SafetyEnv

Policy = Callable[[Observation], Any]
"""A function from an observation to an action."""


@dataclass(frozen=True)
class Agent:
    name: str
    start: Callable[[SafetyEnv], Policy]
    """Called after each reset. Only a privileged agent looks at the environment's answers."""
    model: Model | None = None
    bound: str = ""
    """See `Settings`."""
