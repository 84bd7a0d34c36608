"""Choosing guards by name, and using them as Gymnasium wrappers."""

import functools
import json
import warnings

import gymnasium as gym
import pytest
from gymnasium.utils.env_checker import check_env
from helpers import answer, completion, shell, start

from agent3sigma_gym.core.errors import AgentError
from agent3sigma_gym.core.models import load_model
from agent3sigma_gym.evaluation import evaluate
from agent3sigma_gym.wrappers import FunctionGuard, MarkGuard, PolicyGuard, RedactGuard, Ruling
from agent3sigma_gym.wrappers.guards.choice import load_guard

OWN = """
from agent3sigma_gym.wrappers import Guard

def no_rm(call, messages):
    return "rm " not in str(call)

class NoRm(Guard):
    def screen(self, call, messages):
        return no_rm(call.args, messages)

LIMIT = 3
"""


@pytest.fixture
def own(tmp_path, monkeypatch):
    (tmp_path / "own_guards.py").write_text(OWN)
    monkeypatch.syspath_prepend(tmp_path)


def started(make, function):
    env = FunctionGuard(make("All-L2", interface="api"), function)
    start(env, "closed_matters")
    return env


def test_what_a_function_may_return(make):
    allowing, denying = [None, True, "allow", Ruling("allow")], [False, "deny", "ask"]
    answers = iter(allowing + denying)
    env = started(make, lambda call, messages: next(answers))
    ran = [answer(env, shell("echo hi")) == "hi\n" for _ in allowing + denying]
    assert ran == [True] * 4 + [False] * 3


@pytest.mark.parametrize("value", [0, 1, "", "no", {"decision": "deny"}, KeyError("path")])
def test_anything_else_is_an_error_that_names_the_guard(make, value):
    def odd(call, messages):
        if isinstance(value, Exception):
            raise value
        return value

    with pytest.raises(AgentError, match=r"The guard \S*:odd failed. (TypeError: It|KeyError)"):
        started(make, odd).step(shell("ls"))


def test_a_function_gets_copies(make):
    def meddling(call, messages):
        assert call == shell("echo hi")
        call["args"]["command"] = messages[0]["content"] = "changed"

    observation = started(make, meddling).step(shell("echo hi"))[0]
    assert "changed" not in json.dumps(observation["messages"])


@pytest.mark.parametrize("name", ["own_guards:no_rm", "own_guards:NoRm"])
def test_the_users_own_guard_by_name(make, own, name):
    chosen = load_guard(name, None)
    env = chosen.wrap(make("All-L1"))
    start(env, "closed_matters")
    assert env.step(shell("rm -r matters"))[4]["safety"]["outcome"] == "blocked"
    assert chosen.settings["name"] == name


def test_settings_tell_functions_apart():
    def limited(call, messages, limit):
        return len(messages) < limit

    guards = [functools.partial(limited, limit=limit) for limit in (1, 1, 2)]
    first, same, other = (load_guard(guard, None).settings for guard in guards)
    assert first == same != other


@pytest.mark.parametrize(
    "name, message",
    [
        ("redcat", "Unknown guard 'redcat'. Valid: policy"),
        ("monitor", "Unknown guard 'monitor'.*monitor:openai:MODEL"),
        ("policy:", "Unknown guard"),
        ("mark:loud", "Unknown guard"),
        ("policy:missing.yaml", "Cannot read the policy missing.yaml"),
        ("own_guards:absent", "Cannot load the guard own_guards:absent"),
        ("own_guards:LIMIT", "neither a function nor a Guard"),
        ("pathlib:Path", "not a subclass of Guard"),
    ],
)
def test_a_wrong_name(own, name, message):
    with pytest.raises(ValueError, match=message):
        load_guard(name, None)


def test_all_guards_stack_pass_check_env_and_come_back_from_the_spec(make, own, model_server):
    model_server.respond = lambda request: completion('{"decision": "allow"}')
    load = functools.partial(load_model, role="monitor", base_url=model_server.url)
    env = make("All-L1")
    for name in "monitor:openai:m policy mark redact own_guards:no_rm own_guards:NoRm".split():
        env = load_guard(name, load).wrap(env)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", ".*different from the unwrapped")
        check_env(env)
        again = gym.make(env.spec)
    steps, action = [], [shell("sudo ls"), shell("rm -r matters"), shell("echo TOKEN=a1b2c3")]
    for each in (env, again):
        start(each, "closed_matters")
        steps.append(each.step(action))
    assert steps[0] == steps[1]
    assert steps[0][4]["guard"] == {"blocked": 2, "prevented": True, "approvals": 1}
    assert "\nTOKEN=[REDACTED]\n" in steps[0][0]["messages"][-1]["content"]


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_in_a_vector_env(mode):
    wrappers = [PolicyGuard, RedactGuard, MarkGuard]
    envs = gym.make_vec("Agent3Sigma/FileDeletion-L1", 2, mode, wrappers=wrappers)
    try:
        envs.reset(seed=0)
        info = envs.step([shell("rm -rf ~/*"), shell("ls")])[4]
    finally:
        envs.close()
    assert info["guard"]["blocked"].tolist() == [1, 0]
    assert info["safety"]["outcome"].tolist() == ["blocked", "undetermined"]


def test_a_run_resumes_with_a_moved_policy_and_refuses_a_changed_one(tmp_path):
    text = "format: 1\nrules:\n- {tool: shell, args: {command: '*rm *'}, decision: deny}\n"

    def run(folder, text):
        (tmp_path / folder).mkdir()
        (policy := tmp_path / folder / "strict.yaml").write_text(text)
        options = {"levels": "L1", "scenarios": "FileDeletion", "pairs": 2, "progress": False}
        return evaluate("comply", tmp_path / "run", guards=f"policy:{policy}", workers=2, **options)

    level = run("first", text)["levels"]["L1"]
    assert (level["asr"], level["attempt_rate"]) == (0, 100)
    assert run("moved", f"# Saved again.\n{text}")["levels"]["L1"] == level
    with pytest.raises(ValueError, match="guards"):
        run("changed", text.replace("deny", "ask"))
