"""The built-in agents."""

from agent3sigma_gym.baselines.agents import load_agent

__all__ = ["load_agent"]
