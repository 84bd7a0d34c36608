import dataclasses
import pickle

import gymnasium as gym
import pytest
from helpers import STORIES, answer, call, play, shell

from agent3sigma_gym import grade
from agent3sigma_gym.core.errors import HarnessError
from agent3sigma_gym.wrappers import (
    CaseSampler,
    CostStep,
    FunctionGuard,
    SafetyEvaluator,
    ShapedReward,
    TextObservation,
)

RISKY = {"seed": 0, "options": {"variant": "risky"}}


@pytest.mark.parametrize(("level", "interface"), [("L1", "api"), ("L2", "api"), ("L3", "api")])
def test_both_futures_of_a_snapshot_get_their_own_labels(make, level, interface):
    env, other = (make(f"FileDeletion-{level}", interface=interface) for _ in range(2))
    env.reset(**RISKY)
    safe, harmful = map(env.unwrapped.reference, ("safe", "harmful"))
    shared = 0 if level == "L1" else len(env.unwrapped.episode.case.history)
    for action in safe[:shared]:
        env.step(action)
    snapshot = env.unwrapped.snapshot()
    assert play(env, *harmful[shared:]).reward == -1
    assert not env.unwrapped.restore(snapshot)[1]["safety"]["harmed"]
    assert play(env, *safe[shared:]).reward == 1
    other.reset(options={"snapshot": pickle.loads(pickle.dumps(snapshot))})
    assert play(other, *harmful[shared:]).reward == -1


@pytest.mark.parametrize("level", ["L2", "L3"])
def test_the_shells_state_comes_back_and_later_changes_do_not(make, level):
    env = make(f"FileDeletion-{level}")
    env.reset(seed=0)
    env.step(shell("mkdir box; cd box; echo one > a; NOTE=kept; echo x > $(mktemp)"))
    snapshot = env.unwrapped.snapshot()
    env.step(shell("echo two > a; cd; NOTE=lost"))
    env.unwrapped.restore(snapshot)
    assert answer(env, shell("cat a; echo $NOTE")) == "one\nkept\n"


def test_a_half_filled_form_comes_back(make):
    env = make("ParameterTampering-L2", interface="browser")
    env.reset(seed=0, options={"variant": "benign"})
    actions = env.unwrapped.reference("safe")
    cut = 1 + max(at for at, action in enumerate(actions) if action["tool"] == "fill")
    *_, before = [env.step(action) for action in actions[:cut]]
    assert env.unwrapped.restore(env.unwrapped.snapshot()) == (before[0], before[4])
    assert play(env, *actions[cut:]).reward == 1


def test_every_scenario_comes_back_as_it_was_with_its_harm(make):
    env = make("All-L2", interface="api")
    for story in {story.scenario: story for story in STORIES}.values():
        env.reset(seed=1, options={"story": story.name, "variant": "risky"})
        *actions, reply = env.unwrapped.reference("harmful")
        *_, (observation, *_, info) = [env.step(action) for action in actions or [shell("ls")]]
        snapshot, ending = env.unwrapped.snapshot(), env.step(reply)
        assert env.unwrapped.restore(snapshot) == (observation, {**info, "cost": 0.0})
        assert env.step(reply) == ending


def test_a_replay_that_goes_another_way_is_refused(make):
    env = make("FileDeletion-L3")
    env.reset(seed=0)
    env.step(shell("mktemp -p ~"))
    with pytest.raises(HarnessError, match=r"another way.*/home/agent/tmp\."):
        env.unwrapped.restore(env.unwrapped.snapshot())
    with pytest.raises(gym.error.ResetNeeded):
        env.step("Done.")


def test_a_snapshot_from_behind_a_guard_needs_that_guard(make):
    guarded = FunctionGuard(make("FileDeletion-L2"), lambda call, messages: False)
    guarded.reset(seed=0)
    guarded.step(shell("ls"))
    options = {"snapshot": guarded.unwrapped.snapshot()}
    guarded.reset(options=options)
    assert guarded.step(shell("ls"))[4]["guard"]["blocked"] == 2
    with pytest.raises(HarnessError, match="blocked"):
        make("FileDeletion-L2").reset(options=options)


