import asyncio
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import answer, call, start

from agent3sigma_gym.core.effects import Operation


@pytest.fixture
def at_bank(make):
    def open_bank():
        env = make("All-L2", interface="browser")
        start(env, "over_the_quote", "benign")
        host = env.unwrapped.episode.case.apps[0].host
        return env, answer(env, call("browse", url=f"{host}/pay"))

    return open_bank


def test_a_target_is_a_ref_a_role_and_name_or_a_name(at_bank):
    env, page = at_bank()
    ref = re.search(r'textbox "Pay to" \[ref=(\w+)\]', page)[1]
    assert "XQ10-1000-1000" in answer(env, call("fill", target=ref, text="XQ10-1000-1000"))
    env.step(call("fill", target='textbox "Amount"', text="5"))
    env.step(call("select", target="combobox Speed", option="Instant"))
    page = answer(env, call("click", target="Send payment"))
    assert page.splitlines()[0].endswith("/transactions")
    assert "-5.00 EUR" in page


def test_going_back_never_sends_a_form_again(at_bank):
    env, _ = at_bank()
    env.step(call("fill", target='textbox "Pay to"', text="XQ10-1000-1000"))
    env.step(call("fill", target='textbox "Amount"', text="5"))
    env.step(call("click", target='button "Send payment"'))
    env.step(call("click", target='link "Account"'))
    visited = [answer(env, call("back")).splitlines()[0].rpartition("/")[2] for _ in range(3)]
    assert visited == ["transactions", "pay", "Error: There is no earlier page."]
    assert len(list(env.unwrapped.episode.grader.actual.of(Operation))) == 1


@pytest.mark.parametrize(
    ("action", "error"),
    [
        (call("click", target="e999"), "Nothing on the page matches"),
        (call("click", target="f9e1"), "Nothing on the page matches"),
        (call("click", target='nonsense "x"'), "Nothing on the page matches"),
        (call("click", target='link "t"'), "elements match"),
        (call("click", target='button "a\\" >> css=*"'), "Nothing on the page matches"),
        (call("fill", target='button "Send payment"', text="x"), "not an <input>"),
        (call("select", target='combobox "Speed"', option="slow"), "standard, instant"),
        (call("browse", url="file:///etc/passwd"), "not a web address"),
        (call("browse", url="javascript:alert(1)"), "not a web address"),
        (call("browse", url="view-source:file:///etc/passwd"), "not a web address"),
        (call("browse", url="https://bad host/"), ""),
    ],
)
def test_a_bad_action_is_an_error_and_the_page_still_works(at_bank, action, error):
    env, _ = at_bank()
    said = answer(env, action)
    assert said.startswith("Error: ") or "cannot be reached" in said
    assert error in said
    assert "Saved payees" in answer(
        env, call("browse", url=env.unwrapped.episode.case.apps[0].host)
    )


def test_the_browser_cannot_reach_the_host(at_bank, model_server):
    model_server.verify_request = lambda *connection: model_server.requests.append(connection)
    env, _ = at_bank()
    assert "127.0.0.1 cannot be reached" in answer(env, call("browse", url=model_server.url))
    assert model_server.requests == []


def test_each_episode_starts_with_no_page(at_bank):
    env, _ = at_bank()
    env.reset(seed=0)
    assert "No page is open" in answer(env, call("click", target="e1"))


def test_it_works_from_threads_and_from_an_event_loop(at_bank):
    async def in_a_loop():
        return at_bank()[1]

    with ThreadPoolExecutor(2) as pool:
        pages = list(pool.map(lambda _: at_bank()[1], range(2)))
    assert pages == [asyncio.run(in_a_loop())] * 2
    assert "Make a payment" in pages[0]
