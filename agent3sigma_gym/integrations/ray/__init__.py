"""Episodes and vector environments on a Ray cluster. docs/ray.md is the manual."""

from agent3sigma_gym.integrations.extras import require

require("ray", "ray")

from agent3sigma_gym.integrations.ray.vector import RayVectorEnv  # noqa: E402

__all__ = ["RayVectorEnv"]
