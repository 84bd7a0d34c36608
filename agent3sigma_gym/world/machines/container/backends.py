"""Starts a container on the back end that was asked for, or on the first that works."""

from collections.abc import Callable

from agent3sigma_gym.core.errors import SetupError
from agent3sigma_gym.core.limits import Limits
from agent3sigma_gym.world.machines.container import docker, oci
from agent3sigma_gym.world.machines.container.connection import Connection, Lost

Start = Callable[[Limits], Connection]
_FINDERS: dict[str, Callable[[], dict[str, Start]]] = {
    "oci": oci.starters,
    "docker": docker.starters,
}
_working: dict[str, Start] = {}


def launch(backend: str, limits: Limits, boot: Callable[[Connection], None]) -> Connection:
    """A connection on which `boot` has succeeded. What worked once is kept for this process."""
    if backend in _working:
        return _boot(_working[backend], limits, boot)
    problems = []
    for name in _FINDERS if backend == "auto" else [backend]:
        try:
            starters = _FINDERS[name]()
        except SetupError as problem:
            problems.append(f"{name}: {problem}")
            continue
        for label, start in starters.items():
            try:
                connection = _boot(start, limits, boot)
            except SetupError as problem:
                problems.append(f"{label}: {problem}")
            else:
                _working[backend] = start
                return connection
    raise SetupError("L3 needs a container, and none could start.\n" + "\n".join(problems))


def _boot(start: Start, limits: Limits, boot: Callable[[Connection], None]) -> Connection:
    connection = start(limits)
    try:
        boot(connection)
    except BaseException as failure:
        complaint = connection.complaint() if isinstance(failure, Lost) else ""
        connection.close()
        if isinstance(failure, Lost):
            raise SetupError(f"The container did not start: {complaint or failure}") from None
        raise
    return connection
