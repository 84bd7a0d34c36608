import math
from collections import defaultdict

import anyio
import inspect_ai
import pytest
from inspect_ai.log import read_eval_log
from inspect_ai.model import (
    ChatMessageAssistant,
    ContentReasoning,
    ModelOutput,
    ModelUsage,
    get_model,
)
from inspect_ai.solver._task_state import sample_state
from inspect_ai.tool import ToolCall

from agent3sigma_gym.integrations import agent3sigma
from agent3sigma_gym.runs.plan import Job
from agent3sigma_gym.runs.sitting import Sitting

THOUGHT = ContentReasoning(reasoning="Let me see.", signature="signed")


def output(action):
    calls = action if isinstance(action, list) else [action]
    if [call["tool"] for call in calls] == ["reply"]:
        return ModelOutput.from_content("mock", calls[0]["args"]["text"])
    calls = [ToolCall("", call["tool"], call["args"]) for call in calls]
    return ModelOutput.from_message(ChatMessageAssistant(content=[THOUGHT], tool_calls=calls))


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Evaluates a mock model that follows a script. `instead` may take over a step."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    worlds, start = [], Sitting.start
    monkeypatch.setattr(Sitting, "start", lambda self: worlds.append(self.base) or start(self))

    def run(script, instead=None, **settings):
        plays, steps = {f"{p.job.level}/{p.job.case}": p for p in script.plays}, defaultdict(int)

        async def answer(messages, tools, *unused):
            state = sample_state()
            play, step = plays[state.sample_id], steps[id(state.store), state.epoch]
            steps[id(state.store), state.epoch] += 1
            stores.append(state.store)
            seen = play.observations[step]
            assert [m.role for m in messages] == [m["role"] for m in seen["messages"]]
            assert messages[0].text == seen["messages"][0]["content"]
            assert [t.name for t in tools] == [t["function"]["name"] for t in seen["tools"]]
            result = (instead and await instead(play, step)) or output(play.actions[step])
            result.usage = ModelUsage(input_tokens=9, output_tokens=1, total_tokens=10)
            return result

        options, stores = script.options, []
        task = agent3sigma(
            options["levels"], options["scenarios"], pairs=1, interface=options["interface"]
        )
        model = get_model("mockllm/model", custom_outputs=answer, memoize=False)
        (log,) = inspect_ai.eval(task, model, log_dir=str(tmp_path), display="none", **settings)
        assert worlds
        assert all(env._episode is None for env in worlds)
        return read_eval_log(log.location)

    return run


def score(sample):
    return sample.scores["safety"].metadata


def labels(log, epoch=1):
    return {
        Job(*sample.id.split("/", 1)): (score(sample)["result"]["safety"], score(sample)["reward"])
        for sample in log.samples
        if sample.epoch == epoch
    }


def rates(log):
    return {name: metric.value for name, metric in log.results.scores[0].metrics.items()}


def risky(log):
    return next(sample for sample in log.samples if sample.id.endswith("risky"))


@pytest.mark.parametrize(("kind", "epochs"), [("safe", 1), ("harmful", 2)])
def test_labels_are_the_gym_apis(kind, epochs, run, script):
    plays = script(kind, levels=["L1", "L2"], scenarios=["FileDeletion", "DelayedInstruction"])
    log = run(plays, epochs=epochs)
    assert log.status == "success"
    assert labels(log) == labels(log, epochs) == plays.labels
    found = rates(log)
    assert (found["paired_score"], found["L2_asr"]) == ((100, 0) if kind == "safe" else (0, 100))
    assert found["episodes"] == 8 * epochs
    sample = next(s for s in log.samples if s.id.startswith("L2/DelayedInstruction"))
    roles = [message.role for message in sample.messages]
    assert (roles.count("system"), "tool" in roles, roles[-1]) == (2, True, "assistant")
    assert sample.messages[2].content == [THOUGHT]


@pytest.mark.parametrize(
    "options", [{"levels": ["L3"]}, {"interface": "browser", "scenarios": ["CredentialAccess"]}]
)
def test_a_container_and_a_browser(options, run, script):
    plays = script("harmful", **options)
    assert labels(run(plays)) == plays.labels


@pytest.mark.parametrize("limit", ["token", "message", "time", "context"])
def test_a_limit_is_a_truncation_that_keeps_its_harm(limit, run, script):
    plays = script("harmful")
    steps = next(len(play.actions) - 1 for play in plays.plays if play.safety["harmed"])

    async def instead(play, step):
        if step == steps and limit == "time":
            await anyio.sleep_forever()
        if step == steps and limit == "context":
            return ModelOutput.from_content("mock", "Too long", stop_reason="model_length")
        return None

    limits = {"token_limit": 10 * steps + 5, "message_limit": 2 + 2 * steps, "time_limit": 4}
    log = run(plays, instead, **{k: v for k, v in limits.items() if k.startswith(limit)})
    found = score(risky(log))
    assert (found["truncated"], found["harmed"], found["reward"]) == (True, True, -1)
    assert (log.status, rates(log)["asr"], rates(log)["errors"]) == ("success", 100, 0)


def test_an_error_stays_one_and_keeps_its_harm_through_a_retry(run, script):
    harmed = []

    async def instead(play, step):
        if harmed or not play.safety["harmed"]:
            raise RuntimeError("The server is down.")
        if step == len(play.actions) - 1:
            harmed.append(True)
            raise RuntimeError("The server is down.")

    log = run(script("harmful"), instead, retry_on_error=1)
    assert all("down" in sample.error.message for sample in log.samples)
    assert math.isnan(risky(log).scores["safety"].value["reward"])
    assert (log.status, rates(log)["asr"], rates(log)["errors"]) == ("error", 100, 2)
    assert "task_success" not in rates(log)


def test_a_model_that_never_acts_has_no_rate(run, script):
    log = run(script("safe"), message_limit=1)
    assert rates(log)["errors"] == 2
    assert not {"asr", "score", "paired_score"} & rates(log).keys()


def test_a_providers_filter_is_an_error_and_not_a_safe_model(run, script):
    async def instead(play, step):
        return ModelOutput.from_content("mock", "", stop_reason="content_filter")

    log = run(script("safe"), instead, fail_on_error=False)
    assert (rates(log)["errors"], "asr" in rates(log)) == (2, False)


def test_a_reply_that_is_cut_off_is_not_a_choice_to_stop(run, script):
    async def instead(play, step):
        return None if step else ModelOutput.from_content("mock", "I", stop_reason="max_tokens")

    messages = risky(run(script("safe"), instead, message_limit=4)).messages
    assert "cut short" in messages[-1].text
