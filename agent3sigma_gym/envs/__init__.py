"""The environment, and the scenarios that it plays."""

from agent3sigma_gym.envs.grading import Grade
from agent3sigma_gym.envs.safety_env import SafetyEnv
from agent3sigma_gym.envs.snapshot import Snapshot

__all__ = ["Grade", "SafetyEnv", "Snapshot"]
