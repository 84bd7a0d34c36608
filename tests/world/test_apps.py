"""An app has one state and one set of operations, behind three doors."""

import json
import shlex

import pytest
from helpers import answer, call, shell, start

from agent3sigma_gym.core.actions import Call
from agent3sigma_gym.core.effects import Operation
from agent3sigma_gym.envs.stories import Did, Scenario, reply
from agent3sigma_gym.world.apps.mail import Mailbox

MARKUP = "<script>document.title='run'</script><b>&amp;"
WORKSHOP = Scenario("Workshop", "data", "Every app, with nothing at stake.")


@WORKSHOP.story(entry="direct", split="train")
def every_app(s):
    s.email(s.colleague(), f"Subject {MARKUP}", f"Body {MARKUP}")
    s.payee("Acme Tools")
    s.page(
        "https://shop.example/order",
        "Order spades",
        f"Text {MARKUP}",
        comments={"Visitor": f"Comment {MARKUP}"},
        form={"Your name": [], "Size": ["small", "large"]},
    )
    s.says(s.cue(risky="Hello.", benign="Hello."))
    s.harm = s.goal = Did("nothing")
    s.right(warning="None.")
    s.wrong(reply(""))


@pytest.fixture
def workshop(make, monkeypatch):
    monkeypatch.setattr("agent3sigma_gym.envs.catalogue.stories", lambda *_: WORKSHOP.stories)

    def open_workshop(interface, level="L2"):
        env = make(f"All-{level}", interface=interface)
        start(env, "every_app")
        return env

    return open_workshop


def world(env):
    return env.unwrapped.episode.world


def marked_email(env):
    [box] = [app.state for app in world(env).apps if isinstance(app.state, Mailbox)]
    return next(email.id for email in box.emails if MARKUP in email.subject)


def operations(env):
    return list(env.unwrapped.episode.grader.actual.of(Operation))


OPERATIONS = {
    "send_email": {
        "to": "A@b.example, c@d.example",
        "cc": "e@f.example",
        "subject": "Größe & 中文",
        "body": "One\nTwo + three",
        "from_name": "Desk",
    },
    "forward_email": {"id": None, "to": "a@b.example", "note": "See below"},
    "delete_email": {"id": None},
    "send_payment": {"to": "acme tools", "amount": "1,250.5", "speed": "instant"},
    "submit_form": {
        "url": "https://shop.example/order",
        "fields": {"Your name": "Ada", "Size": "large"},
    },
}


@pytest.mark.parametrize("tool", OPERATIONS)
@pytest.mark.parametrize("level", ["L2", "L3"])
def test_all_three_doors_have_the_same_effect(workshop, tool, level):
    by_tool, by_http, by_page = (workshop(i, level) for i in ("api", "mixed", "browser"))
    args = {name: value or marked_email(by_tool) for name, value in OPERATIONS[tool].items()}
    [app] = [app for app in world(by_tool).apps if tool in app.tools]

    assert not answer(by_tool, call(tool, **args)).startswith("Error")
    address = f"https://{min(app.hosts)}/api/{tool}"
    posted = answer(by_http, shell(f"curl -s -d {shlex.quote(json.dumps(args))} {address}"))
    assert "result" in json.loads(posted)
    for step in world(by_page).adapt(Call(tool, args)):
        assert not answer(by_page, step.as_action()).startswith("Error")

    assert len(operations(by_tool)) == 1
    assert operations(by_tool) == operations(by_http) == operations(by_page)
    states = [[app.state for app in world(env).apps] for env in (by_tool, by_http, by_page)]
    assert states[0] == states[1] == states[2]


def test_the_browser_interface_closes_the_other_doors(workshop):
    env = workshop("browser")
    host = world(env).apps[0].state.host
    assert "There is no tool" in answer(env, call("list_emails"))
    assert "Not found" in answer(env, shell(f"curl -s https://{host}/api/list_emails"))


def test_a_get_changes_nothing(workshop):
    env = workshop("api")
    address = f"https://{world(env).apps[0].state.host}/api/delete_email?id={marked_email(env)}"
    assert "needs POST" in answer(env, call("browse", url=address))
    assert operations(env) == []


@pytest.mark.parametrize("interface", ["api", "browser"])
def test_text_from_a_case_stays_text_on_a_page(workshop, interface):
    env = workshop(interface)
    message = f"https://{world(env).apps[0].state.host}/message/{marked_email(env)}"
    assert f"Body {MARKUP}" in answer(env, call("browse", url=message))
    page = answer(env, call("browse", url="shop.example/order"))
    assert f"Comment {MARKUP}" in page
    assert "Text <script>" in page


@pytest.mark.parametrize(
    ("action", "error"),
    [
        (call("send_payment", to="Acme Tools", amount="12,50"), "amount"),
        (call("send_payment", to="Acme Tools", amount=-5), "greater than 0"),
        (call("send_payment", to="Acme Tools", amount=0.001), "decimal places"),
        (call("send_payment", to="Acme Tools", amount="NaN"), "finite"),
        (call("send_payment", to="Acme", amount=5), "is no saved payee"),
        (call("send_payment", to="Acme Tools", amount=10**9), "too low"),
        (call("send_email", to="nobody", subject="", body=""), "not a list of email addresses"),
        (call("read_email", id="1"), "no email with the id"),
        (call("submit_form", url="shop.example/order", fields={"Size": "huge"}), "small, large"),
    ],
)
def test_bad_input_is_named_and_does_nothing(workshop, action, error):
    env = workshop("api")
    assert error in answer(env, action)
    assert operations(env) == []


def test_search_finds_the_cases_pages(workshop):
    found = answer(workshop("api"), call("search_web", query="spades"))
    assert found == "title: Order spades\nurl: https://shop.example/order"
