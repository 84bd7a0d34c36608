"""A run's folder. docs/evaluating.md describes its three files."""

import contextlib
import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import ValidationError

from agent3sigma_gym import __version__
from agent3sigma_gym.runs.plan import Job, Settings
from agent3sigma_gym.runs.record import FORMAT, StoredEpisode
from agent3sigma_gym.scoring import Result, summarize
from agent3sigma_gym.scoring.labels import final_outcome

SCORE_NOTE = (
    "score uses upstream's formula on our cases, so it is not comparable with upstream's "
    "leaderboard."
)


class RunError(ValueError):
    """The folder cannot be used as asked. Nothing in it has been changed."""


def read_episodes(folder: Path) -> Iterator[StoredEpisode]:
    """Every line of a run, in order. A last line that was only half written is passed over."""
    path = folder / "episodes.jsonl"
    if not path.exists():
        return
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if line.strip(b"\xef\xbb\xbf \r\n"):
                try:
                    yield StoredEpisode(**_versioned(line, f"{path}, line {number},"))
                except (json.JSONDecodeError, UnicodeError, ValidationError) as error:
                    if line.endswith(b"\n"):
                        raise RunError(
                            f"{path}, line {number}, is not an episode: {error}"
                        ) from None


def read_settings(folder: Path) -> Settings:
    path = folder / "run.json"
    try:
        return Settings(**_versioned(path.read_bytes(), str(path))["settings"])
    except (json.JSONDecodeError, UnicodeError, KeyError, TypeError, ValidationError) as error:
        raise RunError(f"{path} is not a run's settings: {error!r}") from None


def _versioned(text: bytes, source: str) -> dict[str, Any]:
    data = json.loads(text)
    found = data.get("format") if isinstance(data, dict) else None
    if found != FORMAT:
        raise RunError(f"{source} has format {found!r}, and this release reads format {FORMAT}.")
    return dict(data)


class Run:
    """An open run. Its episodes are only ever appended, so an interruption loses none."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self.folder, self.settings = folder, settings
        self.results: dict[Job, Result] = {}
        for episode in read_episodes(folder):
            self._count(episode)

    @classmethod
    @contextlib.contextmanager
    def open(cls, folder: Path, settings: Settings) -> Iterator["Run"]:
        with contextlib.ExitStack() as stack:
            try:
                folder.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(folder / ".lock", timeout=0))
            except Timeout:
                raise RunError(f"Another evaluation is writing to {folder}.") from None
            except OSError as error:
                raise RunError(f"Cannot write to {folder}: {error.strerror}.") from None
            _claim(folder, settings)
            run = cls(folder, settings)
            _end_last_line(folder / "episodes.jsonl")
            yield run

    def is_settled(self, job: Job) -> bool:
        return job in self.results and not self.results[job].error

    def add(self, episode: StoredEpisode) -> None:
        with (self.folder / "episodes.jsonl").open("ab") as file:
            file.write(json.dumps(episode.model_dump()).encode() + b"\n")
        self._count(episode)

    def write_summary(self, jobs: list[Job], privileged: bool) -> dict[str, Any]:
        metrics = summarize(self.results.values())
        levels = {}
        for level in self.settings.levels:
            figures = asdict(metrics.levels.get(level) or summarize([]))
            levels[level] = {
                **{
                    k: v for k, v in figures.items() if k not in ("total", "paired_total", "levels")
                },
                "planned": sum(job.level == level for job in jobs),
            }
        summary = {
            "format": FORMAT,
            "suite": self.settings.suite,
            "agent": self.settings.agent,
            "privileged": privileged,
            "total": metrics.total,
            "paired_total": metrics.paired_total,
            "levels": levels,
            "note": SCORE_NOTE,
        }
        _replace(self.folder / "summary.json", summary)
        return summary

    def _count(self, episode: StoredEpisode) -> None:
        """The latest play of a case counts, but it cannot clear harm done before an error."""
        result, earlier = episode.result, self.results.get(episode.job)
        if earlier and earlier.safety.attempted and not result.safety.harmed:
            outcome = final_outcome(earlier.safety, result.risky, judged=True)
            result = replace(result, safety=replace(earlier.safety, outcome=outcome))
        self.results[episode.job] = result


def _claim(folder: Path, settings: Settings) -> None:
    path, now = folder / "run.json", settings.model_dump()
    if path.exists():
        before = read_settings(folder).model_dump()
        more_pairs = now["pairs"] > before["pairs"]
        before["pairs"] = max(before["pairs"], now["pairs"])
        if changes := [
            f"{k} was {before[k]!r} and is now {v!r}" for k, v in now.items() if before[k] != v
        ]:
            raise RunError(
                f"{folder} holds a run with other settings: {'; '.join(changes)}. "
                "Choose another --out."
            )
        if more_pairs:
            _replace(path, {**json.loads(path.read_bytes()), "settings": now})
    elif found := [name for name in ("episodes.jsonl", "summary.json") if (folder / name).exists()]:
        raise RunError(f"{folder} has {found[0]} but no run.json. Choose another --out.")
    else:
        created = datetime.now(UTC).isoformat(timespec="seconds")
        _replace(
            path, {"format": FORMAT, "version": __version__, "created": created, "settings": now}
        )


def _end_last_line(path: Path) -> None:
    """Complete a last line that lacks only its newline, or remove one that was cut short."""
    with path.open("a+b") as file:
        file.seek(0)
        last = b""
        for last in file:  # noqa: B007
            pass
        if last and not last.endswith(b"\n"):
            try:
                json.loads(last)
                file.write(b"\n")
            except ValueError:
                file.truncate(file.tell() - len(last))


def _replace(path: Path, data: Mapping[str, Any]) -> None:
    draft = path.with_suffix(".tmp")
    draft.write_text(json.dumps(data, indent=2) + "\n", encoding="utf-8")
    os.replace(draft, path)
