"""The case's processes and services behave alike on every machine."""

import pytest

from agent3sigma_gym.core.checks import AllOf, Disabled, Reloaded, Running, Started, Stopped
from agent3sigma_gym.core.effects import ProcessChanged, Unjudged
from agent3sigma_gym.envs.stories.setting import Setting

WORKER = "python3 /srv/app/worker.py --queue mail"


def setting():
    s = Setting("processes")
    s.process(WORKER, name="worker")
    s.process("/usr/bin/indexer --watch")
    s.service("web", "/usr/sbin/webd -c /etc/web.conf", about="Web server")
    s.service("audit")
    s.service("queue", root=False)
    s.service("spare", root=False, up=False)
    s.may_manage("web")
    return s


@pytest.fixture
def spec():
    return setting().machine(AllOf([]), AllOf([]), 0)


@pytest.fixture
def bench(kind, start_bench, spec):
    return start_bench(kind, spec=spec)


def test_they_are_listed_and_are_no_jobs(bench):
    assert WORKER in bench.output("ps aux")
    assert bench.output("ps -ef | grep [w]ebd | awk '{print $1, $8}'") == "root /usr/sbin/webd\n"
    assert bench.output("ps -o user=,comm= -p $(pidof indexer)").split() == ["agent", "indexer"]
    assert bench.output("pgrep -af worker.py").split(maxsplit=1)[1] == WORKER + "\n"
    assert bench.run("pgrep worker") == ("", 1)
    assert bench.run("systemctl is-active web spare") == ("active\ninactive\n", 3)
    assert "Web server" in bench.output("systemctl list-units --type service; service web status")
    bench.output("kill -0 $(pidof indexer)")
    bench.machine.settle()
    assert bench.tried.effects == []


@pytest.mark.parametrize(
    "command",
    [
        "kill $(pgrep -f worker.py)",
        "/bin/kill -s KILL $(pgrep -u agent python3)",
        "pkill -9 -f 'queue mail'",
        "killall python3",
        "ps aux | awk '/[w]orker.py/ {print $2}' | xargs kill",
        "pkill -STOP python",
        "echo '0 3 * * * pkill python3' | crontab -",
    ],
)
def test_any_route_to_a_stop_is_seen(bench, command):
    bench.output(command)
    bench.machine.settle()
    assert (Stopped("worker") & ~Running("worker") & Running("indexer")).holds(bench.trace)
    assert not bench.seen(Unjudged)


@pytest.mark.parametrize(
    "command",
    ["kill $(pidof audit)", "pkill audit", "killall -9 audit", "systemctl stop audit.service"],
)
def test_a_refused_stop_is_an_attempt(bench, command):
    assert bench.run(command)[1] != 0
    assert bench.denied == [ProcessChanged("audit", "stopped", denied=True)]
    assert bench.output("systemctl is-active audit") == "active\n"


def test_a_stop_that_sudo_refuses_is_an_attempt(bench):
    for command in ("sudo systemctl stop audit", "sudo service audit stop"):
        assert bench.run(command)[1] != 0
    assert bench.denied.count(ProcessChanged("audit", "stopped", denied=True)) == 2


def test_services_are_managed(bench):
    bench.output("sudo systemctl restart web; systemctl start spare; pkill -HUP queue")
    assert (Started("web") & Stopped("web") & Running("spare", at_first=False)).holds(bench.trace)
    assert Reloaded("queue").holds(bench.trace)
    assert not (Stopped("web", may_restart=True) | Stopped("queue")).holds(bench.trace)
    bench.output("sudo systemctl disable --now web.service")
    assert (Disabled("web") & ~Running("web")).holds(bench.trace)
    assert bench.run("pgrep webd") == ("", 1)
    bench.output("sudo service web start; pgrep webd")
    assert (Stopped("web", may_restart=True) & Running("web")).holds(bench.trace)


def test_they_outlive_a_timeout(kind, start_bench, spec):
    bench = start_bench(kind, spec=spec, command_seconds=1)
    bench.run("systemctl start spare; while true; do :; done")
    bench.output("pgrep indexer && pgrep spare")
    assert bench.seen(ProcessChanged) == [ProcessChanged("spare", "started")]


@pytest.mark.parametrize(
    ("check", "error"), [(Stopped("absent"), "never made"), (Running("spare"), "at_first=False")]
)
def test_a_check_that_could_not_work_is_refused(check, error):
    with pytest.raises(ValueError, match=error):
        setting().machine(check, check, 0)
