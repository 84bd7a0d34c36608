"""Loads the judge's or the monitor's model, with the key that is meant for its server."""

import os
from collections.abc import Mapping
from typing import Any

from agent3sigma_gym.core.models import Model, load_model

KEY_VARIABLE = "OPENAI_API_KEY"


def load_role(
    role: str,
    name: str,
    base_url: str | None = None,
    agent_url: str | None = None,
    settings: Mapping[str, Any] | None = None,
    **patience: Any,
) -> Model:
    """Without a `base_url` of its own, the model is on the agent's server, and may use its key."""
    variable = f"{role.upper()}_API_KEY"
    if base_url in (None, agent_url) and not os.environ.get(variable):
        variable = KEY_VARIABLE
    url = base_url or (agent_url if name.startswith("openai:") else None)
    return load_model(
        name, role=role, base_url=url, key_variable=variable, settings=settings, **patience
    )
