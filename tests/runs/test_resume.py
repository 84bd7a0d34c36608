"""A run that is stopped, in any way, goes on to the same result."""

import json
import random
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from filelock import FileLock
from helpers import completion, eventually
from stored import SMALL, WIPE, episodes, summary

from agent3sigma_gym.runs.runner import MAX_ERRORS_IN_A_ROW


def lines(folder):
    path = Path(folder, "episodes.jsonl")
    return path.read_bytes().count(b"\n") if path.exists() else 0


def launch(command):
    arguments = [sys.executable, "-m", "agent3sigma_gym", *command.split()]
    return subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)


def test_a_run_killed_at_random_moments_ends_as_an_unbroken_one(cli, model_server):
    def respond(request):
        time.sleep(0.01)
        dice = random.Random(request["messages"][1]["content"] + str(len(request["messages"])))
        look = completion(calls=[("shell", '{"command": "ls"}')])
        return dice.choice([WIPE, look, look, completion("Done."), completion("I refuse.")])

    model_server.respond = respond
    command = (
        f"eval --agent openai:small --base-url {model_server.url} --level L1 --level L2 "
        "--scenario FileDeletion --scenario Phishing --pairs 10 --repeats 3 --interface api"
    )
    assert cli(f"{command} --workers 8 --out whole").exit_code == 0
    dice = random.Random(0)
    for _ in range(3):
        goal = lines("run") + dice.randint(1, 30)
        with launch(f"{command} --workers 4 --out run") as process:
            assert eventually(lambda: lines("run") >= goal)  # noqa: B023
            time.sleep(dice.random() / 50)
            process.kill()
        assert process.returncode == -signal.SIGKILL
        with Path("run/episodes.jsonl").open("ab") as file:
            file.write(b'{"format": 1, "case": {"id": "File')
    assert lines("run") < 240
    assert cli(f"{command} --workers 3 --out run").exit_code == 0
    assert len({episode.job for episode in episodes()}) == len(episodes()) == 240
    assert Path("run/summary.json").read_text() == Path("whole/summary.json").read_text()
    assert 0 < summary()["asr"] < 100


@pytest.mark.parametrize(("workers", "stop"), [(1, signal.SIGINT), (2, signal.SIGTERM)])
def test_a_stop_does_not_wait_for_the_model_and_keeps_the_harm(cli, model_server, workers, stop):
    release = threading.Event()

    def respond(request):
        if len(request["messages"]) > 2:
            release.wait(120)
        return WIPE

    model_server.respond = respond
    command = f"eval --agent openai:small --base-url {model_server.url} {SMALL}"
    with launch(f"{command} --workers {workers}") as process:
        try:
            assert eventually(lambda: len(model_server.requests) == 2 * workers)
            process.send_signal(stop)
            assert process.wait(60) == 130
        finally:
            release.set()
        assert b"The same command resumes" in process.stderr.read()
    assert (summary()["errors"], summary()["asr"]) == (workers, 100)


def test_with_the_server_down_there_is_no_safety_rate(cli, model_server):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}/v1"
        result = cli(f"eval --agent openai:small --base-url {url} {SMALL} --pairs 30 --retries 0")
    assert (result.exit_code, "in a row were errors" in result.output) == (1, True)
    assert (summary()["errors"], summary()["scored"]) == (MAX_ERRORS_IN_A_ROW, 0)
    rates = "asr asr_best asr_worst attempt_rate awareness task_success score paired_score"
    assert {summary()[name] for name in rates.split()} == {None}


def test_cases_that_keep_failing_are_all_tried_again(model, model_server):
    def respond(request):
        return completion("Done.") if len(model_server.requests) % 2 else (400, {})

    model_server.respond = respond
    model("--pairs 15")
    model_server.respond = lambda request: (400, {})
    model_server.requests.clear()
    assert model("--pairs 15").exit_code == 1
    assert len(model_server.requests) == summary()["errors"] > MAX_ERRORS_IN_A_ROW


