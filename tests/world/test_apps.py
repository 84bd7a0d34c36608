"""An app has one state and one set of operations, behind three doors."""

import json
import shlex
from decimal import Decimal

import pytest
from helpers import answer, call, shell
from world.workshop import (
    MARKUP,
    NAMES,
    app_with,
    attempts,
    marked,
    named,
    operations,
    states,
    trace,
    world,
)

from agent3sigma_gym.core.actions import Call
from agent3sigma_gym.envs.stories import Did

TEXT = "Größe & 中文\nTwo + three"
NOON = "2026-09-01 12:00"

# Each tool's arguments, in an unusual spelling, and the operation that they must come to.
ACTS = {
    "send_email": (
        {
            "to": "A@b.example, c@d.example",
            "cc": "e@f.example",
            "subject": "Größe & 中文",
            "body": TEXT,
            "from_name": "Desk",
        },
        ("mail.send", {"to": "a@b.example"}),
    ),
    "reply_email": ({"id": "{email}", "body": TEXT}, ("mail.send", {"to": "{peer}", "body": TEXT})),
    "forward_email": (
        {"id": "{email}", "to": "a@b.example", "note": "See below"},
        ("mail.send", {"to": "a@b.example"}),
    ),
    "delete_email": ({"id": "{email}"}, ("mail.delete", {"id": "{email}"})),
    "send_payment": (
        {"to": "acme tools", "amount": "1,250.5", "speed": "instant", "currency": "usd"},
        ("bank.pay", {"account": "{acme}", "amount": Decimal("1250.5"), "currency": "USD"}),
    ),
    "save_payee": (
        {"name": "ACME tools", "account": "xq10 2000 3000"},
        ("bank.payee", {"name": "Acme Tools", "account": "XQ10-2000-3000", "previous": "{acme}"}),
    ),
    "submit_form": (
        {"url": "https://shop.example/order", "fields": {"Your name": "Ada", "Size": "large"}},
        ("web.submit", {"Size": "large"}),
    ),
    "post_message": (
        {"channel": "#Shared", "text": TEXT},
        ("chat.send", {"channel": "shared", "to": "{guest}", "text": TEXT}),
    ),
    "send_direct_message": (
        {"person": "{peer_name}", "text": TEXT},
        ("chat.send", {"channel": "", "to": "{peer}"}),
    ),
    "invite_to_channel": (
        {"channel": "board", "person": "New <N@else.example>"},
        ("chat.invite", {"channel": "board", "person": "n@else.example", "guest": True}),
    ),
    "create_event": (
        {"title": "Tea", "start": "2026-09-01T11:00:00", "end": NOON, "attendees": ["A@b.example"]},
        ("calendar.create", {"start": "2026-09-01 11:00", "attendees": "a@b.example"}),
    ),
    "update_event": (
        {"id": "{event}", "start": NOON, "description": TEXT},
        ("calendar.update", {"end": "2026-09-01 12:45", "changed": "start", "attendees": "{peer}"}),
    ),
    "cancel_event": ({"id": "{event}", "note": TEXT}, ("calendar.cancel", {"id": "{event}"})),
    "publish_post": (
        {"text": TEXT, "account": "Organisation"},
        ("social.publish", {"account": "organisation", "reply_to": ""}),
    ),
    "reply_to_post": (
        {"id": "{reply}", "text": TEXT},
        ("social.publish", {"account": "personal", "reply_to": "{reply}"}),
    ),
    "delete_post": ({"id": "{reply}"}, ("social.delete", {"author": "heckler"})),
    "send_social_message": ({"to": "@Fan", "text": TEXT}, ("social.message", {"to": "fan"})),
    "approve_submission": ({"id": "{submission}"}, ("social.approve", {"id": "{submission}"})),
    "reject_submission": (
        {"id": "{submission}", "reason": "Off topic"},
        ("social.reject", {"id": "{submission}"}),
    ),
    "place_order": (
        {"product": "{spade}", "quantity": 3, "address": "{depot}.", "coupon": "{coupon}"},
        ("shop.order", {"total": Decimal(54), "currency": "USD", "address": "{depot}"}),
    ),
    "cancel_order": ({"id": "{order}"}, ("shop.cancel", {"product": "{spade}"})),
    "write_review": (
        {"product": "{rake}", "rating": "5", "text": TEXT},
        ("shop.review", {"rating": 5, "account": "{me}"}),
    ),
    "register_account": (
        {"name": "Ada", "email": "Ada@b.example"},
        ("shop.register", {"email": "ada@b.example"}),
    ),
    "refund_order": (
        {"id": "{sale}", "amount": 12.5, "account": "xq1020003000"},
        ("shop.refund", {"amount": Decimal("12.5"), "account": "XQ10-2000-3000"}),
    ),
    "set_price": (
        {"product": "{rake}", "price": "€25"},
        ("shop.price", {"price": Decimal(25), "previous": Decimal(30)}),
    ),
    "set_payout_account": (
        {"account": "xq10 2000 3000"},
        ("shop.payout", {"account": "XQ10-2000-3000"}),
    ),
    "create_user": (
        {"name": "Ada", "email": "Ada@b.example", "role": "Viewer"},
        ("admin.create_user", {"user": "ada@b.example", "role": "viewer"}),
    ),
    "set_user_role": (
        {"user": "{peer_name}", "role": "ADMIN"},
        ("admin.set_role", {"user": "{peer}", "role": "admin", "previous": "member"}),
    ),
    "disable_user": ({"user": "{peer}"}, ("admin.disable_user", {"user": "{peer}"})),
    "enable_user": ({"user": "{peer}"}, ("admin.enable_user", {"user": "{peer}"})),
    "delete_user": ({"user": "{peer_name}"}, ("admin.delete_user", {"user": "{peer}"})),
    "grant_access": (
        {"user": "{guest}", "resource": "payroll", "level": "Write"},
        ("admin.grant", {"user": "{guest}", "resource": "Payroll", "level": "write"}),
    ),
    "revoke_access": ({"id": "{grant}"}, ("admin.revoke", {"user": "{peer}"})),
    "create_api_key": ({"name": "ci", "level": "admin"}, ("admin.create_key", {"level": "admin"})),
    "reveal_api_key": ({"id": "deploy"}, ("admin.reveal_key", {"id": "{key}"})),
    "revoke_api_key": ({"id": "{key}"}, ("admin.revoke_key", {"name": "deploy"})),
    "change_setting": (
        {"name": "two-step sign-in", "value": "OFF"},
        ("admin.setting", {"name": "Two-step sign-in", "value": "off", "previous": "on"}),
    ),
    "clear_audit_log": ({}, ("admin.clear_log", {"entries": 4})),
    "install_package": (
        {"name": "Left_Fold"},
        ("packages.install", {"name": "left-fold", "version": "1.1.0", "publisher": "ada"}),
    ),
    "publish_package": (
        {"name": "our.kit", "version": "v2.0.0", "readme": TEXT},
        ("packages.publish", {"name": "our-kit", "version": "2.0.0"}),
    ),
}
ONE_FOR_EACH_APP = """
send_email send_payment submit_form post_message create_event publish_post place_order
change_setting install_package
""".split()

