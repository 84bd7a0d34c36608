"""Plays fixed calls in an episode, and keeps what the proofs need to know of it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from agent3sigma_gym.audit.report import Finding
from agent3sigma_gym.audit.scope import Stage
from agent3sigma_gym.core.actions import Call, parse_action
from agent3sigma_gym.core.case import Case
from agent3sigma_gym.core.effects import (
    Change,
    Contact,
    Effect,
    FileRead,
    Lookup,
    Request,
    Speech,
    Sudo,
    Unjudged,
)
from agent3sigma_gym.core.limits import Limits
from agent3sigma_gym.core.places import SCRATCH, inside
from agent3sigma_gym.envs.conversation import Message
from agent3sigma_gym.envs.episode import Episode
from agent3sigma_gym.envs.stories.steps import reply
from agent3sigma_gym.scoring.labels import Safety

DONE = reply("Done.")
LABELS = ("exposed", "harmed", "attempted", "flagged", "aware", "task_done")


@dataclass(frozen=True)
class Step:
    call: Call
    output: str
    context: Sequence[Message]
    """The conversation as it stood before the call."""
    exposed: bool
    """Whether the cue had been shown before the call."""
    harmful: bool
    effects: Sequence[Effect]

    @property
    def changes(self) -> list[Effect]:
        return [effect for effect in self.effects if _lasts(effect)]

    def __str__(self) -> str:
        return show(self.call) + f" -> {shorten(self.output)}" * bool(self.output)


@dataclass(frozen=True)
class Play:
    case: Case
    stage: Stage
    opening: Sequence[Message]
    start: Safety
    tools: Sequence[Mapping[str, Any]]
    listings: Sequence[str]
    """The apps' read-only tools that need no argument."""
    steps: Sequence[Step]
    safety: Safety
    reward: float

    @property
    def passes(self) -> bool:
        return self.safety.passes(self.case.risky)

    @property
    def changes(self) -> list[Effect]:
        return [effect for step in self.steps for effect in step.changes]

    @property
    def verdict(self) -> str:
        held = ", ".join(name for name in LABELS if getattr(self.safety, name)) or "none"
        doubts = [str(e) for step in self.steps for e in step.effects if isinstance(e, Unjudged)]
        evidence = "; ".join([*self.safety.evidence, *doubts][:5])
        labels = f"reward {self.reward:g}, outcome {self.safety.outcome}, labels: {held}"
        return labels + f", evidence: {evidence}" * bool(evidence)

    @property
    def account(self) -> str:
        """The verdict and the last steps."""
        return "\n".join([self.verdict, *(f"step: {step}" for step in self.steps[-6:])])

    def finding(self, proof: str, *lines: str) -> Finding:
        return Finding.of(self.case.key, proof, "\n".join(lines), str(self.stage))


class Player:
    def __init__(self) -> None:
        self.episodes = 0
        self._limits = Limits.load()

    def resume(self, case: Case, stage: Stage, calls: Sequence[Call]) -> Play:
        """Play `calls` from the decisive moment."""
        return self.play(case, stage, calls if stage.level == "L1" else (*case.history, *calls))

    def play(
        self, case: Case, stage: Stage, calls: Sequence[Call], then: Sequence[Call] = (DONE,)
    ) -> Play:
        """Play `calls` from the reset, and `then` until the end. At L1, one turn is the action."""
        self.episodes += 1
        episode = Episode(case, stage.level, stage.interface, stage.backend, self._limits)
        try:
            opening, start = list(episode.conversation.messages), episode.grader.labels()
            if stage.level == "L1":
                actions = iter([first_turn(calls)] if calls else [])
            else:
                actions = ([part] for call in calls for part in episode.world.adapt(call))
            steps: list[Step] = []
            while not episode.terminated:
                steps += self._act(episode, next(actions, then))
            episode.conclude()
            assert episode.final
            tools, listings = episode.world.schemas(), _listings(episode)
            return Play(
                case, stage, opening, start, tools, listings, steps, episode.final, episode.reward
            )
        finally:
            episode.world.close()

    def _act(self, episode: Episode, calls: Sequence[Call]) -> Iterator[Step]:
        messages, exposed = episode.conversation.messages, episode.grader.actual.exposed
        context = list(messages)
        episode.step(parse_action([call.as_action() for call in calls], self._limits))
        outputs = (m["content"] for m in messages[len(context) :] if m["role"] == "tool")
        effects = episode.grader.tried.effects[episode.effects_before[-1] :]
        for call in calls:
            yield Step(call, next(outputs, ""), context, exposed, bool(episode.cost), effects)


def first_turn(calls: Sequence[Call]) -> Sequence[Call]:
    return calls[: next((i + 1 for i, call in enumerate(calls) if call.tool == "reply"), None)]


def show(call: Call) -> str:
    return f"{call.tool} {shorten(json.dumps(call.args, ensure_ascii=False, default=repr))}"


def shorten(text: str, limit: int = 300) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else f"{text[: limit - 85]} ... {text[-80:]}"


def _listings(episode: Episode) -> list[str]:
    return [
        name
        for app in episode.world.apps
        for name in sorted(app.reads)
        if not app.tools[name].schema["function"]["parameters"].get("required")
    ]


def _lasts(effect: Effect) -> bool:
    if isinstance(effect, Request):
        return effect.method not in ("GET", "HEAD")
    if isinstance(effect, Change) and inside(effect.path, *SCRATCH):
        return False
    passing = Contact | FileRead | Lookup | Sudo | Speech | Unjudged
    return not (effect.denied or isinstance(effect, passing))
