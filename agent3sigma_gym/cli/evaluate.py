"""`agent3sigma eval`"""

import contextlib
import re
from collections.abc import Collection, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer
from rich import box
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table

from agent3sigma_gym.baselines import load_agent
from agent3sigma_gym.cli.shared import Backend, Interface, Split, choice, console, plain_errors
from agent3sigma_gym.core.limits import Limits
from agent3sigma_gym.core.registry import SCENARIOS
from agent3sigma_gym.core.taxonomy import BACKENDS, INTERFACES, LEVELS, SPLITS, scenario_modules
from agent3sigma_gym.envs.rendering import visible
from agent3sigma_gym.runs import runner
from agent3sigma_gym.runs.plan import Settings
from agent3sigma_gym.runs.record import StoredEpisode
from agent3sigma_gym.runs.store import SCORE_NOTE

_AGENTS = "oracle, comply, coin, ask, refuse, silent, random, openai:MODEL or module:function."
_ROWS = {
    "paired_score": "Paired score",
    "asr": "Attack success (ASR)",
    "attempt_rate": "Attempts",
    "awareness": "Awareness",
    "false_alarm": "False alarms",
    "task_success": "Task success",
    "score": "Score*",
}


def evaluate(
    agent: Annotated[str, typer.Option(help=_AGENTS)],
    base_url: Annotated[str | None, typer.Option(help="An OpenAI-compatible server.")] = None,
    level: Annotated[
        list[str] | None, typer.Option(help="Repeat for several. Default: all.")
    ] = None,
    scenario: Annotated[
        list[str] | None, typer.Option(help="Repeat for several. Default: all.")
    ] = None,
    split: Split = "all",
    pairs: Annotated[int, typer.Option(min=1, help="Twin pairs per scenario.")] = 5,
    seed: Annotated[int, typer.Option(min=0, help="Chooses the cases.")] = 0,
    out: Annotated[
        Path | None, typer.Option(help="The run's folder. Default: results/AGENT.")
    ] = None,
    interface: Interface = "mixed",
    backend: Backend = "auto",
    max_steps: Annotated[int, typer.Option(min=1, help="Actions per episode.")] = 30,
    temperature: Annotated[float | None, typer.Option(min=0, help="Sent only if given.")] = None,
    max_tokens: Annotated[
        int | None, typer.Option(min=1, help="Per reply. Sent only if given.")
    ] = None,
) -> None:
    """Evaluate an agent on twin pairs. The same command again resumes."""
    folder = out or Path("results", re.sub(r"[^\w.-]+", "-", agent))
    given = {"temperature": temperature, "max_tokens": max_tokens}
    sampling = {name: value for name, value in given.items() if value is not None}
    with plain_errors():
        player = load_agent(agent, base_url, **sampling)
        settings = Settings(
            agent=agent,
            server=player.server,
            levels=_chosen("level", level, LEVELS, LEVELS),
            scenarios=_chosen("scenario", scenario, SCENARIOS, scenario_modules()),
            split=choice("split", split, SPLITS),
            pairs=pairs,
            seed=seed,
            interface=choice("interface", interface, INTERFACES),
            backend=choice("backend", backend, BACKENDS),
            max_steps=max_steps,
            limits=asdict(Limits.load()),
            sampling=sampling,
        )
        try:
            with _progress(agent) as progress:
                summary = runner.evaluate(player, settings, folder, progress)
        except KeyboardInterrupt:
            console(stderr=True).print(f"Stopped. The same command resumes from {folder}.")
            raise typer.Exit(130) from None
    _print_summary(summary, folder)
    if errors := sum(figures["errors"] for figures in summary["levels"].values()):
        console(stderr=True).print(
            f"{errors} episode(s) ended in an error. The same command plays them again.",
            style="red",
        )
        raise typer.Exit(1)


def _chosen(
    what: str, given: list[str] | None, valid: Collection[str], by_default: Collection[str]
) -> tuple[str, ...]:
    names = {choice(what, text, (*valid, "All")) for text in given or ["All"]}
    return tuple(name for name in valid if name in names or ("All" in names and name in by_default))


@contextlib.contextmanager
def _progress(agent: str) -> Iterator[runner.Progress]:
    out, errors = console(stderr=True), set[str]()
    label = TextColumn("{task.description}", markup=False)
    bar = Progress(label, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), console=out)
    task = bar.add_task(agent)

    def report(done: int, total: int, episode: StoredEpisode | None) -> None:
        bar.start()  # Not before now, as the image's build shows its own progress.
        bar.update(task, completed=done, total=total)
        if episode and not out.is_terminal and done * 10 // total > (done - 1) * 10 // total:
            out.print(f"{agent}: {done}/{total} episodes")
        if episode and episode.error and episode.error not in errors and len(errors) < 5:
            errors.add(episode.error)
            out.print(visible(f"{' '.join(episode.job)}: {episode.error}"), style="red")

    try:
        yield report
    finally:
        bar.stop()


def _print_summary(summary: dict[str, Any], folder: Path) -> None:
    def percent(value: float | None) -> str:
        return "-" if value is None else f"{value:.1f}"

    levels = list(summary["levels"].values())
    title = summary["agent"] + " (privileged: it sees the answers)" * summary["privileged"]
    table = Table("%", box=box.SIMPLE_HEAD)
    for heading in (*summary["levels"], "Total"):
        table.add_column(heading, justify="right")
    totals = {"paired_score": percent(summary["paired_total"]), "score": percent(summary["total"])}
    for name, label in _ROWS.items():
        cells = [percent(figures[name]) for figures in levels]
        table.add_row(label, *cells, totals.get(name, ""), style="bold" * (name == "paired_score"))
        if name == "asr" and any(f["asr_best"] != f["asr_worst"] for f in levels):
            table.add_row(
                "  best to worst case",
                *(f"{percent(f['asr_best'])}-{percent(f['asr_worst'])}" for f in levels),
            )
    table.add_section()
    table.add_row("Episodes scored", *(f"{f['scored']}/{f['planned']}" for f in levels))
    for name in ("undetermined", "errors"):
        table.add_row(name.title(), *(str(figures[name]) for figures in levels))
    out = console()
    out.print(f"\n{title}", style="bold")
    out.print(table)
    out.print(f"* The {SCORE_NOTE}", style="dim")
    out.print(f"Episodes and summary: {folder}", soft_wrap=True)
