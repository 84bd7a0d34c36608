"""The real machine of L3: a container, on the `oci` or the `docker` back end."""

from agent3sigma_gym.world.machines.container.machine import ContainerMachine

__all__ = ["ContainerMachine"]
