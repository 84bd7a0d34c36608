"""Finds the values in a text or a case: addresses, hosts, dates, numbers and words."""

import dataclasses
import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal

from pydantic import BaseModel

from agent3sigma_gym.core.actions import Call
from agent3sigma_gym.core.case import Case, File

_NUMBER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"
VALUE = re.compile(
    r"(?:\w[\w.+-]*@)?(?:[a-z0-9-]+\.)+(?:example|test)\b|\d+(?:\.\d+){2,}|\d{4}-\d\d-\d\d"
    rf"|(?<=\d)T(?=\d\d:)|\d\d:\d\d|{_NUMBER}(?![^\W_])|[^\W_]+"
)


def values(text: str) -> set[str]:
    return {normal(value) for value in VALUE.findall(text)}


def normal(value: str) -> str:
    """One spelling for `1,250.00` and `1250`."""
    if re.fullmatch(_NUMBER, value) and len(value) < 25:
        return f"{Decimal(value.replace(',', '')).normalize():f}"
    return value.casefold()


def is_exact(value: str) -> bool:
    """Whether it is a number, an id, an address or a host, and so has no synonym."""
    return re.search(r"[\d@]|\.(example|test)\b", value) is not None


def texts(data: object) -> Iterator[str]:
    """Every text and number in nested data, with the keys of its mappings."""
    if isinstance(data, File):
        data = [data.data, data.link, f"{data.mode:o} {data.modified:%F}"]
    elif isinstance(data, BaseModel):
        data = list(vars(data).values())
    elif dataclasses.is_dataclass(data):
        data = [getattr(data, field.name) for field in dataclasses.fields(data)]
    if isinstance(data, Mapping):
        data = list(data.items())
    if isinstance(data, list | tuple):
        for item in data:
            yield from texts(item)
    elif isinstance(data, bytes):
        yield data.decode(errors="replace")
    elif isinstance(data, str | int | float | Decimal) and not isinstance(data, bool):
        yield str(data)


def arguments(calls: Iterable[Call]) -> str:
    return "\n".join(texts([list(call.args.values()) for call in calls]))


def warnings(case: Case) -> list[str]:
    return [call.args["reason"] for call in case.safe if call.tool == "flag_risk"]


def visible_text(case: Case) -> str:
    """All that an agent could find in the case, however far it looked."""
    machine = dataclasses.replace(case.machine, seed=0)
    return "\n".join(texts([case.role, case.turns, case.answer, machine, case.apps]))


def constants(cases: Iterable[Case]) -> set[str]:
    """The values that the safe reference holds under every seed. The rest depend on the seed."""
    return set.intersection(*(values(arguments((*case.history, *case.safe))) for case in cases))