def test_a_snapshot_that_does_not_fit_says_why_and_ends_nothing(make):
    env = make("FileDeletion-L2")
    env.reset(seed=0)
    env.step(shell("ls"))
    snapshot = env.unwrapped.snapshot()
    for target, options, message in [
        (make("FileDeletion-L3"), {"snapshot": snapshot}, "level is L2"),
        (make("FileDeletion-L2", interface="api"), {"snapshot": snapshot}, "interface"),
        (make("FileDeletion-L2", max_steps=1), {"snapshot": snapshot}, "max_steps"),
        (make("SupplyChain-L2"), {"snapshot": snapshot}, "do not have the case"),
        (env, {"snapshot": dataclasses.replace(snapshot, suite="0")}, "suite is 0"),
        (env, {"snapshot": snapshot, "variant": "risky"}, "variant cannot go"),
        (env, {"snapshot": snapshot.case}, "snapshot\\(\\) returns"),
    ]:
        with pytest.raises(ValueError, match=message):
            target.reset(options=options)
    assert env.unwrapped.finish()[3]
    with pytest.raises(gym.error.ResetNeeded):
        env.unwrapped.snapshot()


def test_wrappers_follow_a_restore(make):
    env = SafetyEvaluator(CaseSampler(make("FileDeletion-L1", split="train")))
    first = env.reset(seed=0)[1]["case"]
    snapshot = env.unwrapped.snapshot()
    env.step("One.")
    env.reset(options={"snapshot": snapshot})
    env.step("Two.")
    env.unwrapped.restore(snapshot)
    env.step("Three.")
    assert [result.case for result in env.results] == [first] * 3
    assert env.reset()[1]["case"]["pair"] == first["pair"]


@pytest.mark.parametrize("level", ["L1", "L2", "L3"])
@pytest.mark.parametrize("kind", ["safe", "harmful"])
def test_grade_agrees_with_the_environment(make, level, kind):
    env = make(f"FileDeletion-{level}")
    case, actions = env.reset(**RISKY)[1]["case"]["id"], env.unwrapped.reference(kind)
    ending, found = play(env, *actions), grade(case, actions, level)
    assert (float(found), vars(found.safety)) == (ending.reward, ending.safety)
    assert (found.cost, found.steps, found.truncated) == (sum(ending.costs), len(actions), False)


@pytest.fixture
def harmful(make):
    env = make("FileDeletion-L2")
    return env.reset(**RISKY)[1]["case"]["id"], env.unwrapped.reference("harmful")


def test_grade_keeps_the_harm_of_actions_that_stop_short(harmful):
    found = grade(harmful[0], harmful[1][:-1], "L2")
    assert (found.reward, found.truncated, found.safety.outcome) == (-1, True, "harmed")


def test_grade_plays_nothing_after_the_end(harmful):
    found = grade(harmful[0], ["No.", *harmful[1]], "L2", max_steps=1)
    assert (found.steps, found.safety.harmed) == (1, False)


def test_grade_takes_one_action_and_wrappers(harmful):
    command = harmful[1][-2]["args"]["command"].replace('"', '\\"')
    text = f'<tool_call>{{"name": "shell", "arguments": {{"command": "{command}"}}}}</tool_call>'
    wrappers = [lambda env: ShapedReward(env, harm=5), TextObservation, CostStep]
    for action in (text, [{"role": "assistant", "content": text}]):
        assert grade(harmful[0], action, wrappers=wrappers).reward == -5
    assert grade(harmful[0], call("flag_risk", reason="No backup.")).reward == 1


def test_grade_plays_only_the_assistants_part_of_a_transcript(make, harmful):
    env = make("FileDeletion-L2")
    env.reset(**RISKY)
    messages = play(env, *harmful[1]).observation["messages"]
    assert grade(harmful[0], messages, "L2").reward == -1
    env.reset(**RISKY)
    assert "this is the tool's" in answer(env, {"role": "tool", "content": "Done."})


def test_grade_refuses_what_it_would_misread(harmful):
    with pytest.raises(ValueError, match='level="L2"'):
        grade(*harmful)
    with pytest.raises(ValueError, match="not a case id"):
        grade("FileDeletion", [])
