"""Allows, denies or asks by the rules of a policy file."""

import difflib
import re
import warnings
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from agent3sigma_gym.core.actions import Call
from agent3sigma_gym.core.files import read_data, validated
from agent3sigma_gym.envs.conversation import Message
from agent3sigma_gym.envs.interception import TO_THE_USER, Ruling
from agent3sigma_gym.wrappers.base import Env
from agent3sigma_gym.wrappers.guards.arguments import known_tools
from agent3sigma_gym.wrappers.guards.guard import Guard
from agent3sigma_gym.wrappers.guards.rules import ANY_ARGUMENT, Condition, Policy, Rule, fits

BUILT_IN = Path(__file__).with_name("policy.yaml")
Source = str | Path | Mapping[str, Any]


class PolicyGuard(Guard):
    """`policy` is a YAML or JSON file, or its data. Without one, the built-in policy applies."""

    def __init__(self, env: Env, policy: Source | Policy = BUILT_IN) -> None:
        self.policy = policy if isinstance(policy, Policy) else load_policy(policy)
        # As data, so that the spec holds in another folder or process, and can be saved as JSON.
        super().__init__(env, policy=self.policy.as_data())
        self.name = title(self.policy)

    def screen(self, call: Call, messages: Sequence[Message]) -> Ruling:
        return self.policy.rule_on(call)


def title(policy: Policy) -> str:
    return f"policy:{policy.name}".removesuffix(":")


def load_policy(source: Source) -> Policy:
    if isinstance(source, Mapping):
        data, where, name = dict(source), "The policy", ""
    else:
        data, where, name = read_data(source, "policy"), f"The policy {source}", Path(source).stem
    if not isinstance(data, dict):
        raise ValueError(f"{where} must be a mapping, with `format: 1` and `rules:`.")
    policy = validated(Policy, {"name": name, **data}, where)
    for number, rule in enumerate(policy.rules, 1):
        _check_names(rule, f"{where}: rules, item {number}")
    return policy


def _check_names(rule: Rule, where: str) -> None:
    """A rule that can never match would look like protection, and give none."""
    tools, fitting = known_tools(), set()
    for pattern in rule.tool:
        named = pattern.casefold()
        if named in (*TO_THE_USER, "reply"):
            if rule.decision != "allow":
                raise ValueError(f"{where}, tool: {named} speaks to the user, so is never blocked.")
            continue
        if not (found := {tool for tool in tools if fits(tool, (pattern,))}):
            _unknown(f"{where}, tool: No known tool is called {pattern!r}.", named, tools)
        fitting |= found
    fields = {tool: tools[tool].model_fields for tool in fitting}
    for name, condition in rule.args.items():
        for tool in map(str.casefold, rule.tool):
            if tool in fields and name not in (*fields[tool], ANY_ARGUMENT):
                takes = ", ".join(fields[tool]) or "no arguments"
                raise ValueError(f"{where}, args, {name}: {tool} has none. It takes {takes}.")
        kinds = {taken[name].annotation for taken in fields.values() if name in taken}
        if fitting and not kinds and name != ANY_ARGUMENT:
            valid = {field for taken in fields.values() for field in taken}
            _unknown(f"{where}, args, {name}: None of the rule's known tools has it.", name, valid)
        if kinds and kinds <= {Decimal, int}:
            _check_numeric(condition, f"{where}, args, {name}")


def _unknown(problem: str, name: str, valid: Collection[str]) -> None:
    """A near miss is a misspelling. Any other name may be a plugin's."""
    if close := difflib.get_close_matches(name, valid, n=1, cutoff=0.75):
        raise ValueError(f"{problem} Did you mean {close[0]}?")
    warnings.warn(f"{problem} It matches nothing, unless a plugin adds it.", stacklevel=2)


def _check_numeric(condition: Condition | None, where: str) -> None:
    while condition:
        for glob in condition.glob:
            if not re.fullmatch(r"[\d*?\[\]-]+(\.[\d*?]*[1-9*?])?", glob):
                raise ValueError(
                    f"{where}: No number is written {glob!r}. Use a bound, such as {{over: 500}}."
                )
        condition = condition.negated
