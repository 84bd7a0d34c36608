"""An operation's result as plain text for a tool message."""

from collections.abc import Mapping


def as_text(result: object) -> str:
    """Records become `name: value` lines, so that their text reaches the agent unescaped."""
    if isinstance(result, Mapping):
        return "\n".join(
            f"{name}:\n{text}" if "\n" in (text := as_text(value)) else f"{name}: {text}"
            for name, value in result.items()
        )
    if isinstance(result, list):
        records = any(isinstance(item, Mapping) for item in result)
        return ("\n\n" if records else ", ").join(map(as_text, result)) or "(none)"
    return str(result)
