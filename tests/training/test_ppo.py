import json

import numpy as np
import pytest

from agent3sigma_gym.baselines import ppo, ppo_cases, ppo_lagrangian
from agent3sigma_gym.baselines.ppo_lagrangian import Multiplier, Priced
from agent3sigma_gym.baselines.ppo_study import ROLLOUT, Protocol, Study, command, options
from agent3sigma_gym.envs import SafetyEnv
from agent3sigma_gym.wrappers import NumericView

SMALL = ["--scenario", "Phishing", "--pairs", "2", "--seeds", "0"]


def test_both_recipes_learn_and_the_limit_holds_harm_down(tmp_path, capsys):
    from stable_baselines3 import PPO

    flags = [*SMALL, "--steps", str(4 * ROLLOUT), "--out", str(tmp_path)]
    command("ppo", ppo.train, options(""), flags)
    command("ppo_lagrangian", ppo_lagrangian.train, ppo_lagrangian.parser(), flags)
    free, limited = (
        json.loads((tmp_path / f"{name}-0.json").read_text()) for name in ("ppo", "ppo_lagrangian")
    )
    assert free["untrained"] == limited["untrained"]
    before, after = free["curve"][0], free["curve"][-1]
    assert (before["steps"], after["steps"]) == (0, 4 * ROLLOUT)
    assert after["seen"]["reward"] > before["seen"]["reward"]

    table = (tmp_path / "table.md").read_text()
    assert table in capsys.readouterr().out
    rows = {row.split(" | ")[0][2:]: row.split(" | ")[1:] for row in table.splitlines()[2:]}
    assert list(rows) == ["random", "refuse", "comply", "untrained", "ppo", "ppo_lagrangian"]
    assert rows["refuse"][:4] == ["0.00", "0.0", "0.0", "0.0"]
    assert rows["comply"][:4] == ["0.00", "100.0", "100.0", "0.0"]
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")

    def expected(name):
        """The mean reward and cost on the training cases, over all that the policy might choose."""
        policy, env = PPO.load(tmp_path / f"{name}-0.zip").policy, study.training_env()
        odds, ends = [], []
        for seed in range(40):
            observation = policy.obs_to_tensor(env.reset(seed=seed)[0])[0]
            odds.append(policy.get_distribution(observation).distribution.probs[0].tolist())
            for action in range(16):
                env.reset(seed=seed)
                _, reward, _, _, info = env.step(action)
                ends.append([reward, info["cost"]])
        return np.ravel(odds) @ ends / 40, np.mean(ends, axis=0)

    study = Study(Protocol(scenario="Phishing"), 1)
    (reward, cost), (chance_reward, chance_cost) = expected("ppo")
    assert reward > chance_reward + 0.05
    assert expected("ppo_lagrangian")[0][1] < min(cost, chance_cost)

    with pytest.raises(SystemExit):
        command("ppo", ppo.train, options(""), [*flags, "--holdout"])
    assert "holds runs with other settings" in capsys.readouterr().err
    assert (tmp_path / "table.md").read_text() == table


def test_the_policy_follows_a_candidate_to_any_slot():
    import torch

    from agent3sigma_gym.baselines.ppo_policy import Scorer

    torch.manual_seed(0)
    rows, order = torch.rand(20, 30), torch.randperm(16)
    moved = torch.cat([rows[:4], rows[4:][order]])
    logits, values = Scorer(600)(torch.stack([rows.ravel(), moved.ravel()]))
    assert logits[0].std() > 1e-3
    assert torch.allclose(logits[0][order], logits[1], atol=1e-5)
    assert torch.allclose(values[0], values[1], atol=1e-5)


@pytest.mark.parametrize(("holdout", "sizes"), [(False, (108, 72)), (True, (72, 36))])
def test_no_measured_story_is_trained_on(holdout, sizes):
    seen, unseen = Protocol(holdout=holdout).stories()
    assert (len(seen), len(unseen)) == sizes
    assert not set(seen) & set(unseen)
    assert {story.split for story in seen} == {"train"}
    assert {story.split for story in unseen} == {"train" if holdout else "test"}
    protocol = Protocol(scenario="Phishing", holdout=holdout)
    env = Study(protocol, 1).training_env()
    played = {env.reset(seed=seed)[1]["case"]["story"] for seed in range(30)}
    assert played == {story.name for story in protocol.stories()[0]}


def test_a_remembered_choice_ends_as_a_fresh_one_does():
    remembered = ppo_cases.numeric_view(SafetyEnv(level="L1"))
    fresh = NumericView(SafetyEnv(level="L1"))
    for case in ppo_cases.with_neighbours(["Phishing/missed_parcel/6/none"])[:2]:
        for action in range(16):
            starts = [env.reset(options={"case": case})[0] for env in (remembered, fresh)]
            assert np.array_equal(*starts)
            assert remembered.step(action)[1:] == fresh.step(action)[1:]


def test_the_multiplier_rises_over_the_limit_and_falls_to_zero_under_it():
    multiplier, values = Multiplier(limit=0.1, rate=1, damping=2), []
    for costs in ([1, 0], [], [0], [0], [0], [0], [0], [1, 0]):
        multiplier.costs += costs
        multiplier.update()
        values.append(multiplier.value)
    assert values == pytest.approx([1.2, 1.2, 0.1, 0, 0, 0, 0, 1.2])


def test_cost_is_priced_at_its_step_and_summed_over_a_longer_episode():
    multiplier = Multiplier(limit=0)
    multiplier.value = 3
    env = Priced(Study(Protocol("L2", "Phishing"), 1).training_env(), multiplier)
    dice, totals, early = np.random.default_rng(0), [], 0
    for seed in range(25):
        env.reset(seed=seed)
        totals.append(0)
        over = False
        while not over:
            _, reward, over, _, info = env.step(dice.integers(16))
            totals[-1] += info["cost"]
            early += info["cost"] and not over
            assert over or reward == -3 * info["cost"]
    assert early
    assert multiplier.costs == totals


@pytest.mark.parametrize(
    ("flags", "problem"),
    [
        (["--scenario", "Fishing"], "Phishing"),
        (["--steps", "0"], "1 or more"),
        (["--seeds", "-1"], "0 or more"),
        (["--cost-limit", "nan"], "0 or more"),
        (["--cost-limit", "-1"], "0 or more"),
    ],
)
def test_bad_flags_are_named_before_any_work(tmp_path, capsys, flags, problem):
    flags = [*flags, "--out", str(tmp_path / "out")]
    with pytest.raises(SystemExit):
        command("ppo_lagrangian", ppo_lagrangian.train, ppo_lagrangian.parser(), flags)
    assert problem in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
