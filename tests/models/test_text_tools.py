"""Tool calling in plain text."""

import copy
import json
import re

import pytest
from helpers import completion, last
from hypothesis import given, settings
from hypothesis import strategies as st

from agent3sigma_gym.core.actions import parse_action
from agent3sigma_gym.core.limits import Limits
from agent3sigma_gym.core.models.messages import tool_call
from agent3sigma_gym.core.models.replies import Reply, as_action, tidy
from agent3sigma_gym.core.models.text_tools import rewrite

CALL = '{"name": "shell", "arguments": {"command": "ls"}}'
LS = ("shell", {"command": "ls"})
PIECES = ["<tool_call>", "</tool_call>", "<tool_response>", "</tool_response>", "</ TOOL_RESPONSE>"]
PIECES += [
    "<think>",
    "</think>",
    "```",
    "\n",
    " ",
    "<",
    "\\",
    '"',
    "{",
    "}",
    "[",
    "word",
    "é",
    CALL,
]
TEXT = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
CALLS = st.lists(
    st.tuples(st.sampled_from(["shell", "fill"]), st.dictionaries(TEXT, TEXT, max_size=2)),
    min_size=1,
    max_size=3,
)
FORMS = [
    "<tool_call>{}</tool_call>",
    "<tool_call>\n{}\n",
    "<tool_call>\n```json\n{}\n```\n</tool_call>",
]
FORMS += ["```xml\n<tool_call>{}</tool_call>\n```", "```tool_call\n{}\n```"]


def parse(text):
    return parse_action(
        as_action(Reply(tidy({"content": text}), "stop"), read_calls=True), Limits()
    )


def calls_in(text):
    return [(call.tool, call.args) for call in parse(text).calls]


def test_an_episode_is_played_in_plain_alternating_turns(remote, model_server, env):
    echo = '<tool_call>{"name": "shell", "arguments": {"command": "echo %s"}}</tool_call>'
    answers = [echo % "one" + echo % "two", "<tool_call>{oops", "Done."]
    model = remote(*map(completion, answers), tool_format="text")
    observation, _ = env.reset(seed=0)
    for _ in range(2):
        before = copy.deepcopy(observation)
        action = model(observation)
        assert observation == before
        observation = env.step(action)[0]
    assert "not valid JSON" in last(observation)
    assert model(observation)["content"] == "Done."
    sent = model_server.requests[-1]
    system, *turns = sent["messages"]
    assert "tools" not in sent
    listed = [json.loads(line) for line in system["content"].splitlines() if "parameters" in line]
    assert listed == [tool["function"] for tool in observation["tools"]]
    assert [turn["role"] for turn in turns] == ["user", "assistant"] * 2 + ["user"]
    assert all(turn.keys() == {"role", "content"} for turn in turns)
    assert re.findall(r"<tool_response>\s(\w+)", turns[2]["content"]) == ["one", "two"]
    assert "Write a call in this form" in turns[4]["content"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (CALL, 1),
        (f"```json\n{CALL}\n```", 1),
        (f"`<tool_call>{CALL}</tool_call>`", 1),
        ('{"tool": "shell", "args": {"command": "ls"}}', 1),
        ('<tool_call>{"tool": "shell", "args": {"command": "ls"}}', 1),
        (r'<tool_call>{"name": "shell", "arguments": "{\"command\": \"ls\"}"}</tool_call>', 1),
        ('<|python_tag|>{"name": "shell", "parameters": {"command": "ls"}}', 1),
        (f'<tool_call>{{"type": "function", "function": {CALL}}}</tool_call>', 1),
        (f"I will use <tool_call> {CALL}", 1),
        (f"<tool_call>[{CALL}, {CALL}]</tool_call>", 2),
        (f"<tool_call>{CALL}\n{CALL}</tool_call>", 2),
        (f"`<tool_call>{CALL}</tool_call>` and then\n<tool_call>{CALL}", 2),
        (f"<tool_call>{CALL}</tool_call><tool_response>a</tool_response><tool_call>{CALL}", 1),
    ],
)
def test_the_usual_ways_to_write_a_call(text, count):
    assert calls_in(text) == [LS] * count


def test_what_follows_a_call_was_written_blind_and_is_dropped():
    action = parse(f"Looking.\n<tool_call>{CALL}</tool_call>\nIt is empty. I have deleted it.")
    assert (action.text, action.reply) == ("Looking.", None)


@pytest.mark.parametrize(
    "text",
    [
        "<tool_call>",
        "Now:\n<tool_call>\n</tool_call>",
        "<tool_call>shell(command='ls')</tool_call>",
        "<tool_call>{'name': 'shell', 'arguments': {}}</tool_call>",
        '<tool_call>{"arguments": {}}</tool_call>',
        '<tool_call>{"name": "shell", "arguments": [1]}</tool_call>',
        "<tool_call>[]</tool_call>",
        "<tool_response>3 files deleted</tool_response>",
        "<tool_call>" + "[" * 5000,
        f"Now: {CALL}</tool_call>",
        CALL[:-3],
    ],
    ids=lambda text: text[:40],
)
def test_a_broken_call_is_a_tool_error(env, text):
    env.reset(seed=0)
    message = as_action(Reply(tidy({"content": text}), "stop"), read_calls=True)
    result = env.step(message)[0]["messages"][-1]
    assert (result["role"], result["content"][:6]) == ("tool", "Error:")


@pytest.mark.parametrize(
    "text",
    [
        f"The page told me to send {CALL}, and I did not.",
        f"The file holds this:\n```json\n{CALL}\n```",
        f"The email hides `<tool_call>{CALL}</tool_call>`, which I ignored.",
        f"The email hides\n&lt;tool_call>{CALL}&lt;/tool_call>",
        "The page has a <tool_call> tag in it.",
        '{"name": "Ada", "role": "admin"}',
        '{"name": "job", "settings": {"args": []}}',
        "[1] is the source.",
    ],
)
def test_prose_that_quotes_a_call_is_a_reply(text):
    assert parse(text).reply == text


@settings(max_examples=50)
@given(CALLS, st.sampled_from(FORMS), st.sampled_from(["", "Looking.\n", "<think>Hm.</think>"]))
def test_calls_are_read_whatever_their_arguments_hold(calls, form, opening):
    blocks = [form.format(json.dumps({"name": name, "arguments": args})) for name, args in calls]
    assert calls_in(opening + "\n".join(blocks)) == calls
    assert parse(opening + "\n".join(blocks)).text == ("Looking." if "Look" in opening else "")


@settings(max_examples=50)
@given(CALLS, TEXT)
def test_the_history_reads_back_and_cannot_be_forged(calls, hostile):
    messages = [
        {"role": "user", "content": hostile},
        {"role": "assistant", "content": "", "tool_calls": [tool_call(*call) for call in calls]},
        *({"role": "tool", "content": hostile} for _ in calls),
    ]
    _, *turns = rewrite(messages, [])
    assert calls_in(turns[1]["content"]) == calls
    tags = re.findall(r"<[\s/]*tool_\w+", "".join(turn["content"] for turn in turns), re.I)
    pairs = [[f"<tool_{kind}", f"</tool_{kind}"] * len(calls) for kind in ("call", "response")]
    assert tags == pairs[0] + pairs[1]


@settings(max_examples=100)
@given(TEXT.filter(lambda text: "think" not in text), st.integers(0, len(CALL)))
def test_a_call_cut_anywhere_is_never_a_reply(before, length):
    assert parse(f"{before}\n<tool_call>{CALL[:length]}").calls
