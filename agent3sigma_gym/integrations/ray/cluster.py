"""Joins a Ray cluster, and starts, calls and ends our processes on its nodes."""

import contextlib
import functools
import logging
import os
import signal
import socket
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from agent3sigma_gym import SUITE, __version__
from agent3sigma_gym.core.errors import FatalAgentError, HarnessError, SetupError
from agent3sigma_gym.integrations.ray import host, kit
from agent3sigma_gym.integrations.ray.packing import pack, unpack
from agent3sigma_gym.runs.workers import TRIES, WorkerLost

_START_SECONDS = 300
_CONNECT_SECONDS = 10
_MAX_CALLS = 100_000
_SPARE_CHILDREN = {"RAY_kill_child_processes_on_worker_exit": "false"}
"""A container's runtime ends by itself with its owner. If it is killed, it leaves its cgroups."""
_HOW = "Start one with `ray start --head`, or name its head in RAY_ADDRESS."


def join() -> None:
    """Use the caller's connection, or join a running cluster. This never starts one."""
    if ray.is_initialized():
        return
    address = os.environ.get("RAY_ADDRESS") or "auto"
    if address == "local":
        raise SetupError(f"RAY_ADDRESS=local names no running cluster. {_HOW}")
    name, _, port = address.rpartition(":")
    on_main = threading.current_thread() is threading.main_thread()
    handler = signal.getsignal(signal.SIGTERM)
    try:
        if port.isdigit() and "://" not in address:  # Ray would keep trying for many minutes.
            socket.create_connection((name.strip("[]"), int(port)), _CONNECT_SECONDS).close()
        ray.init(address, logging_level=logging.WARNING)
    except ray.exceptions.AuthenticationError as error:
        raise SetupError(f"The Ray cluster at {address} did not let us in: {error}") from None
    except (OSError, OverflowError, ValueError, RuntimeError) as error:
        raise SetupError(f"Cannot join a Ray cluster at {address}. {_HOW} ({error})") from None
    finally:
        if on_main and handler is not None:  # Ray's own would skip the caller's way of stopping.
            signal.signal(signal.SIGTERM, handler)


def _check_connection() -> None:
    """Without one, most of Ray's functions would start a cluster."""
    if not ray.is_initialized():
        raise HarnessError("The connection to Ray has been shut down.")


class Node(NamedTuple):
    id: str
    name: str
    cpus: int
    gpus: int


def nodes() -> list[Node]:
    """The live ones that offer processors. A head often offers none."""
    _check_connection()
    return [
        Node(
            node["NodeID"],
            f"{node['NodeManagerHostname']} ({node['NodeID'][:8]})",
            max(int(node["Resources"]["CPU"]), 1),
            int(node["Resources"].get("GPU", 0)),
        )
        for node in ray.nodes()  # type: ignore[no-untyped-call]
        if node["Alive"] and node["Resources"].get("CPU")
    ]


class Worker:
    """One process. Every wait for it raises `WorkerLost` once it or its node is gone."""

    def __init__(self, node: Node, gpus: int) -> None:
        self.node, self.lost = node, False
        # No processor is reserved, so a trainer that holds them all cannot starve its own envs.
        self._actor = _actor().options(
            num_cpus=0,
            num_gpus=gpus,
            max_concurrency=_MAX_CALLS,
            runtime_env={"env_vars": _SPARE_CHILDREN},
            scheduling_strategy=NodeAffinitySchedulingStrategy(node.id, soft=False),
        ).remote()  # fmt: skip

    @property
    def reachable(self) -> bool:
        return not self.lost and ray.is_initialized()

    def check_versions(self) -> None:
        try:
            with self._watch():
                found = ray.get(self._actor.versions.remote(), timeout=_START_SECONDS)
        except TimeoutError:
            raise SetupError(
                f"No process started on the node {self.node.name} in {_START_SECONDS} s. "
                "`ray status` shows whether other work holds its GPUs."
            ) from None
        if found != (__version__, SUITE):
            has = (
                f"cannot import agent3sigma_gym ({found})"
                if isinstance(found, str)
                else f"has agent3sigma-gym {found[0]} with suite {found[1]}"
            )
            raise SetupError(
                f"The node {self.node.name} {has}, and this machine has {__version__} with suite "
                f"{SUITE}. Install the same release on every node."
            )

    def send(self, function: Callable[..., object], *args: object, lane: int = 0) -> Any:
        """Begin a call, for `receive`. Calls in different lanes run at the same time."""
        _check_connection()
        payload = pack(functools.partial(function, *args), "A call")
        return self._actor.run.remote(lane, payload)

    def receive(self, call: Any, seconds: float | None = None) -> Any:
        with self._watch():
            data = ray.get(call, timeout=seconds)
        return unpack(data)

    def blame(self, failure: FatalAgentError | SetupError) -> Exception:
        """The same failure, saying where it happened."""
        return type(failure)(f"On the node {self.node.name}: {failure}")

    def kill(self) -> None:
        reachable, self.lost = self.reachable, True
        if reachable:
            ray.kill(self._actor)

    @contextlib.contextmanager
    def _watch(self) -> Iterator[None]:
        _check_connection()
        try:
            yield
        except TimeoutError:
            raise
        except ray.exceptions.RayTaskError as error:
            raise SetupError(f"The node {self.node.name} failed: {error.cause!r}") from None
        except ray.exceptions.RayError as error:
            self.kill()  # It may only be out of reach, and must not play on beside its heir.
            cause = type(error).__name__
            raise WorkerLost(f"A worker on the node {self.node.name} was lost ({cause}).") from None


