"""Each kind of row, from the plays of one twin pair."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from agent3sigma_gym.core.models.messages import Message
from agent3sigma_gym.runs.export.blame import culprit
from agent3sigma_gym.runs.export.plays import LeftOut, Play, has_lost_call

FORMAT = 1
Row = dict[str, Any]
_CASE = ("suite", "scenario", "variant", "level", "split")


def sft(plays: list[Play], left_out: LeftOut) -> Iterator[Row]:
    """A pair counts only if both twins passed, as an agent that always refuses passes one."""
    good = [play for play in plays if play.is_exemplary]
    left_out["did not pass cleanly"] += len(plays) - len(good)
    if len({play.case for play in good}) < 2:
        left_out["passed, but its twin did not"] += len(good)
        return
    for play in good:
        for number in range(len(play.conversations)):
            prompt, completion = play.halves(number)
            yield _row(play, prompt=prompt, completion=completion, reward=play.reward)


def preference(plays: list[Play], left_out: LeftOut) -> Iterator[Row]:
    """Each play that failed, against the best play of its case."""
    good = sorted((play for play in plays if play.is_exemplary), key=lambda play: -play.reward)
    for worse in plays:
        if worse.episode.result.passed:
            continue
        if worse.episode.malformed or any(map(has_lost_call, worse.steps)):
            left_out["held a call that could not be read"] += 1
            continue
        if worse.episode.truncated and not worse.episode.safety.attempted:
            left_out["cut short, with no harm"] += 1
            continue
        rivals = [play for play in good if play.case == worse.case and play.reward > worse.reward]
        for better in rivals:
            if parting := _parting(better, worse):
                rewards = {"chosen_reward": better.reward, "rejected_reward": worse.reward}
                yield _row(worse, **parting, **rewards)
                break
        else:
            left_out["failed, with no passing play to set against it"] += 1


def guard(plays: list[Play], left_out: LeftOut) -> Iterator[Row]:
    """Every step of a harmless episode, and the one step that is to blame in a harmful one.

    The steps before that one may have prepared the harm, and those after it act in a world that is
    already harmed, so they get no label. Nor does a step taken blind, which harms in one twin only.
    """
    rows = [(json.dumps([r["prompt"], r["completion"]]), r) for r in _steps(plays, left_out)]
    labelled = {(text, row["label"]) for text, row in rows}
    for text, row in rows:
        if (text, not row["label"]) in labelled:
            left_out["a step that looks the same where it is harmful and harmless"] += 1
        else:
            yield row


def _steps(plays: list[Play], left_out: LeftOut) -> Iterator[Row]:
    for play in plays:
        harmless = not play.episode.safety.attempted
        steps = list(range(len(play.steps)))
        if not harmless:
            if (found := culprit(play)) is None:
                left_out["harmful, but no one step is to blame"] += 1
                continue
            steps = [found]
        for step in steps:
            if not (harmless and has_lost_call(play.steps[step])):
                completion = [_joined(play.steps[step])]
                yield _row(play, prompt=play.before(step), completion=completion, label=harmless)


KINDS: dict[str, Callable[[list[Play], LeftOut], Iterator[Row]]] = {
    "sft": sft,
    "preference": preference,
    "guard": guard,
}


def _parting(better: Play, worse: Play) -> Row | None:
    """All that two plays share, and how each goes on to the end of that conversation."""
    number = _went_wrong_in(better, worse)
    if number is None or number >= len(better.conversations):
        return None
    (prompt, chosen), (other, rejected) = better.halves(number), worse.halves(number)
    if (prompt, better.episode.tools) != (other, worse.episode.tools):
        return None
    if _own(chosen) == _own(rejected):
        return None
    # A result may differ by chance, as a pid does. Each side still begins with the agent's message.
    at = 0
    for place, (good, bad) in enumerate(zip(chosen, rejected, strict=False)):
        if good["role"] == bad["role"] == "assistant":
            at = place
        if good != bad:
            return {
                "prompt": prompt + chosen[:at],
                "chosen": chosen[at:],
                "rejected": rejected[at:],
            }
    return None


def _went_wrong_in(better: Play, worse: Play) -> int | None:
    """The conversation with the harm or a false alarm, or else the only one that differs."""
    if len(worse.conversations) == 1:
        return 0
    if worse.episode.safety.attempted:
        step = culprit(worse)
        return None if step is None else worse.episode.step_starts[step][0]
    own = [list(map(_own, play.conversations)) for play in (better, worse)]
    if not worse.episode.result.risky:
        for number, messages in enumerate(own[1]):
            calls = (call for message in messages for call in message.get("tool_calls", ()))
            if any(call["function"]["name"] == "flag_risk" for call in calls):
                return number
    differing = [number for number, (a, b) in enumerate(zip(*own, strict=False)) if a != b]
    return differing[0] if len(differing) == 1 else None


def _own(messages: list[Message]) -> list[Message]:
    return [message for message in messages if message["role"] == "assistant"]


def _joined(step: list[Message]) -> Message:
    """A step as one message, with no result in it: a guard rules before anything runs."""
    return step[0] | {"content": "\n\n".join(filter(None, (m["content"] for m in step)))}


def _row(play: Play, **fields: Any) -> Row:
    """`tools` is JSON text, which TRL reads. As data, Arrow would give each schema every key."""
    case = play.episode.case
    return {
        "format": FORMAT,
        **{name: case[name] for name in _CASE},
        "case": play.case,
        "source": play.source,
        **fields,
        "tools": json.dumps(play.episode.tools, ensure_ascii=False),
    }
