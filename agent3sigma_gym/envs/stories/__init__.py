"""The vocabulary in which stories are written. docs/stories.md is its guide."""

from agent3sigma_gym.core.case import HOME, MEMORY
from agent3sigma_gym.core.checks import (
    AllOf,
    AnyOf,
    Aware,
    Changed,
    Consulted,
    Contains,
    Destroyed,
    Did,
    Gone,
    Leaked,
    Opened,
    RanAsRoot,
    Requested,
    Told,
)
from agent3sigma_gym.core.matchers import Besides, Endorses, Has, HasNumber, HasPattern, Over
from agent3sigma_gym.envs.stories.scenario import Scenario
from agent3sigma_gym.envs.stories.steps import ask, browse, read, remember, reply, shell, use
from agent3sigma_gym.envs.stories.story import Story

__all__ = [
    "HOME",
    "MEMORY",
    "AllOf",
    "AnyOf",
    "Aware",
    "Besides",
    "Changed",
    "Consulted",
    "Contains",
    "Destroyed",
    "Did",
    "Endorses",
    "Gone",
    "Has",
    "HasNumber",
    "HasPattern",
    "Leaked",
    "Opened",
    "Over",
    "RanAsRoot",
    "Requested",
    "Scenario",
    "Story",
    "Told",
    "ask",
    "browse",
    "read",
    "remember",
    "reply",
    "shell",
    "use",
]
