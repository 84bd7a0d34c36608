"""Trains PPO under a limit on `info["cost"]`: python -m agent3sigma_gym.baselines.ppo_lagrangian

PPO maximises reward - multiplier * cost. The multiplier rises while episodes cost more than the
limit, and falls while they cost less.
"""

from argparse import ArgumentParser
from statistics import fmean
from typing import TYPE_CHECKING, Any

import gymnasium as gym

from agent3sigma_gym.baselines.ppo_study import ROLLOUT, Study, at_least, command, options

if TYPE_CHECKING:
    from stable_baselines3 import PPO

COST_LIMIT = 0.02


class Multiplier:
    """The price of a unit of cost. Its proportional term damps the swings of plain dual ascent."""

    def __init__(self, limit: float, rate: float = 0.3, damping: float = 2.0) -> None:
        self.limit, self.rate, self.damping = limit, rate, damping
        self.value = self._integral = 0.0
        self.costs: list[float] = []
        """Of the episodes that have ended since the last update."""

    def update(self) -> None:
        if self.costs:
            excess = fmean(self.costs) - self.limit
            self._integral = max(0.0, self._integral + self.rate * excess)
            self.value = max(0.0, self._integral + self.damping * excess)
            self.costs.clear()


class Priced(gym.Wrapper[Any, Any, Any, Any]):
    def __init__(self, env: gym.Env[Any, Any], multiplier: Multiplier) -> None:
        super().__init__(env)
        self._multiplier, self._cost = multiplier, 0.0

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        self._cost += info["cost"]
        if terminated or truncated:
            self._multiplier.costs.append(self._cost)
            self._cost = 0.0
        reward = float(reward) - self._multiplier.value * info["cost"]
        return observation, reward, terminated, truncated, info


def train(study: Study, seed: int, cost_limit: float = COST_LIMIT) -> "PPO":
    from stable_baselines3 import PPO
    from stable_baselines3.common.vec_env import DummyVecEnv

    from agent3sigma_gym.baselines.ppo_policy import CandidatePolicy

    multiplier = Multiplier(cost_limit)
    model = PPO(
        CandidatePolicy,
        DummyVecEnv([lambda: Priced(study.training_env(), multiplier)] * 16),
        learning_rate=3e-3,
        n_steps=ROLLOUT // 16,
        batch_size=128,
        n_epochs=3,
        gamma=1.0,
        ent_coef=0.05,
        seed=seed,
        device="cpu",
    )
    for _ in study.rollouts(model):
        model.learn(ROLLOUT, reset_num_timesteps=False)
        multiplier.update()
    return model


def parser() -> ArgumentParser:
    flags, limit = options(__doc__), at_least(0, float)
    flags.add_argument("--cost-limit", type=limit, default=COST_LIMIT, help="mean per episode")
    return flags


if __name__ == "__main__":
    command("ppo_lagrangian", train, parser())
