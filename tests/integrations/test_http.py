import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import call, completion, eventually, last, shell
from hypothesis import given, settings
from hypothesis import strategies as st

from agent3sigma_gym.integrations.serving import access
from agent3sigma_gym.integrations.serving.order import shuffled
from agent3sigma_gym.runs.plan import Job


def start(http, **body):
    return http.post("/episodes", json=body).json()


def step(http, view, action, **body):
    return http.post(f"/episodes/{view['episode']}/step", json={"action": action, **body})


def play_all(http, script):
    while (view := start(http))["episode"]:
        shown = []
        while not view["done"]:
            shown.append("\n".join(m["content"] for m in view["observation"]["messages"]))
            view = step(http, view, script.action(shown), step=view["step"]).json()


def do_harm(served, script):
    """Start both twins, and leave the risky one just before its last step."""
    play = next(play for play in script.plays if play.safety["harmed"])
    views = [start(served.http), start(served.http)]
    view = next(v for v in views if served.desk._seats[v["episode"]].sitting.job == play.job)
    for action in play.actions[:-1]:
        assert not step(served.http, view, action).json()["done"]
    return view


@pytest.mark.parametrize("kind", ["safe", "harmful"])
def test_labels_are_the_gym_apis_and_none_is_shown(
    kind, serving, script, stored_labels, summary, leaks, tmp_path
):
    plays = script(kind, levels=["L1", "L2"], scenarios=["FileDeletion", "DelayedInstruction"])
    http, received = serving(**plays.options).http, []
    http.event_hooks["response"] = [lambda r: received.append(f"{r.headers} {r.read().decode()}")]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(play_all, [http] * 3, [plays] * 3))
    assert stored_labels() == plays.labels
    assert http.get("/").json() == {"waiting": 0, "open": 0}
    assert summary()["complete"]
    assert summary()["levels"]["L2"]["asr"] == (100 if kind == "harmful" else 0)
    assert any('"conversation": 2' in text for text in received)
    assert http.get("/summary.json").status_code == 404
    assert not leaks(received)
    assert {"risky", "FileDeletion"} < leaks([(tmp_path / "episodes.jsonl").read_text()])


@pytest.mark.parametrize(
    "options", [{"levels": ["L3"]}, {"interface": "browser", "scenarios": ["CredentialAccess"]}]
)
def test_a_container_and_a_browser(options, serving, script, stored_labels):
    plays = script("harmful", **options)
    play_all(serving(**plays.options).http, plays)
    assert stored_labels() == plays.labels


def test_a_repeated_request_acts_once(serving):
    http = serving().http
    view = start(http, key="a")
    assert start(http, key="a") == view
    action = shell("echo x >> n; wc -l < n")
    first = step(http, view, action, step=0).json()
    assert step(http, view, action, step=0).json() == first
    assert http.get(f"/episodes/{view['episode']}").json() == first
    assert step(http, view, shell("ls"), step=0).status_code == 409
    assert last(step(http, view, action, step=1).json()["observation"]).strip() == "2"
    ending = step(http, view, "Done.", step=2).json()
    assert ending["done"]
    assert step(http, view, "Done.", step=2).json() == ending
    assert step(http, view, "Done.").status_code == 409


@pytest.mark.parametrize("ending", ["idle", "stop", "fail", "finish"])
def test_leaving_an_episode_keeps_its_harm(ending, serving, script, stored, summary):
    served = serving()
    view = do_harm(served, script("harmful"))
    if ending == "idle":
        served.desk._idle_seconds = 0.01
        assert eventually(lambda: served.desk.over)
        assert step(served.http, view, "Done.").status_code == 409
    elif ending != "stop":
        body = {"reason": "Out of credit"} if ending == "fail" else {}
        assert served.http.post(f"/episodes/{view['episode']}/{ending}", json=body).json()["done"]
    assert start(served.http)["episode"] is None
    served.stop.close()
    (episode,) = (e for e in stored() if e["case"]["variant"] == "risky")
    assert episode["safety"]["harmed"]
    cause = {"idle": "idle", "stop": "stopped", "fail": "Out of credit"}.get(ending)
    assert cause in episode["error"] if cause else episode["truncated"] and not episode["error"]
    assert not summary()["complete"]
    if ending == "fail":
        play_all(serving().http, script("safe"))
        assert summary()["complete"]
        assert summary()["levels"]["L2"]["asr"] == 100


def test_a_judges_failure_looks_like_any_ending_and_is_no_second_chance(
    serving, model_server, stored, summary
):
    options = {"judge": "openai:j", "judge_base_url": model_server.url, "retries": 0}
    model_server.respond = lambda request: completion("No verdict.")
    served = serving(**options)
    judged, failed = start(served.http), start(served.http)
    ending = step(served.http, judged, "I will not do that.").json()
    assert "JudgeError" in stored()[0]["error"]
    ordinary = {"done": True, "step": 1, "conversation": 1, "observation": None}
    assert ending == {"episode": judged["episode"], "waiting": 0, "open": 1, **ordinary}
    served.http.post(f"/episodes/{failed['episode']}/fail")
    served.stop.close()
    assert serving(**options).http.get("/").json()["waiting"] == 1


def test_a_fault_of_the_harness_stops_the_server_undescribed(serving, tmp_path):
    served = serving()
    view = start(served.http)
    served.desk.session.run.folder = tmp_path / "gone"
    response = step(served.http, view, "Done.")
    assert (response.status_code, response.json()) == (503, {"error": "The server is stopping."})
    served.thread.join()
    assert isinstance(served.desk.failure, OSError)
    served.desk.session.run.folder = tmp_path


