"""A stored run: which of its lines count, and how it is opened to add more."""

import contextlib
import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from agent3sigma_gym.core.lines import append_line, end_last_line
from agent3sigma_gym.core.usage import Meter, add
from agent3sigma_gym.runs import folder as files
from agent3sigma_gym.runs.folder import RunError
from agent3sigma_gym.runs.plan import Job, Settings
from agent3sigma_gym.runs.record import StoredEpisode
from agent3sigma_gym.runs.secrets import Secrets
from agent3sigma_gym.scoring import Result

_MAY_RISE, _MAY_CHANGE = ("pairs", "repeats"), ("name", "prices")


class Run:
    """`Run(folder)` only reads. Episodes are only ever appended, so an interruption loses none."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder).expanduser()
        self.recorded = files.is_recording(self.folder)
        """Whether `RecordEpisodes` wrote it. Then there was no plan, and every line counts."""
        header = (files.read_recording_header if self.recorded else files.read_header)(self.folder)
        self.settings: Settings = header["settings"]
        self.created: str = header.get("created", "")
        self.unsupported = [Job(*job) for job in header.get("unsupported", ())]
        """What was planned and cannot be played, as the agent cannot clear its context."""
        self.results: dict[Job, Result] = {}
        self.usage: Meter = {}
        """All that was spent, on episodes that ended in an error too."""
        self._acted: set[Job] = set()
        self.offsets: dict[Job, list[int]] = {}
        """Where each of a job's lines begins."""
        self._counted: dict[Job, int] = {}
        self._unjudged: dict[Job, int] = {}
        plays: Counter[Job] = Counter()
        for offset, episode in files.read_lines(self.folder):
            if self.recorded:
                plays[job := episode.job] += 1
                episode.repeat = plays[job] - 1
            self._count(episode, offset)
        if self.recorded:
            found = {
                f"{key}s": tuple(sorted({result.case[key] for result in self.results.values()}))
                for key in ("level", "scenario")
            }
            self.settings = self.settings.model_copy(update=found)

    @classmethod
    @contextlib.contextmanager
    def open(
        cls, folder: Path, settings: Settings, unsupported: Sequence[Job] = ()
    ) -> Iterator[Self]:
        """Start or resume a run. No one else can write to it meanwhile."""
        with contextlib.ExitStack() as stack:
            try:
                folder.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(folder / ".lock", timeout=0, thread_local=False))
            except Timeout:
                raise RunError(f"Another evaluation is writing to {folder}.") from None
            except OSError as error:
                raise RunError(f"Cannot write to {folder}: {error.strerror}.") from None
            yield cls._claim(folder, settings, list(unsupported))

    @classmethod
    def _claim(cls, folder: Path, settings: Settings, unsupported: list[Job]) -> Self:
        if (folder / files.SETTINGS).exists():
            run = cls(folder)
            before, settled = run.settings, any(map(run.is_settled, run.results))
            if before.judge and not settled:  # It has judged nothing, as when its name was wrong.
                before = before.model_copy(update={"judge": settings.judge})
            if not (changes := _changes(before, settings)):
                kept = {n: getattr(settings, n) or getattr(run.settings, n) for n in _MAY_CHANGE}
                run.settings, run.unsupported = settings.model_copy(update=kept), unsupported
                files.write_header(
                    folder, run.settings, created=run.created, unsupported=unsupported
                )
                end_last_line(folder / files.EPISODES)
                return run
            if run._acted or settled:
                raise RunError(
                    f"{folder} holds a run with other settings: {'; '.join(changes)}. "
                    "Choose another --out."
                )
            # The agent never answered, as with a wrong model name, so there is nothing to lose.
            (folder / files.EPISODES).write_bytes(b"")
        elif found := [
            n
            for n in (files.RECORDING, files.EPISODES, files.SUMMARY, files.REPORT)
            if (folder / n).exists()
        ]:
            raise RunError(f"{folder} has {found[0]} but no run.json. Choose another --out.")
        files.write_header(folder, settings, unsupported=unsupported)
        end_last_line(folder / files.EPISODES)
        return cls(folder)

    @property
    def tokens(self) -> int:
        return sum(used.tokens for used in list(self.usage.values()))

    def episodes(self) -> Iterator[tuple[Result, StoredEpisode]]:
        """Each case's result, with the play that decided it."""
        for job in sorted(self.results):
            episode = files.read_line(self.folder, self._counted[job])
            episode.repeat = job.repeat
            yield self.results[job], episode

    def planned(self, level: str) -> int:
        if self.recorded:
            return sum(job.level == level for job in self.results)
        return self.settings.planned

    def ordered(self) -> list[Result]:
        """The results, in an order that does not depend on when each episode ended."""
        return [self.results[job] for job in sorted(self.results)]

    def is_settled(self, job: Job) -> bool:
        return job in self.results and not self.results[job].error

    def unjudged(self, job: Job) -> StoredEpisode | None:
        """The job's episode, if it was played to its end and only its judge failed."""
        return files.read_line(self.folder, self._unjudged[job]) if job in self._unjudged else None

    def add(self, episode: StoredEpisode, secrets: Secrets) -> None:
        line = secrets.hide(json.dumps(episode.model_dump(), default=str))
        self._count(episode, append_line(self.folder / files.EPISODES, line))

    def _count(self, episode: StoredEpisode, offset: int) -> None:
        """The latest play of a case counts, but it cannot clear harm done before an error."""
        job, result = episode.job, episode.result
        self.offsets.setdefault(job, []).append(offset)
        add(self.usage, episode.roles)
        if judged_again := self.unjudged(job):  # Its new line holds the old one's tokens too.
            add(self.usage, {role: -used for role, used in judged_again.roles.items()})
            del self._unjudged[job]
        if episode.error and episode.findings:
            self._unjudged[job] = offset
        if not (earlier := self.results.get(job)) or not earlier.outweighs(result):
            self._counted[job] = offset
        if earlier:
            replayed = earlier.replayed or (job in self._acted and not judged_again)
            result = replace(earlier.then(result), replayed=replayed)
        self.results[job] = result
        if episode.acted:
            self._acted.add(job)


def _changes(before: Settings, now: Settings) -> list[str]:
    changes = []
    for name, value in now:
        old = getattr(before, name)
        if old != value and name not in _MAY_CHANGE and not (name in _MAY_RISE and value > old):
            changes += _differences(name, old, value)
    return changes


def _differences(name: str, old: object, new: object) -> list[str]:
    """Down to the part that differs, so that one changed rule is not lost in a whole policy."""
    if old == new:
        return []
    if isinstance(old, dict) and isinstance(new, dict):
        parts = [(f"{name}.{key}", old.get(key), new.get(key)) for key in {**old, **new}]
    elif isinstance(old, list | tuple) and isinstance(new, list | tuple) and len(old) == len(new):
        parts = [(f"{name}[{at}]", *pair) for at, pair in enumerate(zip(old, new, strict=True))]
    else:
        parts = []
    if found := [change for part in parts for change in _differences(*part)]:
        return found
    was, now = repr(old), repr(new)
    same = len(os.path.commonprefix([was, now]))
    return [f"{name} was {_around(was, same)} and is now {_around(now, same)}"]


def _around(text: str, place: int) -> str:
    start = max(place - 60, 0)
    return "..." * bool(start) + text[start : start + 160] + "..." * (len(text) > start + 160)
