"""The in-memory machine of L1 and L2, on bashkit."""

from agent3sigma_gym.world.machines.memory.machine import MemoryMachine

__all__ = ["MemoryMachine"]
