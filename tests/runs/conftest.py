import pytest
from stored import SMALL
from typer.testing import CliRunner

from agent3sigma_gym.cli import app


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run the command in an empty folder. Lines given after it are typed at its prompt."""
    monkeypatch.chdir(tmp_path)

    def run(command, *typed):
        lines = "".join(line + "\n" for line in typed)
        return CliRunner().invoke(app, command, lines, {"COLUMNS": "200"}, catch_exceptions=False)

    return run


@pytest.fixture
def model(cli, model_server):
    """Evaluate the loopback server's model on one twin pair, with any further flags."""
    command = f"eval --agent openai:small --base-url {model_server.url} {SMALL}"
    return lambda more="": cli(f"{command} {more}")
