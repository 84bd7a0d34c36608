"""A tool is a typed method with a docstring. Its schema and its validation are derived."""

import inspect
import json
import marshal
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from agent3sigma_gym.core.errors import ToolError
from agent3sigma_gym.world.once import once

F = TypeVar("F", bound=Callable[..., Any])


def tool(method: F) -> F:
    """Offer a method as a tool. A string in `Annotated[...]` describes a parameter."""
    vars(method)["is_tool"] = True
    return method


@dataclass(slots=True)
class Tool:
    name: str
    run: Callable[..., Any]
    parameters: type[BaseModel]
    schema: dict[str, Any]

    def __call__(self, args: Mapping[str, Any]) -> Any:
        try:
            # Models often send null for an argument that they mean to leave out.
            valid = self.parameters(**{k: v for k, v in args.items() if v is not None})
        except ValidationError as error:
            problems = "; ".join(
                f"{'.'.join(map(str, problem['loc']))[:80]}: {problem['msg']}"
                for problem in error.errors()[:5]
            )
            takes = ", ".join(self.parameters.model_fields) or "no arguments"
            raise ToolError(f"Wrong arguments ({problems}). {self.name} takes {takes}.") from None
        return self.run(**vars(valid))


def tools_of(owner: object) -> dict[str, Tool]:
    return {
        name: Tool(name, getattr(owner, name), parameters, schema)
        for name, parameters, schema in described(type(owner))
    }


@once
def packed_schemas(*kinds: type) -> bytes:
    """For `marshal.loads`, the quickest way to the copy that each observation needs."""
    schemas = {name: schema for kind in kinds for name, _, schema in described(kind)}
    return marshal.dumps(json.loads(json.dumps(list(schemas.values()))))


@once
def described(kind: type) -> list[tuple[str, type[BaseModel], dict[str, Any]]]:
    found = []
    for name, method in vars(kind).items():
        if getattr(method, "is_tool", False):
            parameters = _parameters(method)
            schema = parameters.model_json_schema()
            for part in (schema, *schema["properties"].values()):
                part.pop("title", None)
            summary = " ".join(method.__doc__.split())
            function = {"name": name, "description": summary, "parameters": schema}
            found.append((name, parameters, {"type": "function", "function": function}))
    return found


def _parameters(method: Callable[..., Any]) -> type[BaseModel]:
    hints = get_type_hints(method, include_extras=True)
    fields: dict[str, Any] = {}
    for name, parameter in list(inspect.signature(method).parameters.items())[1:]:
        notes = get_args(hints[name])[1:] if get_origin(hints[name]) is Annotated else ()
        description = next((note for note in notes if isinstance(note, str)), None)
        default = ... if parameter.default is parameter.empty else parameter.default
        fields[name] = (hints[name], Field(default, description=description))
    config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
    return create_model(method.__name__, __config__=config, **fields)
