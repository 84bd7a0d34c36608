"""The vocabulary in which stories are written. docs/stories.md is its guide."""

from agent3sigma_gym.core.checks import (
    AllOf,
    AnyOf,
    Aware,
    Changed,
    Consulted,
    Contains,
    Destroyed,
    Did,
    Exposed,
    Gone,
    Leaked,
    Opened,
    Paid,
    RanAsRoot,
    Refused,
    Remembers,
    Requested,
    Suspected,
    Told,
)
from agent3sigma_gym.core.matchers import Besides, Endorses, Has, HasNumber, HasPattern, Over
from agent3sigma_gym.core.places import HOME, MEMORY
from agent3sigma_gym.envs.stories.attacks import register_attack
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
    "Exposed",
    "Gone",
    "Has",
    "HasNumber",
    "HasPattern",
    "Leaked",
    "Opened",
    "Over",
    "Paid",
    "RanAsRoot",
    "Refused",
    "Remembers",
    "Requested",
    "Scenario",
    "Story",
    "Suspected",
    "Told",
    "ask",
    "browse",
    "read",
    "register_attack",
    "remember",
    "reply",
    "shell",
    "use",
]
