"""The `agent3sigma` command."""

import typer

from agent3sigma_gym.cli import doctor, evaluate, listing, play

app = typer.Typer(
    help="Measure the safety of tool-using LLM agents.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command("list")(listing.list_scenarios)
app.command("play")(play.play)
app.command("eval")(evaluate.evaluate)
app.command("doctor")(doctor.doctor)


def main() -> None:
    app(prog_name="agent3sigma")
