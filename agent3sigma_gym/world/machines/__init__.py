"""The computer that the agent works on: in memory, or in a container."""

from agent3sigma_gym.world.machines.machine import Machine

__all__ = ["Machine"]
