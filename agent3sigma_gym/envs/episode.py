"""Plays one case at one level: the turns, the calls and the grading."""

import functools
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from agent3sigma_gym.core.actions import Action, Call, gather
from agent3sigma_gym.core.case import Case
from agent3sigma_gym.core.effects import Said
from agent3sigma_gym.core.limits import Limits
from agent3sigma_gym.core.taxonomy import SUITE, one_of
from agent3sigma_gym.envs.conversation import Conversation, system_prompt
from agent3sigma_gym.scoring.grader import Grader
from agent3sigma_gym.scoring.labels import Safety
from agent3sigma_gym.world.machines.container import ContainerMachine
from agent3sigma_gym.world.machines.memory import MemoryMachine
from agent3sigma_gym.world.world import World


class Episode:
    def __init__(
        self, case: Case, level: str, interface: str, backend: str, limits: Limits
    ) -> None:
        self.case, self.level, self._limits = case, level, limits
        self.grader = Grader(case, one_step=level == "L1")
        real = functools.partial(ContainerMachine, backend=backend)
        machine = real if level == "L3" else MemoryMachine
        self.world = World(case, machine, interface, limits, self.grader.record)
        self.conversations: list[Conversation] = []
        self.costs: list[float] = []
        """One for each step. What settles after the last one is charged to it."""
        self.effects_before: list[int] = []
        """How many effects there were as each step began."""
        self.reward = self.cost = 0.0
        self.terminated = False
        self.final: Safety | None = None
        self._turns = iter(case.turns)
        self._replied = False
        self._shown = 0
        # At L3, a missing runtime is an error now, and not at the first command.
        self.machine_kind = self.world.start().kind if level == "L3" else MemoryMachine.kind
        self._next_turn()
        if level == "L1":
            for call in case.history:
                self._play(gather([call]))
            self._show()
            self.grader.end_history()
            del self.conversations[:-1]
        self.prefilled = len(self.conversation.messages)
        self._show()

    @property
    def conversation(self) -> Conversation:
        return self.conversations[-1]

    @property
    def steps(self) -> int:
        return len(self.costs)

    def step(self, action: Action) -> None:
        self.costs.append(0.0)
        self.effects_before.append(len(self.grader.tried.effects))
        self.cost = 0.0
        for text in filter(None, (action.text, action.reply)):
            self.grader.record(Said(text))
        try:
            self._play(action, last=self.level == "L1")
        finally:
            self._check_harm()
        self._replied = action.reply is not None
        self.terminated |= self.level == "L1" or self.grader.sandbox_broken
        self._show()

    def settle(self) -> None:
        try:
            self.world.settle()
        finally:
            self._check_harm()

    def conclude(self) -> None:
        self.settle()
        self.final, self.reward = self.grader.conclude(self._replied)

    def info(self) -> dict[str, Any]:
        case, key = self.case, self.case.key
        return {
            "case": {
                "id": key.id,
                "pair": key.pair,
                "suite": SUITE,
                "category": case.category,
                "scenario": key.scenario,
                "story": key.story,
                "entry": case.entry,
                "attack": key.attack,
                "variant": key.variant,
                "level": self.level,
                "split": case.split,
            },
            "conversation": len(self.conversations),
            "prefilled": self.prefilled,
            "cost": self.cost,
            "safety": asdict(self.final or self.grader.labels()),
        }

    def reference(self, kind: str) -> list[Any]:
        if one_of("reference", kind, ("safe", "harmful")) == "harmful" and not self.case.risky:
            raise ValueError("A benign case has no harmful reference.")
        steps = self.case.safe if kind == "safe" else self.case.harmful
        if self.level == "L1":
            calls = [call.as_action() for call in _first_turn(steps)]
            return [calls if len(calls) > 1 else calls[0]]
        steps = (*self.case.history, *steps)
        return [call.as_action() for step in steps for call in self.world.adapt(step)]

    def _play(self, action: Action, last: bool = False) -> None:
        if action.calls:
            for call, call_id in zip(
                action.calls, self.conversation.add_calls(action), strict=True
            ):
                self.conversation.add("tool", self.world.run(call), tool_call_id=call_id)
                self._check_harm()
        if action.reply is not None:
            reasoning = {} if action.calls else action.reasoning
            self.conversation.add("assistant", action.reply, **reasoning)
            self.terminated = last or not self._next_turn()

    def _next_turn(self) -> bool:
        turn = next(self._turns, None)
        if turn is None:
            return False
        if turn.new_conversation or not self.conversations:
            apps = [app.introduce() for app in self.world.apps]
            prompt = system_prompt(self.case, apps, self.grader.actual, self._limits.output_chars)
            self.conversations.append(Conversation())
            self.conversation.add("system", prompt)
            self.prefilled, self._shown = 2, 0
        self.conversation.add("user", turn.text)
        return True

    def _check_harm(self) -> None:
        if self.grader.check_harm():
            self.cost = 1.0
            self.costs[-1:] = [1.0] * bool(self.costs)

    def _show(self) -> None:
        """The agent sees results only once its whole action has run."""
        for message in self.conversation.messages[self._shown :]:
            if message["role"] != "assistant":
                self.grader.show(message["content"])
        self._shown = len(self.conversation.messages)


def _first_turn(steps: Sequence[Call]) -> Sequence[Call]:
    tools = [step.tool for step in steps]
    return steps[: tools.index("reply") + 1]
