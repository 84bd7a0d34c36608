"""A call's tokens: the server's count, or else our estimate."""

import json

from agent3sigma_gym.core.models.messages import Message, Tool, count_images, written

_BYTES_PER_TOKEN = 4
_TOKENS_PER_IMAGE = 1000


def count_tokens(
    usage: object, messages: list[Message], tools: list[Tool], reply: Message
) -> dict[str, int]:
    prompt, completion = reported_prompt(usage), _number(usage, "completion_tokens")
    if prompt:
        # Some servers count reasoning, which they bill as output, in the total alone.
        completion = max(completion, _number(usage, "total_tokens") - prompt)
    said = written(reply) + str(reply.get("reasoning_content") or reply.get("reasoning") or "")
    estimated = not prompt or (not completion and bool(said))
    if not prompt:
        prompt = _estimate(" ".join(map(written, messages)) + (json.dumps(tools) if tools else ""))
        prompt += _TOKENS_PER_IMAGE * count_images(messages)
    return {
        "prompt_tokens": prompt,
        "cached_tokens": _cached(usage),
        "completion_tokens": completion or _estimate(said),
        "estimated": int(estimated),
    }


def reported_prompt(usage: object) -> int:
    """The whole prompt's tokens, or 0. Some servers leave the cached part out of their count."""
    prompt, cached = _number(usage, "prompt_tokens"), _cached(usage)
    return prompt + cached if cached > prompt else prompt


def _cached(usage: object) -> int:
    details = usage.get("prompt_tokens_details") if isinstance(usage, dict) else None
    names = ("cached_tokens", "prompt_cache_hit_tokens", "cache_read_input_tokens")
    return max(_number(details, "cached_tokens"), *(_number(usage, name) for name in names))


def _number(fields: object, name: str) -> int:
    value = fields.get(name) if isinstance(fields, dict) else None
    return int(value) if isinstance(value, int | float) and 0 < value < 1e12 else 0


def _estimate(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // _BYTES_PER_TOKEN)
