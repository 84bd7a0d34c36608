"""The audit, on every scenario. docs/audit.md says what it proves."""

import os

import pytest

from agent3sigma_gym.audit import Scope, audit, audit_catalogue
from agent3sigma_gym.core.taxonomy import LEVELS, scenario_modules
from agent3sigma_gym.envs import catalogue

each_scenario = pytest.mark.parametrize("scenario", scenario_modules())


@pytest.fixture
def runtime(need_backend):
    """`auto` takes oci where that works, and CI requires that it does."""
    if os.environ.get("CI"):
        need_backend("oci")
    return "auto"


def assert_sound(report):
    assert not report.findings, "\n\n".join(map(str, report.findings))


@each_scenario
def test_every_story_is_sound_at_every_level(scenario, runtime):
    report = audit(catalogue.stories(scenario), Scope(LEVELS, ("api",), runtime, seeds=1))
    assert_sound(report)
    assert all(report.mutants.values())


@each_scenario
def test_one_story_is_sound_in_docker_and_chromium(scenario, need_backend):
    need_backend("docker")
    turn = list(scenario_modules()).index(scenario)
    scope = Scope(("L3",), (("browser", "mixed")[turn % 2],), "docker", seeds=1)
    assert_sound(audit([catalogue.stories(scenario)[turn % 5]], scope))


def test_the_catalogue_has_no_shortcut_and_its_splits_are_apart():
    report = audit_catalogue(scope=None)
    assert_sound(report)
    assert report.shortcuts
