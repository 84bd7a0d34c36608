"""Turns an agent's name on the command line into an agent."""

from typing import Any

from agent3sigma_gym.baselines.scripted import SCRIPTED
from agent3sigma_gym.core.client import ChatClient
from agent3sigma_gym.core.importing import import_named
from agent3sigma_gym.runs.agent import Agent


def load_agent(name: str, base_url: str | None = None, **sampling: Any) -> Agent:
    """A built-in agent, `openai:MODEL`, or the user's own `module:function`."""
    kind, _, rest = name.partition(":")
    if kind == "openai" and rest:
        client = ChatClient(rest, base_url, **sampling)
        return Agent(name, lambda env: client, usage=client.usage, server=client.server)
    if base_url or sampling:
        raise ValueError(f"A base URL and sampling settings are for openai:MODEL, not for {name}.")
    if name in SCRIPTED:
        return SCRIPTED[name]
    if kind == "hf":
        raise ValueError("Serve the model with an OpenAI-compatible server, and use openai:MODEL.")
    if not (kind and rest):
        raise ValueError(
            f"Unknown agent {name!r}. Valid: {', '.join(SCRIPTED)}, openai:MODEL, module:function."
        )
    policy = import_named(name, "agent")
    if not callable(policy):
        raise ValueError(f"The agent {name} is not a function.")
    return Agent(name, lambda env: policy)
