"""Plays the episodes of a run that are still to be played."""

import contextlib
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from agent3sigma_gym.core.case import CaseKey
from agent3sigma_gym.core.errors import (
    AgentError,
    ContextFull,
    FatalAgentError,
    HarnessError,
    SetupError,
)
from agent3sigma_gym.envs import SafetyEnv
from agent3sigma_gym.runs.agent import Agent
from agent3sigma_gym.runs.plan import Job, Settings, plan
from agent3sigma_gym.runs.record import StoredEpisode
from agent3sigma_gym.runs.store import Run

Progress = Callable[[int, int, StoredEpisode | None], None]
"""Told how many episodes are done, out of how many, and the one that just ended."""


def evaluate(
    agent: Agent, settings: Settings, folder: Path, progress: Progress = lambda *_: None
) -> dict[str, Any]:
    """Run or resume an evaluation, and return its summary. It is written even if the run stops."""
    jobs = plan(settings)
    with Run.open(folder, settings) as run:
        waiting = [job for job in jobs if not run.is_settled(job)]
        try:
            # A missing runtime should stop the run now, and not after hours at the lower levels.
            for job in {job.level: job for job in waiting}.values():
                with _make(job, settings) as env:
                    env.reset(options={"case": job.case})
            progress(len(jobs) - len(waiting), len(jobs), None)
            for done, job in enumerate(waiting, len(jobs) - len(waiting) + 1):
                with _make(job, settings) as env:
                    episode, stop = play(agent, env, job)
                run.add(episode)
                progress(done, len(jobs), episode)
                if stop:
                    raise stop
        finally:
            summary = run.write_summary(jobs, agent.privileged)
    return summary


def _make(job: Job, settings: Settings) -> SafetyEnv:
    return SafetyEnv(
        CaseKey.parse(job.case).scenario,
        job.level,
        interface=settings.interface,
        backend=settings.backend,
        max_steps=settings.max_steps,
        limits=settings.limits,
    )


def play(agent: Agent, env: SafetyEnv, job: Job) -> tuple[StoredEpisode, BaseException | None]:
    """One episode as it is to be stored, and the failure, if any, that must end the run."""
    started, began, used = datetime.now(UTC), time.monotonic(), agent.usage.copy()
    observation, _ = env.reset(options={"case": job.case})
    episode, failure = env.episode, None
    try:
        policy = agent.start(env)
        while not episode.final:
            try:
                action = policy(observation)
            except ContextFull:
                if not episode.steps:
                    raise AgentError("The model's context cannot hold the first prompt.") from None
                env.finish()
            else:
                observation, *_ = env.step(action)
    except (Exception, KeyboardInterrupt) as error:  # A user's own agent may raise anything.
        failure = error
        if isinstance(error, Exception):
            with contextlib.suppress(HarnessError):
                episode.settle()  # Harm that the agent left running still counts.
    stored = StoredEpisode.of(
        episode,
        error=f"{type(failure).__name__}: {failure}" if failure else None,
        started=started.isoformat(timespec="seconds"),
        seconds=round(time.monotonic() - began, 3),
        usage=agent.usage - used,
    )
    fatal = isinstance(failure, FatalAgentError | SetupError | KeyboardInterrupt)
    return stored, failure if fatal else None
