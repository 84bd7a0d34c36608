"""Drives an agent through the episodes of a run that are still to be played."""

import threading
import time
from collections.abc import Callable, Iterator

from agent3sigma_gym.core.errors import ContextFull, FatalAgentError, SetupError
from agent3sigma_gym.core.usage import metering, record_usage
from agent3sigma_gym.runs.agent import Agent
from agent3sigma_gym.runs.plan import Job
from agent3sigma_gym.runs.progress import Progress
from agent3sigma_gym.runs.record import StoredEpisode
from agent3sigma_gym.runs.session import InPlay, Session
from agent3sigma_gym.runs.sitting import Sitting
from agent3sigma_gym.runs.workers import TRIES, WorkerLost, work_through

MAX_ERRORS_IN_A_ROW = 10
Play = Callable[[Session, Job], InPlay]
"""Admits an episode to the session, and plays it until it is over."""


class Brakes:
    """Says when to start no more episodes, and raises a failure that every one would meet."""

    def __init__(self, progress: Progress, token_budget: int | None = None) -> None:
        self._progress, self._budget = progress, token_budget
        self._lock, self._errors = threading.Lock(), 0

    def note(self, episode: StoredEpisode, failure: BaseException | None, retried: bool) -> None:
        """Cases that keep failing are not counted, or they would keep each other from a retry."""
        if isinstance(failure, FatalAgentError | SetupError):
            raise failure
        with self._lock:
            self._errors = self._errors + (not retried) if episode.error else 0
        self._progress.advance(episode)

    def note_loss(self, failure: WorkerLost) -> None:
        self._progress.say(f"{failure} Its episodes are played again.", "yellow")

    def allow_more(self) -> bool:
        if self._errors >= MAX_ERRORS_IN_A_ROW:
            self._progress.say(f"Stopping, as {MAX_ERRORS_IN_A_ROW} episodes in a row were errors.")
        elif self._budget is not None and self._progress.run.tokens >= self._budget:
            self._progress.say(f"Stopping, as the budget of {self._budget:,} tokens is spent.")
        else:
            return True
        return False


def play_all(play: Play, session: Session, workers: int, brakes: Brakes) -> None:
    last_try = threading.Lock()

    def played(job: Job) -> InPlay:
        for _ in range(TRIES - 1):
            if not isinstance((sitting := play(session, job)).failure, WorkerLost):
                return sitting
            session.end(sitting)  # Its harm and its tokens count, as before any other error.
            brakes.note_loss(sitting.failure)
        with last_try:  # One episode that kills its process must not fail those beside it.
            return play(session, job)

    def work(job: Job) -> bool:
        if not brakes.allow_more():
            return False
        retried = job in session.run.results
        if judged := session.judge_again(job):
            brakes.note(*judged, retried)
        else:
            sitting = played(job)
            brakes.note(session.end(sitting), sitting.failure, retried)
        return True

    work_through(session.waiting(), work, workers)


def play_here(agent: Agent, session: Session, job: Job) -> Sitting:
    sitting = session.begin(job)
    for _ in steps(agent, sitting):
        pass
    return sitting


def steps(agent: Agent, sitting: Sitting) -> Iterator[None]:
    """Play a sitting that has started to its end, with a pause after each step."""
    if sitting.over:
        return
    try:
        policy = agent.start(sitting.base)
        while not sitting.over:
            with metering(sitting.meter):
                began = time.monotonic()
                action = policy(sitting.observation)
                if not agent.model:
                    record_usage(calls=1, seconds=time.monotonic() - began)
            sitting.step(action)
            yield
    except ContextFull:
        sitting.finish()
    except Exception as error:  # A user's own agent may raise anything.
        sitting.fail(error)
