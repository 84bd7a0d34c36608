"""The environment, and the scenarios that it plays."""

from agent3sigma_gym.envs.safety_env import SafetyEnv

__all__ = ["SafetyEnv"]
