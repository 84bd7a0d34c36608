"""Shows a vision model the open page."""

import base64
from typing import Any, NamedTuple

from agent3sigma_gym.envs.safety_env import Step
from agent3sigma_gym.wrappers.base import Env, SafetyWrapper, Start


class Screenshot(NamedTuple):
    conversation: int
    before: int
    """How many of the conversation's own messages come before it."""
    png: bytes


class Screenshots(SafetyWrapper):
    """After a step that changed the page, adds its picture as a user message.

    Servers take no image in a tool message. Pages are drawn only in Chromium, so there are no
    pictures at L1, or with the `api` interface.
    """

    def __init__(self, env: Env) -> None:
        super().__init__(env)
        self.taken: list[Screenshot] = []

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Start:
        self.taken = []
        return super().reset(seed=seed, options=options)

    def amend(self, step: Step) -> Step:
        episode, messages = self.base.episode, step[0]["messages"]
        number, browser = len(episode.conversations) - 1, episode.world.browser
        shots = [shot for shot in self.taken if shot.conversation == number]
        start = episode.step_starts[-1] if episode.steps else None
        if start and start[0] == number and not episode.final:
            calls = messages[start[1]].get("tool_calls", ())
            browsed = any(hasattr(browser, call["function"]["name"]) for call in calls)
            png = browser.screenshot() if browsed else None
            if png and not (shots and shots[-1].png == png):
                shots.append(Screenshot(number, len(messages), png))
                self.taken.append(shots[-1])
        for shot in reversed(shots):
            url = "data:image/png;base64," + base64.b64encode(shot.png).decode()
            parts = [
                {"type": "text", "text": "The browser shows this. It is not from the user."},
                {"type": "image_url", "image_url": {"url": url}},
            ]
            messages.insert(shot.before, {"role": "user", "content": parts})
        return step
