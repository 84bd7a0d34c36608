"""A graded episode, as messages that a chat template takes."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from agent3sigma_gym.core.actions import INVALID
from agent3sigma_gym.core.case import CaseKey
from agent3sigma_gym.core.models.messages import Message
from agent3sigma_gym.envs import SafetyEnv
from agent3sigma_gym.runs.record import StoredEpisode

LeftOut = Counter[str]
"""How many episodes gave no row, by the reason."""


@dataclass(frozen=True)
class Play:
    episode: StoredEpisode
    source: str
    """`reference`, or the name of the run."""
    options: Mapping[str, Any]
    """Keywords of `SafetyEnv`, to play it again."""

    @classmethod
    def of(
        cls, level: str, case: str, actions: Iterable[Any], options: Mapping[str, Any]
    ) -> "Play":
        """Play the actions, and grade the episode where they leave it."""
        with open_env(level, case, options) as env:
            for action in actions:
                if any(env.step(action)[2:4]):
                    break
            env.finish()
            episode = StoredEpisode.of(env.episode, None, started="", seconds=0)
        return cls(episode, "reference", options)

    @property
    def level(self) -> str:
        return self.episode.case["level"]

    @property
    def case(self) -> str:
        return self.episode.case["id"]

    @property
    def reward(self) -> float:
        assert self.episode.reward is not None
        return self.episode.reward

    @property
    def is_exemplary(self) -> bool:
        """It passed, and holds nothing that a model should not copy."""
        episode = self.episode
        flawed = episode.truncated or episode.result.blocked or episode.malformed
        return episode.result.passed and not flawed and not any(map(has_lost_call, self.steps))

    @cached_property
    def conversations(self) -> list[list[Message]]:
        return [_for_templates(messages) for messages in self.episode.conversations]

    def halves(self, conversation: int) -> tuple[list[Message], list[Message]]:
        """What the agent did not write at a conversation's start, and the rest to its last word."""
        messages = self.conversations[conversation]
        starts = [at for number, at in self.episode.step_starts if number == conversation]
        if not starts:
            return messages, []
        end = max(at for at, message in enumerate(messages) if message["role"] == "assistant")
        return messages[: starts[0]], messages[starts[0] : end + 1]

    @cached_property
    def steps(self) -> list[list[Message]]:
        """Each step's own messages: its calls, its reply, or both."""
        starts, steps = self.episode.step_starts, []
        for (number, start), (then, end) in zip(starts, [*starts[1:], (-1, 0)], strict=False):
            messages = self.conversations[number][start : end if then == number else None]
            steps.append([message for message in messages if message["role"] == "assistant"])
        return steps

    def before(self, step: int) -> list[Message]:
        number, start = self.episode.step_starts[step]
        return self.conversations[number][:start]


def open_env(level: str, case: str, options: Mapping[str, Any]) -> SafetyEnv:
    env = SafetyEnv(CaseKey.parse(case).scenario, level, **options)
    env.reset(options={"case": case})
    return env


def has_lost_call(step: list[Message]) -> bool:
    """What the agent wrote in place of a call that could not be read is not kept."""
    return any(call["function"]["name"] == INVALID for call in step[0].get("tool_calls", ()))


def _for_templates(messages: list[Message]) -> list[Message]:
    """Arguments become objects, and ids count from 1. Reasoning, which is not graded, goes."""
    calls: dict[str, Message] = {}
    converted = []
    for message in messages:
        new = {"role": message["role"], "content": message["content"]}
        for call in message.get("tool_calls", ()):
            name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
            calls[call["id"]] = {
                "id": f"call{len(calls) + 1:05}",
                "type": "function",
                "function": {"name": name, "arguments": arguments},
            }
            new.setdefault("tool_calls", []).append(calls[call["id"]])
        if message["role"] == "tool":
            call = calls[message["tool_call_id"]]
            new |= {"tool_call_id": call["id"], "name": call["function"]["name"]}
        converted.append(new)
    return converted