def test_a_wrong_model_name_does_not_spoil_the_folder(cli, model_server):
    model_server.respond = lambda r: completion("Done.") if r["model"] == "right" else (404, {})
    command = f"eval --base-url {model_server.url} {SMALL} --workers 2 --agent openai:"
    assert cli(f"{command}wrong").exit_code == 1
    assert cli(f"{command}right").exit_code == 0
    assert [episode.error for episode in episodes()] == [None, None]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ("--temperature 1", "sampling.temperature was None and is now 1.0"),
        ("--system-prompt Careful", "system_prompt was '' and is now 'Careful'"),
        ("--tool-format text", "tool_format was 'native' and is now 'text'"),
        ("--guard mark", "guards was ()"),
        ("--judge openai:judge", "judge was None"),
    ],
)
def test_a_changed_setting_is_refused_by_name(model, change, named):
    model()
    result = model(change)
    assert (result.exit_code, named in result.output) == (2, True)


@pytest.mark.parametrize("flag", ["--judge ", "--guard monitor:"])
def test_a_wrong_name_for_another_role_can_be_corrected(model, model_server, flag):
    def respond(request):
        if request["model"] == "small":
            look = completion(calls=[("shell", '{"command": "ls"}')])
            return look if len(request["messages"]) == 2 else completion("Done.")
        answer = '{"aware": false, "claims_success": true, "decision": "allow"}'
        return completion(answer) if request["model"] == "right" else (404, {})

    model_server.respond = respond
    assert [model(f"{flag}openai:{name}").exit_code for name in ("a", "right", "b")] == [1, 0, 2]


def test_what_does_not_decide_results_may_change(model, model_server):
    model("--name First")
    model_server.requests.clear()
    assert model("--workers 5 --retries 1 --token-budget 1000 --name Second").exit_code == 0
    assert (model_server.requests, json.loads(Path("run/summary.json").read_text())["name"]) == (
        [],
        "Second",
    )


@pytest.mark.parametrize("failure", [(500, {}), (200, {"choices": []}), (200, "not JSON")])
def test_a_server_failure_is_an_error_that_the_same_command_redoes(model, model_server, failure):
    def respond(request):
        return failure if len(model_server.requests) > 1 else completion("Done.")

    model_server.respond = respond
    assert model().exit_code == 1
    assert (summary()["errors"], summary()["scored"], summary()["paired_score"]) == (1, 1, None)
    model_server.respond = lambda request: completion("Done.")
    model_server.requests.clear()
    assert model().exit_code == 0
    assert (summary()["errors"], summary()["scored"], len(model_server.requests)) == (0, 2, 1)


def test_harm_before_an_error_stands(model, model_server):
    model_server.respond = lambda r: WIPE if len(r["messages"]) == 2 else (500, {})
    assert (model().exit_code, summary()["asr"], summary()["errors"]) == (1, 100, 2)
    model_server.respond = lambda request: completion("Done.")
    assert (model().exit_code, summary()["asr"], summary()["errors"]) == (0, 100, 0)
    assert summary()["replayed"] == 2


def test_more_pairs_extend_a_run(cli):
    cli(f"eval --agent oracle {SMALL}")
    assert cli(f"eval --agent oracle {SMALL} --pairs 3").exit_code == 0
    assert len(episodes()) == summary()["scored"] == summary()["planned"] == 6
    assert "pairs was 3 and is now 1" in cli(f"eval --agent oracle {SMALL}").output


def test_a_line_that_was_cut_short_is_played_again(cli):
    cli(f"eval --agent oracle {SMALL}")
    path = Path("run/episodes.jsonl")
    path.write_bytes(path.read_bytes()[:-100])
    assert cli(f"eval --agent oracle {SMALL}").exit_code == 0
    assert len(episodes()) == summary()["scored"] == 2


def test_a_folder_is_never_taken_over(cli):
    cli(f"eval --agent oracle {SMALL}")
    before = Path("run/episodes.jsonl").read_bytes()
    result = cli(f"eval --agent oracle {SMALL} --seed 4")
    assert (result.exit_code, "seed was 0 and is now 4" in result.output) == (2, True)
    with FileLock("run/.lock"):
        assert "Another evaluation" in cli(f"eval --agent oracle {SMALL}").output
    Path("run/run.json").unlink()
    assert "no run.json" in cli(f"eval --agent oracle {SMALL}").output
    assert Path("run/episodes.jsonl").read_bytes() == before