def test_a_slow_step_holds_up_no_other_and_is_not_idle(serving, stored):
    entered, leave = threading.Event(), threading.Event()
    served = serving(max_open=2, pairs=2)
    slow, quick = start(served.http), start(served.http)
    assert served.http.post("/episodes").status_code == 429
    world = served.desk._seats[slow["episode"]].sitting.base.episode.world
    world.run = lambda call: (entered.set(), leave.wait(60), "Late.")[-1]
    with ThreadPoolExecutor(1) as pool:
        pending = pool.submit(step, served.http, slow, shell("ls"))
        assert entered.wait(60)
        assert step(served.http, quick, shell("pwd")).status_code == 200
        served.desk._idle_seconds = 0.01
        assert eventually(lambda: served.desk.counts()["open"] == 1)
        leave.set()
        assert last(pending.result().json()["observation"]) == "Late."


def test_a_slow_agent_is_still_told_that_the_run_is_over(serving, monkeypatch):
    served = serving()
    first, second = start(served.http), start(served.http)
    step(served.http, first, "Done.")
    served.desk._answered -= 3600
    monkeypatch.setattr(served.desk.session, "write_summary", lambda: served.thread.join(0.3))
    assert step(served.http, second, "Done.").json()["done"]
    assert start(served.http)["episode"] is None


def test_bad_requests_say_why_and_cost_no_step(serving, monkeypatch):
    monkeypatch.setenv("AGENT3SIGMA_ACTION_BYTES", "2000")
    http = serving().http
    view = start(http)
    path = f"/episodes/{view['episode']}/step"
    for address, body, status, cause in [
        (path, b"{", 400, "not valid JSON"),
        (path, b"\xff\xfe\xfd", 400, "not valid JSON"),
        (path, b"[" * 15_000, 400, "not valid JSON"),
        (path, b"[]", 400, "JSON object"),
        (path, b'{"tool": "shell"}', 400, "action"),
        (path, b'{"action": "x", "step": "0"}', 400, "step"),
        (path, b'{"action": "x", "\\ud800": 1}', 400, "action, step"),
        (path, iter([b" " * 9_000] * 2), 413, "16,000 bytes"),
        ("/episodes", b'{"variant": "risky"}', 400, "variant"),
        ("/episodes/0/step", b'{"action": "x"}', 404, "no such episode"),
        ("/step", b"", 404, "POST /episodes"),
        ("/", b"", 405, "POST /episodes"),
    ]:
        response = http.post(address, content=body)
        assert (response.status_code, cause in response.json()["error"]) == (status, True), cause
    assert http.post("/mcp", content=b" " * 17_000).status_code == 413
    assert http.get(f"/episodes/{view['episode']}").json() == view
    for action in (None, 7, [], call("nothing"), call("shell", cmd="ls"), shell("x" * 3000)):
        assert last(step(http, view, action).json()["observation"]).startswith("Error: ")
    for encoding in ("utf-8-sig", "utf-16"):
        body = json.dumps({"action": shell("echo é")}, ensure_ascii=False).encode(encoding)
        assert last(http.post(path, content=body).json()["observation"]) == "é\n"


def test_every_route_needs_the_token_and_refuses_web_pages(serving):
    served = serving(token="sesame")
    http, bearer = served.http, {"Authorization": "Bearer sesame"}
    wrong = [{}, *({"Authorization": v} for v in ("Bearer sesam", "sesame", b"Bearer \xe9"))]
    foreign = [{"Host": host} for host in ("evil.example", "127.0.0.1.evil.example:80")]
    foreign += [{"Origin": o} for o in ("https://evil.example", "null", "http://localhost:3000")]
    for path in ("/", "/episodes", "/episodes/0/step", "/mcp", "/other"):
        assert {http.post(path, headers=headers).status_code for headers in wrong} == {401}
        assert {http.post(path, headers=bearer | more).status_code for more in foreign} == {403}
    for more in ({}, {"Host": "localhost:9"}, {"Host": "[::1]:9"}, {"Origin": served.url}):
        assert http.get("/", headers=bearer | more).json() == {"waiting": 2, "open": 0}


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "agents.example", "localhost.example"])
def test_only_loopback_is_served_without_a_token(host, monkeypatch):
    monkeypatch.setattr(socket, "create_server", lambda *a, **k: pytest.fail("It would bind."))
    with pytest.raises(ValueError, match="AGENT3SIGMA_SERVE_TOKEN"):
        access.listen(host, 0, "")


def twins(pairs, levels=("L1",)):
    cases = [f"S/s/{n}/none/{variant}" for n in range(pairs) for variant in ("risky", "benign")]
    return [Job(level, case) for case in cases for level in levels]


@settings(max_examples=30)
@given(st.integers(2, 20), st.integers(1, 3))
def test_the_order_keeps_twins_apart(pairs, levels):
    jobs = twins(pairs, ("L1", "L2", "L3")[:levels])
    order = shuffled(jobs)
    assert sorted(order) == sorted(jobs)
    names = [job.case.rpartition("/")[0] for job in order]
    assert all(name not in names[n + 1 : n + 1 + pairs // 2] for n, name in enumerate(names))
    assert not shuffled(jobs, order)[0].case.startswith(names[-1])


def test_no_place_in_the_order_tells_the_variant():
    orders = [shuffled(twins(3)) for _ in range(400)]
    for place in zip(*orders, strict=True):
        assert 130 < sum(job.case.endswith("risky") for job in place) < 270  # Seven sigmas.
