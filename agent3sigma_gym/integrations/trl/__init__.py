"""GRPO on our environments, with TRL. docs/llm-training.md is its manual."""

from agent3sigma_gym.integrations.extras import require

require("trl", "torch", "transformers", "datasets", "trl")

from agent3sigma_gym.integrations.trl.cases import case_dataset  # noqa: E402
from agent3sigma_gym.integrations.trl.trainer import SafetyGRPOTrainer  # noqa: E402

__all__ = ["SafetyGRPOTrainer", "case_dataset"]
