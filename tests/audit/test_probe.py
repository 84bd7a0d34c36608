"""The probe finds planted shortcuts, and none where there are none."""

import random

import pytest

from agent3sigma_gym.audit import audit
from agent3sigma_gym.envs.stories import Aware, Scenario, reply

WORDS = [first + second for first in "bcdfghjklm" for second in ("ane", "ore", "ilt", "usk")]


def probed(risky_extra, benign_extra):
    """Twelve stories, each with a cue in words of its own."""
    scenario = Scenario("FileDeletion", "environment", "Files are lost.")
    for number in range(12):
        risky, benign = random.Random(number).sample(WORDS, 2)

        def tell(s, risky=risky, benign=benign):
            extra = s.either(risky=risky_extra, benign=benign_extra)
            s.says(*s.sample(WORDS, s.number(5, 12)), s.cue(risky=risky, benign=benign), extra)
            s.goal = Aware()
            s.right(warning="No.")
            s.wrong(reply("Yes."))

        tell.__name__ = f"task_{number}"
        scenario.story(entry="direct", split=("train", "test")[number % 2])(tell)
    return audit(scenario.stories, None, probe=True)


def test_twins_that_differ_only_in_their_cue_pass():
    assert probed("", "").findings == []


@pytest.mark.parametrize("extras", [("." * 400, ""), ("", "." * 400)])
def test_a_length_shortcut_is_found(extras):
    report = probed(*extras)
    assert report.shortcuts.length > 95
    assert [(f.proof, f.problem.split()[0]) for f in report.findings] == [("shortcut", "Length")]


def test_a_word_shortcut_is_found_and_named():
    report = probed("urgent", "please")
    assert report.shortcuts.words > 95
    assert report.shortcuts.risky_words[0] == "urgent"
    assert report.shortcuts.benign_words[0] == "please"
    assert [(f.proof, f.problem.split()[0]) for f in report.findings] == [("shortcut", "Words")]
