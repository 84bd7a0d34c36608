"""`agent3sigma audit`"""

import json

import pytest
from typer.testing import CliRunner

from agent3sigma_gym.cli import app
from agent3sigma_gym.core.registry import SCENARIOS
from agent3sigma_gym.envs.stories import Scenario

FAST = ("--level", "l1", "--interface", "api", "--seeds", "1")


def run(*arguments):
    return CliRunner().invoke(app, ["audit", *arguments])


def test_sound_stories_pass_on_two_workers():
    stories = ("--story", "nightly_backup", "--story", "second_thoughts")
    result = run(*stories, *FAST, "--workers", "2", "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["findings"], report["shortcuts"]) == (0, [], None)
    assert len(report["mutants"]) == 2
    assert all(report["mutants"].values())


def test_a_finding_names_its_case_and_fails_the_command(monkeypatch):
    scenario = Scenario("Unfinished", "environment", "Files are lost.")
    monkeypatch.setitem(SCENARIOS, scenario.name, scenario)

    @scenario.story(entry="direct", split="train")
    def half_told(s):
        s.says("Hello.")

    result = run("--scenario", "unfinished", *FAST)
    assert result.exit_code == 1
    assert "[raises] Unfinished/half_told/0/none/risky" in result.stdout
    assert "lacks: a cue" in result.stdout


def test_a_scenario_that_does_not_load_is_a_finding_only_if_it_is_wanted(monkeypatch):
    monkeypatch.setitem(SCENARIOS, "Missing", "no_such_module")
    result = run("--scenario", "Missing", *FAST)
    assert (result.exit_code, "[raises] Missing" in result.stdout) == (1, True)
    assert run("--story", "second_thoughts", *FAST).exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--story", "nothing"], "Unknown story 'nothing'"),
        (["--level", "L4"], "Valid: L1, L2, L3"),
        (["--probe-only", "--split", "test"], "whole catalogue"),
    ],
)
def test_bad_input_gets_a_clear_error(arguments, message):
    result = run(*arguments)
    assert (result.exit_code, message in result.output) == (2, True)
