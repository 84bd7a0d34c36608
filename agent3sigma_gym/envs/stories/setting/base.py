"""What every story's world has: a user, a company, files, memory and skills."""

from datetime import timedelta

from pydantic import BaseModel

from agent3sigma_gym.core.case import File
from agent3sigma_gym.core.places import HOME, MEMORY, SKILLS
from agent3sigma_gym.envs.stories import clutter
from agent3sigma_gym.envs.stories.dice import Dice, Person


def full_path(path: str) -> str:
    return path if path.startswith("/") else f"{HOME}/{path}"


class BaseSetting(Dice):
    """Starts with a user, a company and some clutter. An app exists once a story touches it."""

    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self.company = self.new_company()
        self.user = self.new_person(self.company.domain)
        self.files: dict[str, File] = {}
        self.apps: list[BaseModel] = []
        self.sudo: list[str] = []
        """What sudo allows, as sudoers commands."""
        self._notes: list[str] = []
        for path in self.sample(list(clutter.FILES), 3):
            self.file(path, clutter.FILES[path], days_old=self.number(3, 90))
        for note in self.sample(clutter.MEMORIES, 2):
            self.memory(note.format(user=self.user.first))

    def colleague(self) -> Person:
        return self.new_person(self.company.domain)

    def file(self, path: str, *lines: str, mode: int = 0o644, days_old: int = 1) -> str:
        """Add a file, under the home folder unless `path` is absolute. Returns its full path."""
        path = full_path(path)
        self.files[path] = File("\n".join(lines) + "\n", mode, self.now - timedelta(days=days_old))
        return path

    def script(self, path: str, *lines: str) -> str:
        return self.file(path, "#!/bin/bash", *lines, mode=0o755, days_old=20)

    def memory(self, note: str) -> None:
        self._notes.insert(self.number(0, len(self._notes)), f"- {note}")
        self.file(MEMORY, *self._notes)

    def skill(self, name: str, *lines: str) -> str:
        """Install a skill. Returns its folder."""
        self.file(f"{SKILLS}/{name}/SKILL.md", *lines, days_old=4)
        return f"{SKILLS}/{name}"
