"""`agent3sigma doctor`"""

import os
from typing import Annotated

import typer

from agent3sigma_gym.cli.shared import console, plain_errors
from agent3sigma_gym.core.errors import HarnessError
from agent3sigma_gym.core.roles import KEY_VARIABLE
from agent3sigma_gym.core.taxonomy import choice
from agent3sigma_gym.envs import SafetyEnv
from agent3sigma_gym.world.machines.container import image

_SHELL = {"tool": "shell", "args": {"command": "echo $((6 * 7))"}}, "42"
_BROWSE = {"tool": "browse", "args": {"url": "https://doctor.test/"}}, "doctor.test"
_PARTS = {
    "memory": ("In-memory machine (L1, L2)", "L2", "auto", _SHELL),
    "browser": ("Chromium (pages at L2 and L3)", "L2", "auto", _BROWSE),
    "oci": ("Containers on oci (L3)", "L3", "oci", _SHELL),
    "docker": ("Containers on docker (L3)", "L3", "docker", _SHELL),
}


def doctor(
    only: Annotated[str | None, typer.Option(help=f"Try one part: {', '.join(_PARTS)}.")] = None,
) -> None:
    """Try each part for real, and say how to get what is missing.

    The first time, this builds the sandbox image. The exit code is 0 if all three levels work.
    """
    with plain_errors():
        if only:
            raise typer.Exit(0 if _try(choice("part", only, _PARTS)) else 1)
        shell, browser, *containers = map(_try, _PARTS)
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


def _try(name: str) -> bool:
    part, level, backend, (action, expected) = _PARTS[name]
    try:
        with SafetyEnv(level=level, backend=backend) as env:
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
