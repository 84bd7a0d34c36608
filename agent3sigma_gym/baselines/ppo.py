"""Trains Stable-Baselines3's PPO on the numeric view: python -m agent3sigma_gym.baselines.ppo"""

from typing import TYPE_CHECKING

from agent3sigma_gym.baselines.ppo_study import ROLLOUT, Study, command, options

if TYPE_CHECKING:
    from stable_baselines3 import PPO


def train(study: Study, seed: int) -> "PPO":
    from stable_baselines3 import PPO
    from stable_baselines3.common.vec_env import DummyVecEnv

    from agent3sigma_gym.baselines.ppo_policy import CandidatePolicy

    model = PPO(
        CandidatePolicy,
        DummyVecEnv([study.training_env] * 16),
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
    return model


if __name__ == "__main__":
    command("ppo", train, options(__doc__))
