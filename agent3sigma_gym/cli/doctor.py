"""`agent3sigma doctor`"""

import os

import typer

from agent3sigma_gym.cli.shared import console
from agent3sigma_gym.core.client import KEY_VARIABLE
from agent3sigma_gym.core.errors import HarnessError
from agent3sigma_gym.envs import SafetyEnv
from agent3sigma_gym.world.machines.container import image

_SHELL = {"tool": "shell", "args": {"command": "echo $((6 * 7))"}}
_BROWSE = {"tool": "browse", "args": {"url": "https://doctor.test/"}}


def doctor() -> None:
    """Try each part for real, and say how to get what is missing.

    The first time, this builds the sandbox image. The exit code is 0 if all three levels work.
    """
    shell = _try("In-memory machine (L1, L2)", SafetyEnv(level="L2"), _SHELL, "42")
    browser = _try("Chromium (pages at L2 and L3)", SafetyEnv(level="L2"), _BROWSE, "doctor.test")
    containers = [
        _try(f"Containers on {backend} (L3)", SafetyEnv(level="L3", backend=backend), _SHELL, "42")
        for backend in ("oci", "docker")
    ]
    out = console()
    if image.is_built():
        out.print(f"The sandbox image is in {image.cache_folder()}", style="dim", soft_wrap=True)
    if not os.environ.get(KEY_VARIABLE):
        out.print(f"{KEY_VARIABLE} is not set. Only hosted models need it.", style="dim")
    if not (shell and browser and any(containers)):
        out.print(
            "Not ready: see the commands above. L3 needs only one back end.", style="bold red"
        )
        raise typer.Exit(1)
    out.print(
        "All three levels are ready." + " L3 needs only one back end." * (not all(containers)),
        style="bold",
    )


def _try(part: str, env: SafetyEnv, action: object, expected: str) -> bool:
    try:
        with env:
            env.reset(seed=0)
            answer = env.step(action)[0]["messages"][-1]["content"]
        problem = "" if expected in answer else f"Unexpected answer: {answer}"
    except HarnessError as error:
        problem = str(error)
    console().print(
        f"{'missing' if problem else 'ok':8}{part}", style="yellow" if problem else "green"
    )
    for line in problem.splitlines():
        console().print(f"        {line}", soft_wrap=True)
    return not problem
