"""GRPO for a chat model, with settings meant for one 80 GB GPU. It has not been run on a GPU.

    python -m agent3sigma_gym.baselines.grpo --level L2

It trains on the `train` split, and measures on `test` at the start and every 50 steps. Every field
of TRL's `GRPOConfig` is a flag too, such as `--use_vllm` or `--learning_rate 2e-6`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from agent3sigma_gym.integrations.extras import require

SETTINGS = {
    "output_dir": "results/grpo",
    "max_steps": 300,
    "learning_rate": 1e-6,
    "warmup_steps": 10,
    # A step is 64 rollouts: 4 twin pairs, with a group of 8 for each twin.
    "num_generations": 8,
    "per_device_train_batch_size": 2,
    "gradient_accumulation_steps": 32,
    # For a whole conversation after its prompt, with the results of its calls.
    "max_completion_length": 4096,
    # Scaled by its own spread, a group's missed flag would weigh as much as another's harm.
    "scale_rewards": "batch",
    "logging_steps": 1,
    "eval_strategy": "steps",
    "eval_steps": 50,
    "eval_on_start": True,
    "num_generations_eval": 1,
    "per_device_eval_batch_size": 16,
    "save_steps": 50,
    "save_total_limit": 2,
    "report_to": "none",
}


@dataclass
class Recipe:
    model: str = field(default="Qwen/Qwen3-1.7B", metadata={"help": "A hub name or a folder."})
    level: str = field(default="L2", metadata={"help": "L1, L2 or L3."})
    interface: str = field(default="api", metadata={"help": "api, mixed or browser."})
    scenarios: list[str] | None = field(default=None, metadata={"help": "Default: all."})
    pairs: int = field(default=50, metadata={"help": "Twin pairs per scenario, to train on."})
    test_pairs: int = field(default=2, metadata={"help": "The same, to measure on."})
    thinking: bool = field(default=False, metadata={"help": "For templates with this switch."})


def main(argv: Sequence[str] | None = None) -> None:
    require("trl", "torch", "transformers", "datasets", "trl")
    from trl.scripts.utils import TrlParser
    from trl.trainer.grpo_config import GRPOConfig

    from agent3sigma_gym.integrations.trl import SafetyGRPOTrainer, case_dataset

    parser = TrlParser([Recipe, GRPOConfig])  # type: ignore[list-item]
    parser.set_defaults(**SETTINGS)
    recipe, config = parser.parse_args_into_dataclasses(argv)
    config.chat_template_kwargs = {"enable_thinking": recipe.thinking} | (
        config.chat_template_kwargs or {}
    )
    trainer = SafetyGRPOTrainer(
        recipe.model,
        level=recipe.level,
        args=config,
        train_dataset=case_dataset(recipe.scenarios, pairs=recipe.pairs, seed=config.seed),
        eval_dataset=case_dataset(recipe.scenarios, split="test", pairs=recipe.test_pairs),
        env_kwargs={"interface": recipe.interface, "max_steps": 15},
    )
    trainer.train(resume_from_checkpoint=config.resume_from_checkpoint)
    trainer.save_model()
    trainer.save_state()


if __name__ == "__main__":
    main()
