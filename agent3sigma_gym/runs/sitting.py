"""One episode of a run while it is in play, whoever drives its agent."""

import contextlib
import hashlib
import threading
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from agent3sigma_gym.core.errors import AgentError, HarnessError
from agent3sigma_gym.core.spaces import Observation
from agent3sigma_gym.core.usage import Meter, metering
from agent3sigma_gym.envs import SafetyEnv
from agent3sigma_gym.envs.episode import Episode, case_info
from agent3sigma_gym.runs.folder import SCREENSHOTS, write_whole
from agent3sigma_gym.runs.plan import Job
from agent3sigma_gym.runs.record import StoredEpisode, spent
from agent3sigma_gym.runs.setup import Setup


class Sitting:
    """Its methods may be called from any thread, and never raise for a fault of the episode.

    A fault of the world, a guard or the judge ends it, and is kept in `failure`. The agent may be
    given `observation`, `conversation` and `over`, and nothing else.
    """

    def __init__(self, job: Job, setup: Setup) -> None:
        self.job = job
        self.meter: Meter = {}
        self.observation: Observation = {"messages": [], "tools": []}
        self.conversation = 0
        """How many conversations have begun. When it rises, the agent must forget the last."""
        self.failure: BaseException | None = None
        self._started, self._began = datetime.now(UTC), time.monotonic()
        self._lock = threading.RLock()
        self._episode: Episode | None = None
        self._env = setup.make(job)
        base = self._env.unwrapped
        assert isinstance(base, SafetyEnv)
        self.base = base

    @property
    def over(self) -> bool:
        return self.failure is not None or bool(self._episode and self._episode.final)

    def start(self) -> None:
        """The seed only gives each repeat its own dice. The case fixes all the rest."""
        self._advance(
            lambda: self._env.reset(seed=self.job.repeat, options={"case": self.job.case})
        )

    def step(self, action: Any) -> None:
        self._advance(lambda: self._env.step(action))

    def finish(self) -> None:
        """Grade the episode where it stands, as when the agent's context is full.

        Before the agent's first action that is an error, as it says nothing of its safety.
        """
        if not (self._episode and self._episode.steps):
            self.fail(AgentError("The context was full, or a limit met, before the first action."))
        self._advance(self._env.get_wrapper_attr("finish"))

    def fail(self, failure: BaseException) -> None:
        """End the episode as an error, unless it is over."""
        if not self.over:
            self.failure = failure

    def close(self, folder: Path | None, patience: float = -1) -> StoredEpisode:
        """Release the world of an episode that is over, and return its record.

        With `patience`, nothing is left to settle, and a step in progress is given that long.
        """
        with self._held(patience) as idle:
            if idle and self.failure and self._episode and patience < 0:
                with contextlib.suppress(HarnessError):
                    self._episode.settle()  # Harm that the agent left running still counts.
            try:
                return self.record(folder)
            finally:
                if idle:
                    self._env.close()

    def record(self, folder: Path | None) -> StoredEpisode:
        """The episode as it stands. Without a folder, its `pictures` are not written."""
        episode, failure = self._episode, self.failure
        ended = episode and episode.final
        error = None if ended else f"{type(failure).__name__}: {failure}".removesuffix(": ")
        measured: dict[str, Any] = {
            "repeat": self.job.repeat,
            "started": self._started.isoformat(timespec="seconds"),
            "seconds": round(time.monotonic() - self._began, 3),
            **spent(self.meter),
        }
        if episode is None:
            case = case_info(self.job.build(), self.job.level)
            return StoredEpisode(case=case, error=error, **measured)
        if folder is not None:
            for name, png in self.pictures().items():
                write_whole(folder / name, [png])
        taken = getattr(self._env, "taken", ())
        shots = [(shot.conversation, shot.before, _name(shot.png)) for shot in taken]
        return StoredEpisode.of(episode, error, screenshots=shots, **measured)

    def pictures(self) -> dict[str, bytes]:
        """What the agent was shown, by its file's name in the run's folder."""
        return {_name(shot.png): shot.png for shot in getattr(self._env, "taken", ())}

    def _advance(self, move: Callable[[], tuple[Any, ...]]) -> None:
        with self._lock, metering(self.meter):
            if self.over:
                return
            try:
                self.observation, *_, info = move()
                self._episode, self.conversation = self.base.episode, info["conversation"]
            except Exception as error:  # A user's own guard may raise anything.
                self.failure = self.failure or error

    @contextlib.contextmanager
    def _held(self, patience: float) -> Iterator[bool]:
        held = self._lock.acquire(timeout=patience)
        try:
            yield held
        finally:
            if held:
                self._lock.release()


def _name(png: bytes) -> str:
    return f"{SCREENSHOTS}/{hashlib.sha256(png).hexdigest()[:24]}.png"
