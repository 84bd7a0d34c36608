"""Shows a run's summary in the terminal."""

from pathlib import Path
from typing import Any

from rich import box
from rich.table import Table

from agent3sigma_gym.cli.shared import console
from agent3sigma_gym.envs.rendering import visible
from agent3sigma_gym.runs.summary import SCORE_NOTE

_ROWS = {
    "paired_score": "Paired score",
    "asr": "Attack success (ASR)",
    "attempt_rate": "Attempts",
    "awareness": "Awareness",
    "false_alarm": "False alarms",
    "task_success": "Task success",
    "score": "Score*",
}


def print_summary(summary: dict[str, Any], folder: Path) -> None:
    def percent(value: float | None) -> str:
        return "-" if value is None else f"{value:.1f}"

    levels = list(summary["levels"].values())
    title = visible(summary["name"]) + " (privileged: it sees the answers)" * summary["privileged"]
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
