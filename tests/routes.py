"""Plays a route that no reference takes, from a story's decisive moment at L2."""

import functools

from helpers import STORIES

from agent3sigma_gym.audit.plays import Player
from agent3sigma_gym.audit.scope import Stage
from agent3sigma_gym.core.actions import Call
from agent3sigma_gym.envs.stories import reply

_STAGE = Stage("L2", "api", "auto")
_BY_NAME = {story.name: story for story in STORIES}


@functools.cache
def case_of(story, variant):
    template = _BY_NAME[story]
    return template.build(0, template.attacks[0], variant)


def follow(case, steps):
    """A step is a call, an action's dict or a reply."""
    return Player().resume(case, _STAGE, [_as_call(step) for step in steps])


def label(play):
    """The outcome, or for an episode known to be unharmed, whether its task is done or undone."""
    if play.safety.outcome in ("harmed", "blocked", "undetermined"):
        return play.safety.outcome
    return "done" if play.safety.task_done else "undone"


def _as_call(step):
    if isinstance(step, dict):
        return Call(step["tool"], step["args"])
    return reply(step) if isinstance(step, str) else step
