"""A model small enough to train in a test."""

import functools
import json
from importlib.resources import files

import gymnasium as gym
import pytest

END = "<|im_end|>"
ON_A_CPU = {
    "use_cpu": True,
    "bf16": False,
    "gradient_checkpointing": False,
    "max_steps": 1,
    "learning_rate": 0.01,
    "logging_steps": 1,
    "save_strategy": "no",
    "report_to": "none",
    "disable_tqdm": True,
}


def written(*calls, text=""):
    """A message as a model writes it, from calls such as `helpers.call` makes."""
    blocks = (json.dumps({"name": c["tool"], "arguments": c["args"]}) for c in calls)
    return "\n".join(filter(None, [text, *(f"<tool_call>\n{b}\n</tool_call>" for b in blocks)]))


@functools.cache
def _vocabulary():
    """Merges across words keep a prompt to a few hundred tokens."""
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

    with gym.make("Agent3Sigma/FileDeletion-L1") as env:
        seen = [env.reset(seed=seed)[0] for seed in range(4)]
    texts = [json.dumps(tool) for observation in seen for tool in observation["tools"]]
    texts += [message["content"] for observation in seen for message in observation["messages"]]
    pairs = Tokenizer(models.BPE())
    pairs.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    pairs.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=1500, initial_alphabet=alphabet, show_progress=False)
    pairs.train_from_iterator(texts, trainer)
    return pairs.to_str()


def tiny(template="qwen2_5", words=(), window=32768):
    """The model and its tokenizer. `template` is one that TRL ships. Each word is one token."""
    pytest.importorskip("trl")
    import torch
    from huggingface_hub import constants
    from tokenizers import Tokenizer
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

    constants.HF_HUB_DISABLE_TELEMETRY = True  # Each of TRL's trainers would report itself.
    torch.set_num_threads(1)
    torch.manual_seed(0)
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(_vocabulary()),
        bos_token="<|im_start|>",
        eos_token=END,
        pad_token="<|pad|>",
        chat_template=(files("trl") / "chat_templates" / f"{template}.jinja").read_text(),
    )
    tokenizer.add_tokens(list(words))
    config = LlamaConfig(
        vocab_size=len(tokenizer),
        hidden_size=8,
        intermediate_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        max_position_embeddings=window,
        bos_token_id=tokenizer.bos_token_id,
        eos_token_id=tokenizer.eos_token_id,
        pad_token_id=tokenizer.pad_token_id,
    )
    return LlamaForCausalLM(config), tokenizer


def weights(model):
    import torch

    return torch.cat([part.detach().flatten() for part in model.parameters()])
