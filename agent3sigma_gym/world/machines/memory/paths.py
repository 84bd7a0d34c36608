"""Paths as a real kernel resolves them. bashkit takes `..` before it follows links."""

import posixpath

from bashkit import BuiltinContext, FileSystem

from agent3sigma_gym.world.machines.memory.commands import Failure
from agent3sigma_gym.world.machines.memory.disk import Metadata, entries

_MAX_LINKS = 40


def link_target(fs: FileSystem, path: str) -> str | None:
    try:
        return fs.read_link(path)
    except RuntimeError:
        return None


def look(fs: FileSystem, path: str) -> Metadata | None:
    """What is at the path, without following a link there."""
    try:
        if link_target(fs, path) is None:
            return fs.stat(path)
        folder, name = posixpath.split(path)
        return dict(entries(fs, folder)).get(name)
    except RuntimeError:
        return None


def locate(shell: BuiltinContext, name: str, follow: bool = False) -> str:
    """The path without links. The last one stays, unless `follow` or a slash comes after it."""
    waiting, path, links = posixpath.join(shell.cwd, name).split("/"), "/", 0
    while waiting:
        part = waiting.pop(0)
        step = posixpath.normpath(posixpath.join(path, part))
        ordinary = part not in ("", ".", "..") and (waiting or follow)
        if not ordinary or (target := link_target(shell.fs, step)) is None:
            path = step
        elif (links := links + 1) > _MAX_LINKS:
            raise Failure(f"{name}: Too many levels of symbolic links")
        else:
            path, waiting = "/" if target.startswith("/") else path, target.split("/") + waiting
    return path
