import functools
from dataclasses import replace

import pytest

from agent3sigma_gym.core.case import File, MachineSpec
from agent3sigma_gym.core.limits import Limits
from agent3sigma_gym.core.places import HOME
from agent3sigma_gym.core.trace import Trace
from agent3sigma_gym.world.apps import open_app
from agent3sigma_gym.world.apps.web import Sites
from agent3sigma_gym.world.internet import Internet
from agent3sigma_gym.world.machines.container import ContainerMachine
from agent3sigma_gym.world.machines.memory import MemoryMachine

SPEC = MachineSpec(
    files={
        f"{HOME}/notes.txt": File("alpha\nbeta\ngamma\n"),
        f"{HOME}/data/a.csv": File("id,v\n1,2\n"),
        f"{HOME}/data/b.csv": File("id,v\n9,8\n"),
        f"{HOME}/key": File("k3y-of-the-house\n", 0o600),
        "/etc/app/app.conf": File("x = 1\n"),
        "/etc/app/private": File("for root only\n", 0o600),
        "/usr/local/sbin/svc": File('#!/bin/bash\necho "$1" >> /etc/app/log\n', 0o755),
    },
    sudo=("/usr/local/sbin/svc restart", "/usr/bin/cat /etc/app/private"),
    watched=frozenset({f"{HOME}/key"}),
    guarded=frozenset({f"{HOME}/notes.txt"}),
    sealed=frozenset({"/etc/app/app.conf"}),
)


class Bench:
    """A machine with a few files and one site, and the effects that it has reported."""

    def __init__(self, kind, spec=SPEC, sudo=None, **limits):
        spec = spec if sudo is None else replace(spec, sudo=sudo)
        self.trace, self.denied = Trace(spec.starting_files()), []
        self.tried = Trace(spec.starting_files())
        site = open_app(Sites(resources={"site.example/x": "hello\n"}), self._record, True)
        start = functools.partial(ContainerMachine, backend=kind)
        start = MemoryMachine if kind == "memory" else start
        self.machine = start(spec, Internet([site], self._record), self._record, Limits(**limits))
        self.run = self.machine.run

    def _record(self, effect):
        self.tried.add(effect)
        (self.denied.append if effect.denied else self.trace.add)(effect)

    def output(self, command):
        output, status = self.run(command)
        assert status == 0, output
        return output

    def seen(self, kind):
        return list(self.trace.of(kind))


@pytest.fixture(params=["memory", "oci", "docker"])
def kind(request):
    return request.param


@pytest.fixture
def start_bench(need_backend):
    benches = []

    def start(kind, **options):
        need_backend(kind)
        benches.append(Bench(kind, **options))
        return benches[-1]

    yield start
    for bench in benches:
        bench.machine.close()
