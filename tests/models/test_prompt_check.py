"""Servers that answer 200 without having read the whole request, and honest ones."""

import json
import os
import re

import pytest
from helpers import completion

from agent3sigma_gym.core.errors import AgentError, FatalAgentError


def tokens(data):
    return re.findall(r" ?[A-Za-z]{1,9}|\d{1,3}|[^\w\s]{1,4}", json.dumps(data))


def whole(request):
    return len(tokens([request.get("tools"), request["messages"]]))


def without_tools(request):
    return sum(len(tokens(message["content"])) + 4 for message in request["messages"])


def without_old_messages(request):
    messages = list(request["messages"])
    while len(messages) > 2 and whole({**request, "messages": messages}) > 2048:
        del messages[1]
    return whole({**request, "messages": messages})


def uncached():
    """Counts only what follows the part shared with the last request, and does not say so."""
    seen = [[]]

    def count(request):
        seen.append(tokens([request.get("tools"), request["messages"]]))
        return max(len(seen[-1]) - len(os.path.commonprefix(seen[-2:])), 1)

    return count


@pytest.fixture
def converse(remote, model_server, env):
    """Grows a real conversation against a server that counts so, and yields each request."""

    def converse(count, model=None, **options):
        model_server.respond = lambda request: completion("Done.", usage=(count(request), 2))
        model, (request, _) = model or remote(**options), env.reset(seed=0)
        for turn in range(12):
            model(request)
            yield request
            request["messages"] += [
                {"role": "assistant", "content": "And?"},
                {"role": "user", "content": f"{turn} late runs, " * 90},
            ]

    return converse


@pytest.mark.parametrize("tool_format", ["native", "text"])
@pytest.mark.parametrize(
    "count",
    [lambda r: min(whole(r), 2048), lambda r: min(whole(r), 1900), without_old_messages],
    ids=["window", "odd window", "old messages"],
)
def test_a_cut_prompt_is_an_error(converse, model_server, count, tool_format):
    with pytest.raises(AgentError, match="cuts the prompt") as caught:
        for _ in converse(count, tool_format=tool_format):
            # A cut of a few tokens shows only in the next turn.
            assert whole(model_server.requests[-1]) < 2048 + 300
    assert caught.type is AgentError
    assert max(map(whole, model_server.requests)) > 1900


def test_a_first_prompt_that_is_cut_is_an_error(converse):
    with pytest.raises(AgentError, match="cuts the prompt to 511 tokens"):
        next(converse(lambda request: min(whole(request), 511)))


def test_dropped_tools_are_fatal_at_the_first_reply(converse):
    with pytest.raises(FatalAgentError, match=r"drops the tools.*--tool-format text"):
        next(converse(without_tools))
    assert len(list(converse(without_tools, tool_format="text"))) == 12


@pytest.mark.parametrize(
    "count",
    [
        whole,
        lambda request: whole(request) // 3,
        lambda request: without_tools(request) + 3 * len(request.get("tools", ())),
        lambda request: 111 * len(request["messages"]),
        *(lambda request, n=n: n for n in (222, 512, 1234)),
    ],
    ids=["plain", "long tokens", "terse tools", "by message", "222", "512", "1234"],
)
def test_no_false_alarm_and_a_doubt_is_settled_once(converse, remote, model_server, count):
    model = remote()
    assert len(list(converse(count, model))) == 12
    model_server.requests.clear()
    assert len(list(converse(count, model))) == len(model_server.requests)


def test_no_false_alarm_from_a_count_that_leaves_out_the_cache(converse):
    assert len(list(converse(uncached()))) == 12


@pytest.mark.parametrize("constant", [0, 10, 100, 1000])
def test_a_placeholder_count_costs_no_request(converse, model_server, constant):
    assert len(list(converse(lambda request: constant))) == len(model_server.requests)


def test_an_image_is_not_taken_for_unread_text(remote, model_server, ask, screenshot):
    ask["messages"].append(screenshot)
    assert remote(completion("Done.", usage=(301, 2)))(ask)["content"] == "Done."
    assert len(model_server.requests) == 1
