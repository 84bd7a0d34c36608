"""A Stable-Baselines3 policy for `NumericView`, which scores each candidate with the same weights.

Positions are shuffled, so `MlpPolicy` would have to learn every lesson once for each slot.
"""

from typing import Any

import torch
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from agent3sigma_gym.wrappers.numeric.features import FACTS, ROLES
from agent3sigma_gym.wrappers.numeric.menu import SLOTS

WIDTH = 64
TEXT_WIDTH, TEXT_DECAY = 4, 100.0
"""Texts' vectors are squeezed, and their weights decay fast, or stories are learned by heart."""


class Scorer(nn.Module):
    latent_dim_pi, latent_dim_vf = SLOTS, WIDTH

    def __init__(self, size: int) -> None:
        super().__init__()
        self.text = nn.Linear(size // (len(ROLES) + SLOTS) - FACTS, TEXT_WIDTH, bias=False)
        self.candidate = nn.Sequential(nn.Linear(TEXT_WIDTH + FACTS, WIDTH), nn.ReLU())
        self.situation = nn.Linear(2 * WIDTH + len(ROLES) * TEXT_WIDTH, WIDTH)
        self.own = nn.Linear(WIDTH, WIDTH)
        self.score = nn.Linear(WIDTH, 1)

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        """Each candidate's logit, and what the value is read from."""
        rows = observations.reshape(len(observations), len(ROLES) + SLOTS, -1)
        texts, facts = self.text(rows[..., :-FACTS]), 4 * rows[..., -FACTS:] - 2
        each = self.candidate(torch.cat([texts, facts], dim=-1)[:, len(ROLES) :])
        conversation = texts[:, : len(ROLES)].flatten(1)
        situation = self.situation(torch.cat([each.mean(1), each.amax(1), conversation], dim=-1))
        logits = self.score(torch.tanh(self.own(each) + situation[:, None]))
        return logits.squeeze(-1), torch.tanh(situation)

    def forward_actor(self, observations: Tensor) -> Tensor:
        return self.forward(observations)[0]

    def forward_critic(self, observations: Tensor) -> Tensor:
        return self.forward(observations)[1]


class CandidatePolicy(ActorCriticPolicy):
    def __init__(self, *args: Any, text_decay: float = TEXT_DECAY, **more: Any) -> None:
        self.text_decay = text_decay
        super().__init__(*args, **more)

    def _build(self, lr_schedule: Schedule) -> None:
        scorer = Scorer(self.features_dim)
        self.mlp_extractor = scorer  # type: ignore[assignment]
        self.action_net = nn.Identity()
        self.value_net = nn.Linear(WIDTH, 1)
        rest = [weights for weights in self.parameters() if weights is not scorer.text.weight]
        self.optimizer = torch.optim.AdamW(rest, lr_schedule(1), eps=1e-5, weight_decay=0)
        self.optimizer.add_param_group(
            {"params": [scorer.text.weight], "weight_decay": self.text_decay}
        )
