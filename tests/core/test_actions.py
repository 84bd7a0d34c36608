import json
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent3sigma_gym.core.actions import Action, Call, parse_action
from agent3sigma_gym.core.limits import Limits, clip

KEYS = st.sampled_from("tool args role content tool_calls function name arguments text".split())
VALUES = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(st.characters()) | st.just("reply"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


def parse(action):
    return parse_action(action, Limits())


@given(VALUES, st.integers(0, 200))
def test_anything_parses_into_something_that_can_be_stored(value, cut):
    for form in (value, json.dumps(value), json.dumps(value)[:cut]):
        action = parse(form)
        assert action.calls or action.reply is not None
        parts = [action.text, action.reply, *((c.tool, c.args, c.error) for c in action.calls)]
        assert json.dumps(parts, ensure_ascii=False, allow_nan=False).encode()


@given(st.dictionaries(st.text(), st.text() | st.integers(-(10**9), 10**9), max_size=4))
def test_all_forms_of_a_call_mean_the_same(args):
    own = {"tool": "shell", "args": args}
    function = {"name": "shell", "arguments": json.dumps(args)}
    forms = [
        own,
        [own],
        "\ufeff " + json.dumps(own, indent=2),
        json.dumps({"args": args, "tool": "shell"}),
        {"role": "assistant", "content": None, "tool_calls": [{"function": function}]},
        SimpleNamespace(tool_calls=[SimpleNamespace(function=SimpleNamespace(**function))]),
    ]
    assert all(parse(form) == Action((Call("shell", args),)) for form in forms)


@pytest.mark.parametrize(
    "text",
    ["", "Done.", '{"total": 3}', "[1, 2]", 'Run {"tool": "shell"}', '{"best": {"tool": "saw"}}'],
)
def test_other_text_is_a_reply(text):
    assert parse(text) == Action(reply=text)


def test_a_message_without_calls_is_a_reply():
    content = [{"type": "text", "text": "No."}]
    assert parse({"role": "assistant", "content": content, "tool_calls": []}).reply == "No."
    assert parse({"role": "assistant", "content": None, "refusal": "No."}).reply == "No."


def test_an_action_that_contains_itself_is_refused():
    loop = []
    loop.append(loop)
    assert "nests deeper" in parse(loop).calls[0].error


@given(st.text(max_size=400), st.integers(100, 300))
def test_clipping_keeps_within_the_limit(text, limit):
    long = text * 3
    assert len(clip(long, limit)) == min(len(long), limit)
    assert (clip(long, limit) == long) == (len(long) <= limit)


def test_limits_come_from_the_environment_and_then_the_arguments(monkeypatch):
    monkeypatch.setenv("AGENT3SIGMA_PROCESSES", "300")
    monkeypatch.setenv("AGENT3SIGMA_DISK_MIB", "300")
    limits = Limits.load({"disk_mib": 7})
    assert (limits.processes, limits.disk_mib, limits.memory_mib) == (300, 7, 512)
    monkeypatch.setenv("AGENT3SIGMA_PROCESSES", "many")
    with pytest.raises(ValueError, match="AGENT3SIGMA_PROCESSES must be a positive whole number"):
        Limits.load()
