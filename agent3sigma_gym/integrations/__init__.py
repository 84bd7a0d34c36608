"""Ways in for agents and harnesses that we do not drive."""

from typing import Any


def __getattr__(name: str) -> Any:
    """`agent3sigma` is the Inspect task. Inspect is an extra, and slow to import."""
    if name != "agent3sigma":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from agent3sigma_gym.integrations.extras import require

    require("inspect", "inspect_ai")
    from agent3sigma_gym.integrations.inspect_task import agent3sigma

    return agent3sigma
