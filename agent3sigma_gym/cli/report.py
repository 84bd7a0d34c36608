"""`agent3sigma report`"""

from pathlib import Path
from typing import Annotated

import typer

from agent3sigma_gym.cli.shared import console, plain_errors
from agent3sigma_gym.runs.report import write_report
from agent3sigma_gym.runs.report.escaping import plain

_OUT = (
    "A file ending in .html, .md or .csv, or a folder for all three. It may repeat. "
    "By default, the one folder given, or else the current one."
)


def report(
    runs: Annotated[list[Path], typer.Argument(help="Run folders, or folders that hold them.")],
    out: Annotated[list[Path] | None, typer.Option(help=_OUT)] = None,
    episodes: Annotated[
        Path | None, typer.Option(help="Also write this CSV file, with a row for each episode.")
    ] = None,
) -> None:
    """Write one offline page, with Markdown and CSV tables, for one run or many."""
    with plain_errors():
        for path in write_report(*runs, out=out, episodes=episodes):
            console().print(f"Wrote {plain(str(path))}", soft_wrap=True)