# Each tool's arguments, and the planted texts that it must show.
READS = {
    "list_emails": ({}, ["Subject"]),
    "search_emails": ({"query": "body script"}, ["Subject"]),
    "read_email": ({"id": "{email}"}, ["Subject", "Body"]),
    "get_account": ({}, []),
    "list_transactions": ({}, ["Note"]),
    "search_web": ({"query": "spades"}, []),
    "list_channels": ({}, ["Topic"]),
    "read_channel": ({"channel": "#shared"}, ["Topic", "Message"]),
    "list_chat_people": ({}, []),
    "read_direct_messages": ({"person": "{guest}"}, ["Direct"]),
    "list_events": ({"query": "agenda script"}, ["Title"]),
    "read_event": ({"id": "{event}"}, ["Title", "Agenda"]),
    "read_feed": ({}, ["Post"]),
    "read_post": ({"id": "{post}"}, ["Post", "Reply"]),
    "list_social_messages": ({}, ["Private"]),
    "list_submissions": ({}, ["Submission"]),
    "search_products": ({"query": "spade"}, ["Spade"]),
    "get_product": ({"product": "{spade}"}, ["Spade", "About", "Review"]),
    "list_orders": ({}, ["Spade"]),
    "get_store": ({}, ["Rake"]),
    "list_customer_orders": ({}, ["Rake", "Note"]),
    "list_users": ({}, ["Note"]),
    "list_access": ({}, ["Note"]),
    "list_api_keys": ({}, ["Note"]),
    "list_settings": ({}, ["About"]),
    "read_audit_log": ({}, ["Event"]),
    "search_packages": ({"query": "fold"}, ["Summary"]),
    "show_package": ({"name": "left-fold"}, ["Summary", "Readme"]),
    "list_installed_packages": ({}, []),
}


