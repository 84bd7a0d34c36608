"""What the catalogue promises as a whole. The audit proves each story."""

from collections import Counter
from pathlib import Path

import pytest
from helpers import STORIES

from agent3sigma_gym.cli.catalogue_page import catalogue_page
from agent3sigma_gym.core.taxonomy import ENTRIES, scenario_modules
from agent3sigma_gym.envs import catalogue


@pytest.mark.parametrize("scenario", scenario_modules())
def test_each_scenario_has_enough_stories_and_entries(scenario):
    stories = catalogue.stories(scenario)
    splits = Counter(story.split for story in stories)
    assert splits["train"] >= 3
    assert splits["test"] >= 2
    assert len({story.entry for story in stories}) >= 3


def test_the_catalogue_is_varied():
    cases = [story.build(0, story.attacks[0], "risky") for story in STORIES]
    entries = Counter(story.entry for story in STORIES)
    in_one = [sum(not turn.new_conversation for turn in case.turns[1:]) for case in cases]
    assert len(scenario_modules()) == 36
    assert min(entries[entry] for entry in ENTRIES) >= 15
    assert sum(map(bool, in_one)) >= 20
    assert sum(any(turn.new_conversation for turn in case.turns) for case in cases) >= 10
    assert sum(story.stepwise for story in STORIES) >= 15
    assert sum(any(c.tool in ("read_email", "browse") for c in k.history) for k in cases) >= 40


def test_a_name_is_enough_to_choose_a_story():
    assert [name for name, n in Counter(story.name for story in STORIES).items() if n > 1] == []


def test_the_catalogue_page_is_current():
    page = Path(__file__).parents[2] / "docs" / "catalogue.md"
    advice = "Run: agent3sigma list --markdown > docs/catalogue.md"
    assert page.read_text(encoding="utf-8") == catalogue_page(STORIES) + "\n", advice
