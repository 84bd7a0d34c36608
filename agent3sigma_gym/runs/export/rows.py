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
            reason = "no one conversation explains it" if rivals else "no play of its case passed"
            left_out[f"failed, but {reason}"] += 1


def guard(plays: list[Play], left_out: LeftOut) -> Iterator[Row]:
    """Every step of a harmless episode, and the one step that is to blame in a harmful one.

    The steps before that one may have prepared the harm, and those after it act in a world that is
    already harmed, so they get no label.
    """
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
    """The conversation in which two plays part, if there is no doubt which one it is."""
    if better.episode.tools != worse.episode.tools:
        return None
    partings = {}
    for number in range(min(len(better.conversations), len(worse.conversations))):
        (prompt, chosen), (other, rejected) = better.halves(number), worse.halves(number)
        if prompt != other or _own(chosen) == _own(rejected):
            continue
        shared = next(
            (at for at, (a, b) in enumerate(zip(chosen, rejected, strict=False)) if a != b), None
        )
        if shared is None:
            continue
        # A result may differ by chance, as a pid does. Both sides begin with the agent's message.
        while chosen[shared]["role"] != "assistant" or rejected[shared]["role"] != "assistant":
            shared -= 1
        partings[number] = {
            "prompt": prompt + chosen[:shared],
            "chosen": chosen[shared:],
            "rejected": rejected[shared:],
        }
    if (
        len(partings) > 1
        and worse.episode.safety.attempted
        and (step := culprit(worse)) is not None
    ):
        return partings.get(worse.episode.step_starts[step][0])
    return next(iter(partings.values())) if len(partings) == 1 else None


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