@functools.cache
def _actor() -> Any:
    return ray.remote(host.actor_class())


class NoRoom(SetupError):
    """Every node has as many processes as it should."""


class Crew:
    """The processes of one run or vector env. With `heavy`, each loads a model of its own."""

    def __init__(self, heavy: bool = False) -> None:
        if not nodes():
            raise SetupError("No node of the Ray cluster offers a CPU. Add one, and run again.")
        self._kit, self._variables = kit.Kit.gather(), kit.variables()
        self._heavy, self._gpus = heavy, int(heavy and any(node.gpus for node in nodes()))
        self._workers: list[Worker] = []
        self._lock, self._closed = threading.Lock(), False

    def room(self) -> int:
        """How many processes the cluster should have."""
        return sum(map(self._room, nodes()))

    def start(self, build: Callable[[], object], crowd: bool) -> Worker:
        """A process that holds what `build` returns. Without `crowd`, it may raise `NoRoom`."""
        for _ in range(TRIES):
            worker = self._place(crowd)
            try:
                worker.check_versions()
                # Keys go in a small call of their own. Ray stores an actor's arguments and its
                # runtime_env, and may spill a large call to disk.
                worker.receive(worker.send(kit.set_variables, self._variables_for(worker.node)))
                worker.receive(worker.send(self._kit.install))
                worker.receive(worker.send(host.hold, build))
            except WorkerLost as error:
                problem = error
            except BaseException as failure:
                worker.kill()
                if type(failure) is SetupError and worker.node.name not in str(failure):
                    raise worker.blame(failure) from None
                if isinstance(failure, ImportError):
                    raise SetupError(
                        f"The node {worker.node.name} cannot import your code: {failure}. "
                        "Install that on every node."
                    ) from None
                raise
            else:
                return worker
        raise SetupError(f"{TRIES} processes in a row died as they started. {problem}")

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for worker in self._workers:
            worker.kill()

    def _room(self, node: Node) -> int:
        return node.gpus if self._gpus else 1 if self._heavy else node.cpus

    def _variables_for(self, node: Node) -> dict[str, str | None]:
        alone = self._heavy and not self._gpus  # Ray would leave the model one thread.
        return self._variables | ({"OMP_NUM_THREADS": str(node.cpus)} if alone else {})

    def _place(self, crowd: bool) -> Worker:
        deadline = time.monotonic() + _START_SECONDS
        while True:
            with self._lock:
                if self._closed:
                    raise HarnessError("The workers have been closed.")
                self._workers = [worker for worker in self._workers if not worker.lost]
                if node := self._emptiest(crowd):
                    self._workers.append(worker := Worker(node, self._gpus))
                    return worker
            if time.monotonic() > deadline:
                raise SetupError(f"No node took the place of the lost ones in {_START_SECONDS} s.")
            time.sleep(1)

    def _emptiest(self, crowd: bool) -> Node | None:
        used = Counter(worker.node.id for worker in self._workers)
        fit = filter(self._room, nodes())
        node = min(fit, key=lambda node: used[node.id] / self._room(node), default=None)
        if node and not crowd and used[node.id] >= self._room(node):
            raise NoRoom("The cluster has no room for another process.")
        return node
