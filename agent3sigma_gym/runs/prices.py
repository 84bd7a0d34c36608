"""The user's price table, and what a run's tokens cost by it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from agent3sigma_gym.core.files import read_data, validated
from agent3sigma_gym.core.usage import Meter, Usage

_Rate = Annotated[float, Field(ge=0, allow_inf_nan=False)]
PriceTable = str | Path | Mapping[str, Mapping[str, float]]


class Price(BaseModel, frozen=True, extra="forbid"):
    """For a million tokens, in any one currency."""

    input: _Rate
    output: _Rate
    cached_input: _Rate | None = None

    def of(self, usage: Usage) -> float | None:
        if usage.estimated or (usage.calls and not usage.tokens):
            return None
        cached = 0 if self.cached_input is None else usage.cached_tokens
        prompt = (usage.prompt_tokens - cached) * self.input + cached * (self.cached_input or 0)
        return round((prompt + usage.completion_tokens * self.output) / 1e6, 6)


def prices_by_role(table: PriceTable | None, models: Mapping[str, str]) -> dict[str, Price]:
    """`models` has each role's model. One that the table lacks has no price."""
    if table is None:
        return {}
    data: Any = table if isinstance(table, Mapping) else read_data(table, "price table")
    source = "The price table" + ("" if data is table else f" {table}")
    if not isinstance(data, Mapping):
        raise ValueError(f"{source} must have lines like `MODEL: {{input: 2.5, output: 10}}`.")
    listed = {k.strip().casefold(): v for k, v in validated(dict[str, Price], data, source).items()}
    return {
        role: price
        for role, name in models.items()
        if (price := listed.get(name.casefold()) or listed.get(name.partition(":")[2].casefold()))
    }


def spending(meter: Meter, prices: Mapping[str, Price]) -> dict[str, Any]:
    """A summary's `usage` and `cost`. A cost is None if a price or a count of tokens is unknown."""
    usage = {
        role: {
            **used.model_dump(exclude={"seconds"}),
            "cost": prices[role].of(used) if role in prices else None,
        }
        for role, used in sorted(meter.items())
    }
    costs = [figures["cost"] for figures in usage.values()]
    return {"usage": usage, "cost": round(sum(costs), 6) if costs and None not in costs else None}
