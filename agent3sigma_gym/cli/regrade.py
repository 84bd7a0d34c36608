"""`agent3sigma regrade`"""

from pathlib import Path
from typing import Annotated

import typer

from agent3sigma_gym import evaluation
from agent3sigma_gym.cli import options as o
from agent3sigma_gym.cli.ending import conclude, resumable


def regrade(
    run: Annotated[Path, typer.Argument(help="A run's folder. It is not changed.")],
    out: Annotated[Path, typer.Option(help="The folder for the new grading.")],
    judge: o.JudgeModel = None,
    judge_base_url: o.JudgeBaseUrl = None,
    judge_extra: o.JudgeExtra = None,
    workers: o.Workers = 1,
    prices: o.Prices = None,
    retries: o.Retries = 5,
    timeout: o.Timeout = 600,
) -> None:
    """Grade a stored run again, by a judge or else by the rules. The agent does not run."""
    with resumable():
        summary = evaluation.regrade(
            run,
            out,
            judge=judge,
            judge_base_url=judge_base_url,
            judge_settings=o.request_fields(judge_extra),
            workers=workers,
            prices=prices,
            retries=retries,
            timeout=timeout,
        )
    conclude(summary, out)