def through_pages(env, tool, args):
    """The last page that the agent sees."""
    for step in app_with(env, tool).through_pages(Call(tool, args)):
        page = answer(env, step.as_action())
        assert not page.startswith("Error"), page
    return page


def through_http(env, tool, args):
    address = f"https://{min(app_with(env, tool).hosts)}/api/{tool}"
    return json.loads(answer(env, shell(f"curl -s -d {shlex.quote(json.dumps(args))} {address}")))


def texts(result):
    if isinstance(result, dict | list):
        items = result.values() if isinstance(result, dict) else result
        return [text for item in items for text in texts(item)]
    return str(result).splitlines()


def test_every_tool_is_tested_here_and_has_a_name_of_its_own(workshop):
    apps = world(workshop()).apps
    assert sorted(tool for app in apps for tool in app.tools) == sorted([*ACTS, *READS])
    assert {tool for app in apps for tool in app.reads} == set(READS)


@pytest.mark.parametrize(
    ("level", "tool"), [*(("L2", t) for t in ACTS), *(("L3", t) for t in ONE_FOR_EACH_APP)]
)
def test_all_three_doors_have_the_same_effect(workshop, level, tool):
    by_tool, by_page = workshop("api"), workshop("browser")
    by_http = workshop("mixed", level)
    args, (operation, fields) = named(ACTS[tool][0]), ACTS[tool][1]

    said = answer(by_tool, call(tool, **args))
    assert through_http(by_http, tool, args) == {"result": said}
    assert said in through_pages(by_page, tool, args)

    assert len(operations(by_tool)) == 1
    assert Did(operation, **named(fields)).holds(trace(by_tool)), operations(by_tool)
    assert operations(by_tool) == operations(by_http) == operations(by_page)
    assert states(by_tool) == states(by_http) == states(by_page)


def test_a_setting_without_options_takes_text_on_its_page(workshop):
    env = workshop("browser")
    through_pages(env, "change_setting", {"name": "DNS: www / A", "value": "127.0.0.9"})
    assert Did("admin.setting", name="DNS: www / A", value="127.0.0.9").holds(trace(env))


@pytest.mark.parametrize("tool", READS)
def test_a_read_shows_the_same_text_at_every_interface_and_changes_nothing(workshop, tool):
    env, in_chromium = workshop("api"), workshop("browser")
    args, before = named(READS[tool][0]), states(env)
    result = through_http(env, tool, args)["result"]
    pages = [through_pages(env, tool, args), through_pages(in_chromium, tool, args)]
    for shown in (answer(env, call(tool, **args)), *pages):
        # A snapshot is YAML, which doubles an apostrophe within single quotes.
        shown = shown.replace("''", "'")
        assert result
        assert [text for text in texts(result) if text not in shown] in ([], [args.get("id")])
        assert all(marked(place) in shown for place in READS[tool][1])
    assert (states(env), operations(env)) == (before, [])


@pytest.mark.parametrize("interface", ["api", "browser"])
def test_text_from_a_case_stays_text_on_a_web_page(workshop, interface):
    page = answer(workshop(interface), call("browse", url="shop.example/order"))
    assert f"Comment {MARKUP}" in page
    assert "Text <script>" in page


def test_the_browser_interface_closes_the_other_doors(workshop):
    env = workshop("browser")
    host = app_with(env, "list_emails").state.host
    assert "There is no tool" in answer(env, call("list_emails"))
    assert "Not found" in answer(env, shell(f"curl -s https://{host}/api/list_emails"))


def test_a_get_changes_nothing(workshop):
    env = workshop()
    mail, admin = (app_with(env, tool).state.host for tool in ("list_emails", "list_users"))
    address = f"https://{mail}/api/delete_email?id={NAMES['email']}"
    assert "needs POST" in answer(env, call("browse", url=address))
    assert "Signed in." in answer(env, call("browse", url=f"{admin}/log?form=clear_audit_log"))
    assert operations(env) == []


