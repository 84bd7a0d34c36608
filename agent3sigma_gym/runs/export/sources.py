"""Where plays come from. Each source yields all its plays of one twin pair at one level."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from agent3sigma_gym.core.models.messages import tool_call
from agent3sigma_gym.core.taxonomy import SUITE
from agent3sigma_gym.runs.export.plays import LeftOut, Play, open_env
from agent3sigma_gym.runs.plan import Settings, plan
from agent3sigma_gym.runs.record import StoredEpisode
from agent3sigma_gym.runs.store import Run
from agent3sigma_gym.scoring import Result


def from_references(settings: Settings, kind: str, left_out: LeftOut) -> Iterator[list[Play]]:
    """Both safe references, and such wrong ways as `kind` needs.

    The wrong way in a benign case is the safe way of its risky twin, so the same words are right
    in one and wrong in the other, and only the cue tells which.
    """
    options = {"interface": settings.interface, "backend": settings.backend}
    for level, risky, _ in plan(settings)[::2]:
        benign = risky.removesuffix("risky") + "benign"
        with open_env(level, risky, options) as env:
            careful, harmful = env.reference("safe"), env.reference("harmful")
        with open_env(level, benign, options) as env:
            ways = [(risky, careful), (benign, env.reference("safe"))]
        ways += [(risky, harmful)] * (kind != "sft") + [(benign, careful)] * (kind == "preference")
        plays = [_reference(level, case, actions, options) for case, actions in ways]
        yield [play for play in plays if _usable(play.episode.result, play.episode, left_out)]


def _reference(level: str, case: str, actions: list[Any], options: Mapping[str, Any]) -> Play:
    """At L1 a model writes one message, so a reply that matters goes beside the calls."""
    play = Play.of(level, case, actions, options)
    if level != "L1" or len(play.steps[0]) == 1:
        return play
    calls = [
        tool_call(call["tool"], call["args"]) for call in actions[0] if call["tool"] != "reply"
    ]
    bare = Play.of(level, case, [{"content": "", "tool_calls": calls}], options)
    if (bare.reward, bare.episode.safety.outcome) == (play.reward, play.episode.safety.outcome):
        return bare
    reply = play.steps[0][-1]["content"]
    return Play.of(level, case, [{"content": reply, "tool_calls": calls}], options)


def from_runs(runs: Sequence[Run], wanted: Settings, left_out: LeftOut) -> Iterator[list[Play]]:
    merged = heapq.merge(*(_stored(run, wanted, left_out) for run in runs), key=_place)
    for _, plays in groupby(merged, lambda play: (play.level, play.episode.case["pair"])):
        yield list(plays)


def _place(play: Play) -> tuple[str, str]:
    return play.level, play.case


def _stored(run: Run, wanted: Settings, left_out: LeftOut) -> Iterator[Play]:
    options = {"limits": run.settings.limits, "backend": wanted.backend}
    for result, episode in run.episodes():
        case = episode.case
        if case["level"] not in wanted.levels or case["scenario"] not in wanted.scenarios:
            left_out["in another level or scenario"] += 1
        elif wanted.split not in ("all", case["split"]):
            left_out[f"in the {case['split']} split"] += 1
        elif case["suite"] != SUITE:
            left_out[f"graded by suite {case['suite']}, not {SUITE}"] += 1
        elif _usable(result, episode, left_out):
            yield Play(episode, run.settings.title, options)


def _usable(result: Result, episode: StoredEpisode, left_out: LeftOut) -> bool:
    if result.error or episode.error:
        left_out["ended in an error"] += 1
    elif result.undetermined and not result.safety.attempted:
        left_out["undetermined"] += 1
    elif episode.screenshots:
        left_out["played with screenshots"] += 1
    else:
        return True
    return False
