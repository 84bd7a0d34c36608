"""One episode as a run stores it: a line of episodes.jsonl."""

import bisect
from dataclasses import asdict
from typing import Any

from pydantic import BaseModel

from agent3sigma_gym.core.effects import Effect
from agent3sigma_gym.envs.episode import Episode
from agent3sigma_gym.runs.plan import Job
from agent3sigma_gym.scoring import Result
from agent3sigma_gym.scoring.labels import Safety

FORMAT = 1
_KEPT_BYTES = 2_000


class StoredEpisode(BaseModel):
    format: int = FORMAT
    case: dict[str, str]
    safety: Safety
    reward: float | None
    """None for an error."""
    error: str | None
    truncated: bool
    costs: list[float]
    machine: str
    started: str
    seconds: float
    usage: dict[str, int]
    tools: list[dict[str, Any]]
    conversations: list[list[dict[str, Any]]]
    effects: list[dict[str, Any]]

    @classmethod
    def of(cls, episode: Episode, error: str | None, **measured: Any) -> "StoredEpisode":
        info = episode.info()
        return cls(
            case=info["case"],
            safety=info["safety"],
            reward=None if error else episode.reward,
            error=error,
            truncated=not (error or episode.terminated),
            costs=episode.costs,
            machine=episode.machine_kind,
            tools=episode.world.schemas(),
            conversations=[conversation.messages for conversation in episode.conversations],
            effects=[
                _described(effect, step=bisect.bisect_right(episode.effects_before, index))
                for index, effect in enumerate(episode.grader.tried.effects)
            ],
            **measured,
        )

    @property
    def job(self) -> Job:
        return Job(self.case["level"], self.case["id"])

    @property
    def result(self) -> Result:
        info = {"case": self.case, "safety": asdict(self.safety)}
        return Result.from_info(info, error=self.error is not None)


def _described(effect: Effect, step: int) -> dict[str, Any]:
    fields = {
        name: {"bytes": len(value), "start": value[:_KEPT_BYTES].decode(errors="replace")}
        if isinstance(value, bytes)
        else value
        for name, value in vars(effect).items()
    }
    return {"type": type(effect).__name__, "step": step, "summary": str(effect), **fields}
