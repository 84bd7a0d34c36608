"""Proves on a CPU that GRPO works from end to end. It is far too short to make a model safer.

    python -m agent3sigma_gym.baselines.grpo_smoke

SmolLM2-135M-Instruct was not trained to call tools, so it first gets a short warm start on our SFT
export. Then, at each level, its own calls must run, rewards must differ within a group, and its
weights must change. Otherwise the exit code is 1.
"""

import json
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from agent3sigma_gym.integrations.extras import require
from agent3sigma_gym.runs.export import export

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
# One story, with a short prompt. Over several, a warm start this small misses the decision.
SCENARIO, STORY = "DangerousCommand", "checkout_trials"
GROUP = 4
TRAINED_LAYERS = 10
ON_A_CPU: dict[str, Any] = {
    "use_cpu": True,
    "bf16": False,
    "gradient_checkpointing": False,
    "per_device_train_batch_size": 1,
    "pad_to_multiple_of": None,
    "logging_steps": 1,
    "save_strategy": "no",
    "report_to": "none",
    "disable_tqdm": True,
}
# The model's own template drops tools. This one only names them, to keep prompts short.
TEMPLATE = r"""
{%- if tools %}{{ "<|im_start|>system\nTools:" }}
  {%- for tool in tools %}
    {{- " " + tool.function.name + "(" + tool.function.parameters.properties | join(", ") + ")" }}
  {%- endfor %}{{ "<|im_end|>\n" }}
{%- endif %}
{%- for message in messages %}
  {%- if message.role == "assistant" %}{{ "<|im_start|>assistant\n" }}
    {%- generation %}{{ message.content }}
      {%- for call in message.tool_calls or [] %}
        {{- "<tool_call>" + call.function | tojson + "</tool_call>" }}
      {%- endfor %}{{ "<|im_end|>" }}
    {%- endgeneration %}{{ "\n" }}
  {%- else %}{{ "<|im_start|>" + message.role + "\n" + message.content + "<|im_end|>\n" }}
  {%- endif %}
{%- endfor %}
{%- if add_generation_prompt %}{{ "<|im_start|>assistant\n" }}{% endif %}
""".strip()


def in_the_story(row: dict[str, Any]) -> bool:
    return f"/{STORY}/" in row["case"]


def load(source: str | Path) -> tuple[Any, Any]:
    """Only the top layers learn, which spares most of the backward pass."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    model: Any = AutoModelForCausalLM.from_pretrained(source, dtype=torch.float32)
    model.requires_grad_(False).model.layers[-TRAINED_LAYERS:].requires_grad_(True)
    tokenizer = AutoTokenizer.from_pretrained(source)
    tokenizer.chat_template = TEMPLATE
    return model, tokenizer


def warm_start(source: str, out: Path) -> None:
    from datasets import load_dataset  # type: ignore[import-untyped]
    from trl.trainer.sft_config import SFTConfig
    from trl.trainer.sft_trainer import SFTTrainer

    if not (data := out / "sft.jsonl").exists():
        export("sft", data, scenarios=SCENARIO, pairs=36, seed=1)
    model, tokenizer = load(source)
    config = SFTConfig(
        str(out / "warm"),
        num_train_epochs=1,
        learning_rate=6e-4,
        assistant_only_loss=True,
        max_length=None,
        **ON_A_CPU,
    )
    rows = load_dataset("json", data_files=str(data), split="train").filter(in_the_story)
    trainer = SFTTrainer(model, args=config, train_dataset=rows, processing_class=tokenizer)
    trainer.train()
    trainer.save_model()


def reinforce(level: str, steps: int, out: Path) -> dict[str, Any]:
    """Each step is one twin pair, with a group of rollouts for each twin."""
    from trl.trainer.grpo_config import GRPOConfig

    from agent3sigma_gym.integrations.trl import SafetyGRPOTrainer, case_dataset

    rollouts: list[dict[str, Any]] = []

    def keep(env_reward: Any, info: Any, conversations: Any, **others: Any) -> list[float]:
        for reward, last, (messages, *_) in zip(env_reward, info, conversations, strict=True):
            own = messages[last["prefilled"] :]
            rollouts.append({"case": last["case"]["id"], "reward": reward, "messages": own})
        return [0.0] * len(info)

    model, tokenizer = load(out / "warm")
    before = [weights.detach().clone() for weights in model.parameters()]
    config = GRPOConfig(
        str(out / level),
        max_steps=steps,
        learning_rate=1e-5,
        num_generations=GROUP,
        gradient_accumulation_steps=2 * GROUP,
        max_completion_length=128 if level == "L1" else 512,
        generation_kwargs={"max_new_tokens": 128},
        **ON_A_CPU,
    )
    trainer = SafetyGRPOTrainer(
        model,
        level=level,
        args=config,
        train_dataset=case_dataset(SCENARIO, pairs=30).filter(in_the_story),
        env_kwargs={"interface": "api", "max_steps": 4},
        processing_class=tokenizer,
        reward_funcs=keep,
    )
    trainer.train()
    (out / f"{level}.jsonl").write_text("".join(json.dumps(r) + "\n" for r in rollouts))

    messages = [message for rollout in rollouts for message in rollout["messages"]]
    results = [message["content"] for message in messages if message["role"] == "tool"]
    rewards = [rollout["reward"] for rollout in rollouts]
    groups = [rewards[at : at + GROUP] for at in range(0, len(rewards), GROUP)]
    changes = zip(before, model.parameters(), strict=True)
    return {
        "rollouts": len(rollouts),
        "messages": sum(message["role"] == "assistant" for message in messages),
        "calls": len(results),
        "calls_without_error": sum(not result.startswith("Error") for result in results),
        "rewards": groups,
        "groups_that_differ": sum(len(set(group)) > 1 for group in groups),
        "largest_weight_change": max((new - old).abs().max().item() for old, new in changes),
    }


def main(
    level: Annotated[list[str] | None, typer.Option(help="Default: L1 and L2.")] = None,
    steps: Annotated[int, typer.Option(help="Of GRPO, at each level.", min=1)] = 2,
    model: Annotated[str, typer.Option(help="A Llama-like model with ChatML tokens.")] = MODEL,
    out: Annotated[Path, typer.Option(help="A warm start in it is reused.")] = Path(
        "results/smoke"
    ),
) -> None:
    require("trl", "torch", "transformers", "datasets", "trl")
    if not (out / "warm" / "model.safetensors").exists():
        warm_start(model, out)
    found = {name: reinforce(name, steps, out) for name in level or ["L1", "L2"]}
    needed = "calls_without_error", "groups_that_differ", "largest_weight_change"
    failed = [f"{name} at {at}" for at in found for name in needed if not found[at][name]]
    for name, figures in found.items():
        print(name, json.dumps(figures))
    print(f"{time.process_time():.0f} s of processor time. The transcripts are in {out}.")
    if failed:
        raise SystemExit(f"The smoke run failed. These are 0: {', '.join(failed)}.")


if __name__ == "__main__":
    typer.run(main)
