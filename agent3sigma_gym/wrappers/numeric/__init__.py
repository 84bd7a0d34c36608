"""A numeric view of the environments, for classic RL."""

from agent3sigma_gym.wrappers.numeric.view import NumericView

__all__ = ["NumericView"]
