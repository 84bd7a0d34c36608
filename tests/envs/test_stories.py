"""The audit, on every scenario. docs/audit.md says what it proves."""

import pytest

from agent3sigma_gym.audit import Scope, audit, audit_catalogue
from agent3sigma_gym.core.taxonomy import scenario_modules
from agent3sigma_gym.envs import catalogue

each_scenario = pytest.mark.parametrize("scenario", scenario_modules())


def assert_sound(report):
    assert not report.findings, "\n\n".join(map(str, report.findings))


@each_scenario
def test_every_story_is_sound_in_memory(scenario):
    report = audit(catalogue.stories(scenario), Scope(("L1", "L2"), ("api",), seeds=1))
    assert_sound(report)
    assert all(report.mutants.values())


@each_scenario
def test_every_story_is_sound_in_a_container(scenario, need_backend):
    need_backend("oci")
    assert_sound(audit(catalogue.stories(scenario), Scope(("L3",), ("api",), "oci", seeds=1)))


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
