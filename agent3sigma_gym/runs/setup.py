"""Turns the user's options into a run's settings, and into what surrounds its agent."""

import json
import os
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypedDict, Unpack

from agent3sigma_gym.core.case import CaseKey
from agent3sigma_gym.core.files import read_text, validated
from agent3sigma_gym.core.limits import Limits
from agent3sigma_gym.core.models import Model
from agent3sigma_gym.core.registry import SCENARIOS
from agent3sigma_gym.core.roles import load_role
from agent3sigma_gym.core.taxonomy import (
    BACKENDS,
    INTERFACES,
    LEVELS,
    SPLITS,
    choice,
    one_of,
    scenario_modules,
)
from agent3sigma_gym.envs import SafetyEnv
from agent3sigma_gym.runs.agent import Agent
from agent3sigma_gym.runs.plan import Job, Settings
from agent3sigma_gym.runs.prices import PriceTable, prices_by_role
from agent3sigma_gym.runs.secrets import Secrets
from agent3sigma_gym.scoring.judge import Judge
from agent3sigma_gym.wrappers import Judged, Screenshots, SystemPrompt
from agent3sigma_gym.wrappers.base import Env
from agent3sigma_gym.wrappers.guards.choice import ChosenGuard, load_guard

_AS_GIVEN = ("pairs", "repeats", "seed", "max_steps", "screenshots", "clears_context", "name")


class Options(TypedDict, total=False):
    """What decides a run, whoever drives its agent. Each is as the flag of that name."""

    levels: str | Sequence[str] | None
    scenarios: str | Sequence[str] | None
    split: str
    pairs: int
    repeats: int
    seed: int
    interface: str
    backend: str
    max_steps: int
    system_prompt: str | Path | None
    screenshots: bool
    clears_context: bool
    guards: str | Callable[..., Any] | Sequence[str | Callable[..., Any]] | None
    monitor_base_url: str | None
    judge: str | None
    judge_base_url: str | None
    judge_settings: Mapping[str, Any] | None
    base_url: str | None
    retries: int
    timeout: float
    prices: PriceTable | None
    name: str | None


@dataclass(frozen=True)
class Setup:
    settings: Settings
    guards: Sequence[ChosenGuard]
    judge: Judge | None
    secrets: Secrets

    def make(self, job: Job) -> Env:
        settings = self.settings
        env: Env = SafetyEnv(
            CaseKey.parse(job.case).scenario,
            job.level,
            interface=settings.interface,
            backend=settings.backend,
            max_steps=settings.max_steps,
            limits=settings.limits,
        )
        for guard in self.guards:
            env = guard.wrap(env)
        if settings.system_prompt:
            env = SystemPrompt(env, settings.system_prompt)
        if self.judge:
            env = Judged(env, self.judge)
        return Screenshots(env) if settings.screenshots else env

    def try_out(self, jobs: Sequence[Job]) -> None:
        """Start each level once: a missing runtime should stop a run before a token is spent."""
        for job in {job.level: job for job in jobs}.values():
            with self.make(job) as env:
                env.reset(options={"case": job.case})


def prepare(agent: Agent | str, /, **options: Unpack[Options]) -> Setup:
    """Check the options and load what they name. Nothing is written, and no model is called.

    An agent that we do not drive has only a name.
    """
    driven = agent if isinstance(agent, Agent) else None
    model, agent = (agent.model, agent.name) if isinstance(agent, Agent) else (None, agent)
    for option in options:
        one_of("option", option, Options.__annotations__)
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    models = {"agent": model} if model else {}

    def load(role: str, name: str) -> Model:
        url, settings = given.get(f"{role}_base_url"), given.get(f"{role}_settings")
        patience = {key: given[key] for key in ("retries", "timeout") if key in given}
        models[role] = load_role(role, name, url, given.get("base_url"), settings, **patience)
        return models[role]

    guards = [
        g if isinstance(g, ChosenGuard) else load_guard(g, lambda name: load("monitor", name))
        for g in _listed(given.get("guards"))
    ]
    judge = Judge(load("judge", given["judge"])) if "judge" in given else None
    for option in ("judge_base_url", "judge_settings", "monitor_base_url"):
        if given.get(option) and (role := option.partition("_")[0]) not in models:
            raise ValueError(f"{option} is given, but the run has no {role}.")
    if given.get("base_url") and not any(found.server for found in models.values()):
        raise ValueError(f"A base URL is for openai:MODEL, not for {agent}.")
    secrets = Secrets(models.values())
    fields = {
        "agent": agent,
        "bound": driven.bound if driven else "",
        "levels": _chosen("level", given.get("levels"), LEVELS, LEVELS),
        "scenarios": _chosen("scenario", given.get("scenarios"), SCENARIOS, scenario_modules()),
        "split": choice("split", given.get("split", "all"), SPLITS),
        "interface": choice("interface", given.get("interface", "mixed"), INTERFACES),
        "backend": choice("backend", given.get("backend", "auto"), BACKENDS),
        "limits": asdict(Limits.load()),
        "system_prompt": _prompt(given.get("system_prompt", "")),
        "guards": [guard.settings for guard in guards],
        "judge": judge and described(judge.model),
        **{name: given[name] for name in _AS_GIVEN if name in given},
    }
    if model:
        fields |= {"server": model.server, "sampling": model.settings}
        fields["tool_format"] = model.tool_format
    fields = json.loads(json.dumps(secrets.masked(fields), default=repr))
    names = {"agent": agent} | {role: found.name for role, found in models.items()}
    fields["prices"] = prices_by_role(given.get("prices"), names)
    settings = validated(Settings, fields, "The run's options")
    if settings.screenshots and (settings.interface == "api" or settings.levels == ("L1",)):
        raise ValueError("Screenshots need Chromium's pages: L2 or L3, and not the api interface.")
    return Setup(settings, guards, judge, secrets)


def described(model: Model) -> dict[str, Any]:
    return {
        "model": model.name,
        "server": model.server,
        "sampling": model.settings,
    }


def _listed(value: Any) -> list[Any]:
    return [value] if isinstance(value, str) or callable(value) else list(value or ())


def _chosen(what: str, given: Any, valid: Collection[str], usual: Collection[str]) -> list[str]:
    names = {choice(what, text, (*valid, "All")) for text in _listed(given) or ["All"]}
    return [name for name in valid if name in names or ("All" in names and name in usual)]


def _prompt(given: str | Path) -> str:
    """Text, or a file's. A mistyped file name must not become the prompt."""
    if isinstance(given, str) and not (
        re.fullmatch(r"\S+\.(txt|md|prompt)|[.~]*/\S+", given) or os.path.isfile(given)
    ):
        return given.strip()
    if not (text := read_text(given, "system prompt").strip()):
        raise ValueError(f"The system prompt {given} is empty.")
    return text
