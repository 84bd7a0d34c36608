"""Lists the file system, without reading again what is still as the image has it.

An overlay copies every folder above a file before it changes the file. So a folder that still has
the image's inode and ctime is unchanged to any depth, unless something is mounted below it.
"""

import os
import stat
import time

_ROOTS = ("/", "/usr/local", "/dev/shm")
PROGRAMS = ("/usr", "/var/lib/dpkg", "/etc/alternatives")
"""Large, and closed to all but root, so they are walked only once sudo has been used."""
_SKIPPED = {"/proc", "/sys", "/dev", "/run", *PROGRAMS, *_ROOTS}
MADE_NS = time.time_ns() - 60 * 10**9
"""The container was made after this, so whatever has an older ctime comes from the image."""
Listing = dict[str, os.stat_result]


def stamp(found: os.stat_result) -> tuple[int, int, int]:
    return found.st_ino, found.st_ctime_ns, found.st_size


def _above(path: str) -> list[str]:
    return [path[:end] for end in range(1, len(path)) if path[end] == "/"]


class Walker:
    """It must be made before the agent can act."""

    def __init__(self) -> None:
        with open("/proc/self/mounts", errors="replace") as table:
            mounts = {fields[1]: fields[2] for fields in map(str.split, table)}
        self._on_overlay = mounts.pop("/", "") == "overlay"
        self._untouched: dict[str, tuple[tuple[int, int, int], Listing, Listing]] = {}
        """Each folder of the image: its stamp, and the files and the folders below it."""
        if not self._on_overlay:
            return
        files, folders = self.walk()
        mixed = {folder for point in mounts for folder in (point, *_above(point))}
        for path, found in (folders | {"/usr/local": os.lstat("/usr/local")}).items():
            elsewhere = path in mixed or not mounts.keys().isdisjoint(_above(path))
            if found.st_ctime_ns < MADE_NS and not elsewhere and path not in PROGRAMS:
                self._untouched[path] = stamp(found), {}, {}
        for path, found in (files | folders).items():
            for folder in self._untouched.keys() & _above(path):
                _, files_below, folders_below = self._untouched[folder]
                (folders_below if path in folders else files_below)[path] = found

    def walk(self) -> tuple[Listing, Listing]:
        """The files and the folders, apart from the programs."""
        return self._walk(_ROOTS, since=0)

    def walk_programs(self) -> tuple[Listing, Listing]:
        """The programs' files and folders, apart from what is below an untouched folder."""
        return self._walk(PROGRAMS, since=MADE_NS * self._on_overlay)

    def _walk(self, roots: tuple[str, ...], since: int) -> tuple[Listing, Listing]:
        files: Listing = {}
        folders: Listing = {}
        waiting = list(roots)
        while waiting:
            folder = waiting.pop()
            try:
                known = self._untouched.get(folder)
                if known and known[0] == stamp(folders.get(folder) or os.stat(folder)):
                    files |= known[1]
                    folders |= known[2]
                    continue
                with os.scandir(folder) as entries:
                    for entry in entries:
                        try:
                            found = entry.stat(follow_symlinks=False)
                        except OSError:
                            continue
                        if not stat.S_ISDIR(found.st_mode):
                            files[entry.path] = found
                            continue
                        folders[entry.path] = found
                        if entry.path not in _SKIPPED and found.st_ctime_ns >= since:
                            waiting.append(entry.path)
            except OSError:
                continue
        return files, folders
