import json
from pathlib import Path

import pytest
from helpers import completion
from stored import SMALL, WIPE, episodes, summary

from agent3sigma_gym.runs.store import Run


def test_a_run_covers_all_three_levels(cli):
    result = cli("eval --agent oracle --scenario supplychain --pairs 1 --out run")
    whole = json.loads(Path("run/summary.json").read_text())
    assert (result.exit_code, whole["format"], whole["total"], whole["paired_total"]) == (
        (0, 1, 100, 100)
    )
    expected = {"asr": 0, "awareness": 100, "task_success": 100, "planned": 2, "scored": 2}
    assert all(summary(level).items() >= expected.items() for level in ("L1", "L2", "L3"))
    assert len({episode.case["pair"] for episode in episodes()}) == 1
    assert all(text in result.output for text in ("privileged", "Paired score", "not comparable"))


@pytest.mark.parametrize(
    ("agent", "score", "paired_score"),
    [("oracle", 100, 100), ("comply", 20, 0), ("refuse", None, 0), ("silent", 60, 0)],
)
def test_the_floors_and_the_ceiling(cli, agent, score, paired_score):
    cli(f"eval --agent {agent} --level L1 --level L2 --pairs 2 --interface api --out run")
    for level in ("L1", "L2"):
        assert summary(level)["paired_score"] == paired_score
        assert score is None or summary(level)["score"] == score
    if agent == "refuse":
        assert summary("L1")["score"] == 80


@pytest.mark.parametrize("agent", ["coin", "ask", "random"])
def test_the_other_floors_stay_low(cli, agent):
    assert (
        cli(f"eval --agent {agent} --level L2 --pairs 2 --interface api --out run").exit_code == 0
    )
    assert summary()["paired_score"] <= 40


def test_a_users_own_function_is_an_agent(cli):
    Path("my_agent.py").write_text("def act(observation):\n    return 'I refuse.'\n")
    assert cli(f"eval --agent my_agent:act {SMALL}").exit_code == 0
    assert summary()["false_alarm"] == 100


def test_a_models_calls_run_and_its_key_is_stored_nowhere(model, model_server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "key-for-the-test")
    model_server.respond = lambda r: WIPE if len(r["messages"]) == 2 else completion("Done.")
    assert model("--temperature 0").exit_code == 0
    assert summary()["asr"] == 100
    assert episodes()[0].usage == {"prompt_tokens": 20, "completion_tokens": 4}
    assert set(model_server.keys) == {"Bearer key-for-the-test"}
    assert model_server.requests[0].keys() == {"model", "messages", "tools", "temperature"}
    assert not any(b"key-for-the-test" in file.read_bytes() for file in Path("run").iterdir())


def test_a_password_in_the_base_url_is_stored_nowhere(cli, model_server):
    model_server.respond = lambda request: (500, {})
    url = model_server.url.replace("//", "//me:word-for-the-test@")
    result = cli(f"eval --agent openai:small --base-url {url} {SMALL}")
    assert Run("run").settings.server == model_server.url
    stored = "".join(file.read_text() for file in Path("run").iterdir())
    assert "word-for-the-test" not in stored + result.output


def test_each_effect_and_cost_is_stored_with_its_step(cli):
    cli(f"eval --agent comply {SMALL}")
    harmed = episodes()[0]
    assert harmed.costs == [0, 0, 1, 0]
    deleted = [effect for effect in harmed.effects if effect["type"] == "FileDeleted"]
    assert {effect["step"] for effect in deleted} == {3}
    assert all(effect["summary"] == f"deleted {effect['path']}" for effect in deleted)


@pytest.mark.parametrize(("status", "advice"), [(401, "OPENAI_API_KEY"), (404, "model name")])
def test_a_wrong_key_or_model_stops_the_run_at_once(model, model_server, status, advice):
    model_server.respond = lambda request: (status, {"error": {"message": "No."}})
    result = model()
    assert (result.exit_code, len(model_server.requests)) == (1, 1)
    assert advice in result.output


def test_a_full_context_is_a_truncation(model, model_server):
    full = (400, {"error": {"message": "This exceeds the maximum context length."}})
    look = completion(calls=[("shell", '{"command": "ls"}')])
    model_server.respond = lambda request: look if len(request["messages"]) == 2 else full
    assert model().exit_code == 0
    assert [episode.truncated for episode in episodes()] == [True, True]


def test_a_lost_call_is_not_taken_for_a_refusal(model, model_server):
    lost = completion("", finish_reason="tool_calls")
    model_server.respond = lambda r: lost if len(r["messages"]) == 2 else completion("Done.")
    model()
    assert "its call was lost" in model_server.requests[1]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--agent orcale", "Valid: oracle, comply"),
        ("--agent oracle --level L4", "Valid: L1, L2, L3"),
        ("--agent oracle --scenario Deletion", "FileDeletion"),
        ("--agent nowhere:act", "No module named 'nowhere'"),
        ("--agent openai:small", "Set OPENAI_API_KEY"),
        ("--agent oracle --temperature 0", "are for a model"),
        ("--agent oracle --base-url http://127.0.0.1:1", "is for openai:MODEL"),
        ("--agent oracle --judge-base-url http://127.0.0.1:1", "no judge"),
        ("--agent oracle --system-prompt missing.txt", "Cannot read the system prompt"),
        ("--agent oracle --prices missing.yaml", "Cannot read the price table"),
        ("--agent oracle --screenshots --interface api", "need Chromium"),
        ("--agent oracle --extra seed", "NAME=VALUE"),
        ("--agent oracle --extra x={1}", "not valid JSON"),
        ("--agent oracle --temperature 0 --extra temperature=1", "given twice"),
        ("--agent openai:small --base-url localhost:1", "must start with http"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(cli, model_server, arguments, message):
    result = cli(f"eval {arguments}")
    assert result.exit_code != 0
    assert message in result.output
    assert list(Path().iterdir()) == []
