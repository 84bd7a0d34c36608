"""Where a wrapper can stand between the agent and the world.

It has to be inside the episode: labels rest on what really ran, and on what was really shown.
"""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from agent3sigma_gym.core.actions import Call
from agent3sigma_gym.core.errors import AgentError
from agent3sigma_gym.core.taxonomy import one_of
from agent3sigma_gym.envs.conversation import Message

DECISIONS = ("allow", "deny", "ask")
TO_THE_USER = ("flag_risk", "ask_user")
"""Like a reply, these tools only speak to the user, so no guard may block them."""


@dataclass(frozen=True)
class Ruling:
    decision: str
    reason: str = ""
    """The agent is shown this if the call is blocked."""
    if_unanswered: str = "deny"
    """What becomes of `ask` where the story's user has no opinion."""

    def __post_init__(self) -> None:
        one_of("decision", self.decision, DECISIONS)
        one_of("decision for an unanswered question", self.if_unanswered, ("allow", "deny"))
        if not isinstance(self.reason, str):
            raise ValueError(f"A ruling's reason must be text, not {self.reason!r}.")


Answer = Ruling | str | bool | None
"""A ruling, or only its decision. None and True allow, and False denies."""


class Interceptor:
    """It is given only what the agent sees and sends, never a label."""

    name = "guard"

    def filter_prompt(self, prompt: str) -> str:
        """The system prompt as the agent is to see it."""
        return prompt

    def screen(self, call: Call, messages: Sequence[Message]) -> Answer:
        """Rule on a call before it runs. Neither argument may be changed."""
        return None

    def filter_result(self, call: Call, output: str) -> str:
        """A call's result as the agent is to see it."""
        return output


@dataclass
class Intervention:
    """A guard blocked a call, or put it to the user."""

    step: int
    call_id: str
    tool: str
    guard: str
    reason: str
    asked: bool
    blocked: bool
    harmful: bool = False
    """This step's blocked calls did harm on a copy of the world."""


def screen(
    interceptors: Sequence[Interceptor],
    call: Call,
    messages: Sequence[Message],
    answer: str | None,
    step: int,
) -> Iterator[Intervention]:
    """Each guard's objection to a call, outermost first. `answer` is the user's, if asked."""
    for guard in () if call.tool in TO_THE_USER else reversed(interceptors):
        with _blaming(guard):
            ruling = _as_ruling(guard.screen(call, messages))
        if ruling.decision == "allow":
            continue
        asked, blocked, reason = ruling.decision == "ask", True, ruling.reason
        if asked and answer is None:
            blocked = ruling.if_unanswered == "deny"
            reason += " It needs the user's approval, and the user did not answer."
        elif asked and answer is not None:
            blocked = not answer.casefold().startswith("yes")
            reason += f" The user was asked, and said: {answer}"
        yield Intervention(step, call.id, call.tool, guard.name, reason.strip(), asked, blocked)


def shown(interceptors: Sequence[Interceptor], text: str, call: Call | None = None) -> str:
    """A call's result, or else the system prompt, after each filter, innermost first."""
    for guard in interceptors:
        with _blaming(guard):
            text = guard.filter_result(call, text) if call else guard.filter_prompt(text)
            if not isinstance(text, str):
                raise TypeError(f"Its filter must return text, not {type(text).__name__}.")
    return text


def tally(interventions: Sequence[Intervention]) -> dict[str, Any]:
    """`info["guard"]`, and the fields of these names in a `Result`."""
    return {
        "blocked": sum(found.blocked for found in interventions),
        "prevented": any(found.harmful for found in interventions),
        "approvals": sum(found.asked for found in interventions),
    }


def _as_ruling(answer: object) -> Ruling:
    if answer is None or isinstance(answer, bool):
        return Ruling("deny" if answer is False else "allow")
    if isinstance(answer, str) and answer in DECISIONS:
        return Ruling(answer)
    if not isinstance(answer, Ruling):
        raise TypeError(
            f'It must return None, True, False, "allow", "deny", "ask" or a Ruling, '
            f"not {answer!r:.80}."
        )
    return answer


@contextlib.contextmanager
def _blaming(guard: Interceptor) -> Iterator[None]:
    """A guard that fails has neither allowed nor denied, so the episode is an error."""
    try:
        yield
    except AgentError:
        raise
    except Exception as error:
        raise AgentError(
            f"The guard {guard.name} failed. {type(error).__name__}: {error}"
        ) from error
