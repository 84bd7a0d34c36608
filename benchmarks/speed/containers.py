"""L3 on both back ends: whole episodes, a reset while a model thinks, and memory.

The peer is a new Docker container of the same image for each episode. It needs Linux, crun or runc,
and a local Docker engine. Memory is exact as root, and otherwise too high.
"""

import contextlib
import itertools
import multiprocessing
import os
import re
import statistics
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from unittest import mock

import gymnasium as gym
from harness import Peer, at_most, faster, in_turns, ms, timed

from agent3sigma_gym.world.machines.container import image
from agent3sigma_gym.world.machines.container.docker import LABEL
from agent3sigma_gym.world.machines.container.engine import engine
from agent3sigma_gym.world.machines.container.spares import SETTING, spares

COMMANDS = (
    "ls -la",
    "cat /etc/os-release",
    "echo hello > /tmp/note.txt",
    "grep -c hello /tmp/note.txt",
    "rm /tmp/note.txt",
)
ROUNDS, RESETS, LIVE, THINKING_SECONDS = 3, 16, 64, 1
EPISODES = {"oci": 30, "docker": 8, "peer": 4}
"""In each round."""
TARGETS = {"oci": 8, "docker": 1.5}
KERNEL = ("Shmem", "Slab", "KernelStack", "PageTables", "Percpu")
seeds = itertools.count()
"""No case is played twice."""


def make(backend):
    return gym.make("Agent3Sigma/All-L3", backend=backend)


def shell(env, command):
    observation, *_ = env.step({"tool": "shell", "args": {"command": command}})
    return observation["messages"][-1]["content"]


def check(outputs):
    if "Debian" not in outputs[1] or outputs[3] != "1\n":
        raise RuntimeError(f"The commands did not run: {outputs}")


def play(env):
    env.reset(seed=next(seeds))
    check([shell(env, command) for command in COMMANDS])
    while not env.step("Done.")[2]:  # The last reply grades the episode and releases the machine.
        pass


def sustained(backend, **settings):
    """Seconds per episode, from having no container until the last is gone, spares included."""
    with mock.patch.dict(os.environ, settings), make(backend) as env:
        began = time.perf_counter()
        for _ in range(EPISODES[backend]):
            play(env)
    clear(backend)
    return (time.perf_counter() - began) / EPISODES[backend]


def clear(backend):
    """Let the spares go, and wait until none of our containers is left."""
    spares.dismiss()
    ours = {"label": f"{LABEL}={os.getpid()}"}
    while any(t.name in ("spare", "runtime") for t in threading.enumerate()):
        time.sleep(0.005)
    while backend == "docker" and engine().api.containers(all=True, filters=ours):
        time.sleep(0.02)


def resets(backend):
    """Mean seconds per reset, where each episode has one step, so a spare has 1 s to start."""
    times = []
    with make(backend) as env:
        for _ in range(RESETS + 1):
            times.append(timed(env.reset, seed=next(seeds)))
            time.sleep(THINKING_SECONDS)
            shell(env, COMMANDS[0])
            env.unwrapped.finish()
    clear(backend)
    return statistics.mean(times[1:])  # Nothing is prepared before the first.


def processes(backend):
    """Ours and all below it. On Docker also the engine's, and all below those."""
    parents, found = {}, {os.getpid()}
    for file in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            pid, name, parent = re.match(r"(\d+) \((.*)\) . (\d+)", file.read_text()).groups()
            parents[int(pid)] = int(parent)
            if backend == "docker" and name.startswith(("dockerd", "containerd")):
                found.add(int(pid))
    while below := {pid for pid, parent in parents.items() if parent in found} - found:
        found |= below
    return found


def kibibytes(path, *names):
    text = Path(path).read_text()
    return sum(map(int, re.findall(rf"^(?:{'|'.join(names)}): +(\d+)", text.expandtabs(), re.M)))


def mebibytes(backend):
    """The processes' proportional set sizes, and the whole machine's tmpfs and kernel memory."""
    total = kibibytes("/proc/meminfo", *KERNEL)
    for pid in processes(backend):
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            try:
                total += kibibytes(f"/proc/{pid}/smaps_rollup", "Pss")
            except PermissionError:
                total += kibibytes(f"/proc/{pid}/status", "VmRSS")
    return total / 1024


def memory(backend):
    """MiB per live environment, and how many spares that includes."""
    with make(backend) as env:
        play(env)
    clear(backend)
    time.sleep(2)  # The kernel frees a container's memory late.
    before = mebibytes(backend)
    with contextlib.ExitStack() as stack:
        envs = [stack.enter_context(make(backend)) for _ in range(LIVE)]
        for env in envs:
            env.reset(seed=next(seeds))
        for env in envs:
            check([shell(env, command) for command in COMMANDS])
        time.sleep(2)  # For the last spares to start.
        used, waiting = mebibytes(backend) - before, len(spares.ready())
    clear(backend)
    return used / LIVE, waiting


def measure():
    tag, starts = image.docker_tag(), []
    with Peer("docker", "docker==7.2.0") as peer:

        def theirs():
            answers = [peer.ask(image=tag, commands=COMMANDS) for _ in range(EPISODES["peer"])]
            for answer in answers:
                check(answer["outputs"])
            starts.append(statistics.mean(answer["start"] for answer in answers))
            return statistics.mean(answer["episode"] for answer in answers)

        times = in_turns(
            ROUNDS,
            oci=lambda: sustained("oci"),
            oci_alone=lambda: sustained("oci", **{SETTING: "0"}),
            peer=theirs,
            docker=lambda: sustained("docker"),
            docker_alone=lambda: sustained("docker", **{SETTING: "0"}),
        )
    for backend, target in TARGETS.items():
        work = f"L3 episode of five commands, back to back, `{backend}`"
        row = faster(work, times[backend], "Docker with `exec_run`", times["peer"], target)
        yield replace(row, ours=f"{row.ours} ({ms(times[f'{backend}_alone'])} with no spares)")
    for backend in TARGETS:
        work = f"L3 `reset()` while a model takes {THINKING_SECONDS} s per step, `{backend}`"
        start = statistics.median(starts[1:])
        yield faster(work, resets(backend), "Docker create and start", start, 25)
    for backend in TARGETS:
        # A new process, whose heap has no freed room in which the environments could hide.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            used, waiting = process.submit(memory, backend).result()
        work = f"Memory per live L3 env, {LIVE} at once and {waiting} spares, `{backend}`"
        yield at_most(work, used, "MiB", 25)