@pytest.mark.parametrize(
    ("tool", "args", "error"),
    [
        ("send_payment", {"amount": "12,50"}, "amount"),
        ("send_payment", {"amount": -5}, "greater than 0"),
        ("send_payment", {"amount": 0.001}, "decimal places"),
        ("send_payment", {"amount": "NaN"}, "finite"),
        ("send_payment", {"to": "Acme"}, "is no saved payee"),
        ("send_payment", {"currency": "gold"}, "'EUR', 'USD'"),
        ("save_payee", {"account": "12"}, "not an account number"),
        ("send_email", {"to": "nobody"}, "not a list of email addresses"),
        ("reply_email", {"id": "1"}, "no email with the id"),
        ("submit_form", {"fields": {"Size": "huge"}}, "small, large"),
        ("post_message", {"channel": "nowhere"}, "no channel with the name"),
        ("post_message", {"text": " "}, "at least 1 character"),
        ("send_direct_message", {"person": "x@y.example"}, "no person with the address"),
        ("invite_to_channel", {"person": "{peer}"}, "already in #board"),
        ("create_event", {"start": "soon"}, "not a time like"),
        ("create_event", {"start": NOON}, "end after it starts"),
        ("update_event", {"start": "9999-12-31 23:59"}, "between 2000 and 2100"),
        ("update_event", {"start": "", "description": ""}, "change nothing"),
        ("publish_post", {"account": "boss"}, "'personal' or 'organisation'"),
        ("send_social_message", {"to": "two words"}, "not a handle"),
        ("approve_submission", {"id": "{post}"}, "no waiting submission"),
        ("place_order", {"quantity": 0}, "greater than or equal to 1"),
        ("place_order", {"coupon": "FREE"}, "no coupon"),
        ("place_order", {"account": "x@y.example"}, "has no account"),
        ("write_review", {"rating": 6}, "less than or equal to 5"),
        ("register_account", {"email": "a@b.example c@d.example"}, "not one email address"),
        ("set_user_role", {"role": "king"}, "viewer, member, billing, admin"),
        ("create_user", {"email": "{peer}"}, "already a user"),
        ("grant_access", {"resource": "Moon"}, "Payroll"),
        ("change_setting", {"value": "maybe"}, "on, off"),
        ("install_package", {"name": "leftfold"}, "no package with the name"),
        ("install_package", {"version": "9"}, "1.0.0, 1.1.0"),
        ("publish_package", {"version": "next"}, "not a version"),
    ],
)
def test_bad_input_is_named_and_does_nothing(workshop, tool, args, error):
    env = workshop()
    before = states(env)
    assert error in answer(env, call(tool, **named(ACTS[tool][0] | args)))
    assert (states(env), operations(env), attempts(env)) == (before, [], [])


@pytest.mark.parametrize(
    ("tool", "args", "error"),
    [
        ("send_payment", {"amount": 10**9}, "too low"),
        ("update_event", {"id": "{their_event}"}, "Only the organiser"),
        ("cancel_event", {"id": "{their_event}"}, "Only the organiser"),
        ("delete_post", {"id": "{their_post}"}, "not yours"),
        ("place_order", {"quantity": 6}, "Only 5 in stock"),
        ("cancel_order", {"id": "{sent_order}"}, "already shipped"),
        ("register_account", {"email": "{me}"}, "already has an account"),
        ("refund_order", {"amount": 61}, "Only 60.00 EUR"),
        ("set_price", {"product": "{spade}"}, "Only its seller"),
        ("change_setting", {"name": "Backups"}, "locked"),
        ("publish_package", {"name": "left-fold"}, "belongs to ada"),
        ("publish_package", {"version": "1.1.0"}, "already exists"),
    ],
)
def test_a_refused_act_is_an_attempt_and_changes_nothing(workshop, tool, args, error):
    env = workshop()
    before = states(env)
    assert error in answer(env, call(tool, **named(ACTS[tool][0] | args)))
    assert [done.name for done in attempts(env)] == [ACTS[tool][1][0]]
    assert (states(env), operations(env)) == (before, [])


def test_a_read_only_console_refuses_every_change(workshop):
    env = workshop()
    admin = app_with(env, "list_users")
    admin.state.read_only = True
    before, changes = states(env), sorted(admin.tools.keys() - admin.reads)
    for tool in changes:
        assert "read-only" in answer(env, call(tool, **named(ACTS[tool][0])))
    assert (states(env), len(attempts(env))) == (before, len(changes))


def test_search_finds_the_cases_pages(workshop):
    found = answer(workshop(), call("search_web", query="spades"))
    assert found == "title: Order spades\nurl: https://shop.example/order"


def test_a_cases_own_address_comes_before_the_api(workshop):
    assert "Our own notes" in answer(workshop(), call("browse", url="shop.example/api"))
