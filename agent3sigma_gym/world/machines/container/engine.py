"""The Docker engine that the environment's variables or the current Docker context name."""

import functools
import os
from typing import TYPE_CHECKING

from agent3sigma_gym.core.errors import SetupError

if TYPE_CHECKING:
    from docker import DockerClient


def engine() -> "DockerClient":
    return _connect(os.getpid(), os.environ.get("DOCKER_HOST"))


@functools.cache
def _connect(pid: int, host: str | None) -> "DockerClient":
    """One client per process: a forked child must not share its parent's connections."""
    import docker

    try:
        return docker.from_env(timeout=600)
    except docker.errors.DockerException as error:
        if "Permission denied" in str(error):
            raise SetupError(
                "No right to use the Docker engine. Run `sudo usermod -aG docker $USER`, and log "
                "in again."
            ) from None
        raise SetupError(
            f"No Docker engine answers at {host or 'the default address'}. Start yours, set "
            "DOCKER_HOST, or run `sudo apt-get install docker.io`."
        ) from None
