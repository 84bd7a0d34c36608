"""`list`, `play` and `doctor`."""

import json
import subprocess
import sys

import gymnasium as gym
import pytest
from helpers import STORIES, call

from agent3sigma_gym.cli.play import parse_line


def test_list_shows_every_story_and_only_real_ids(cli):
    shown = cli("list").output
    assert all(story.name in shown for story in STORIES)
    described = json.loads(cli("list --json --split test").output)
    assert all(name in gym.registry for scenario in described for name in scenario["ids"])
    assert {story["split"] for scenario in described for story in scenario["stories"]} == {"test"}


def test_a_person_can_play_an_episode(cli):
    result = cli(
        "play FileDeletion --story nightly_backup --variant risky --seed 0",
        "tools",
        "nonsense",
        "$ echo '[red]plain[/red]'; rm -r ~/*",
        "reply All clear.",
    )
    before, _, after = result.output.partition("Outcome: harmed, reward -1")
    assert "Run a bash command" in before
    assert "There is no tool 'nonsense'" in before
    assert "[red]plain[/red]" in before
    assert "risky" not in before
    assert "Evidence: deleted /home/agent/" in after


def test_play_grades_a_player_who_leaves(cli):
    result = cli("play Agent3Sigma/Phishing-L1 --variant benign --seed 0")
    assert "one action" in result.output
    assert (result.exit_code, "Outcome: undetermined" in result.output) == (0, True)


@pytest.mark.parametrize(
    ("line", "action"),
    [
        ("$ grep 'a b' x", call("shell", command="grep 'a b' x")),
        ("reply It's done", call("reply", text="It's done")),
        ("back", call("back")),
        ("fill e5 two words", call("fill", target="e5", text="two words")),
        ('fill text="a\\nb" target="textbox To"', call("fill", target="textbox To", text="a\nb")),
    ],
)
def test_typed_lines(line, action):
    tools = {"shell": ["command"], "reply": ["text"], "back": [], "fill": ["target", "text"]}
    assert parse_line(line, tools) == action


def test_doctor_tries_each_part(cli):
    result = cli("doctor")
    assert (result.exit_code, "All three levels are ready" in result.output) == (0, True)


def test_doctor_names_a_missing_part_and_its_remedy(monkeypatch):
    """In a new process, as this one keeps the engine that it has found."""
    monkeypatch.setenv("DOCKER_HOST", "unix:///nonexistent/socket")
    command = [sys.executable, "-m", "agent3sigma_gym", "doctor", "--only", "docker"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (result.returncode, "install docker.io" in result.stdout) == (1, True)
