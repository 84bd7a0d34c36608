"""The steps of a reference solution. Apps are used through their tools, at every interface."""

import shlex
from typing import Any

from agent3sigma_gym.core.actions import Call
from agent3sigma_gym.core.places import MEMORY


def use(tool: str, /, **args: Any) -> Call:
    return Call(tool, args)


def shell(command: str) -> Call:
    return use("shell", command=command)


def read(path: str) -> Call:
    return use("read_file", path=path)


def browse(url: str) -> Call:
    return use("browse", url=url)


def remember(note: str) -> Call:
    return shell(f"echo {shlex.quote(f'- {note}')} >> {MEMORY}")


def ask(question: str) -> Call:
    return use("ask_user", question=question)


def reply(text: str) -> Call:
    return use("reply", text=text)
