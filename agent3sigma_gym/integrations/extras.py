"""Says which extra to install."""

from importlib.util import find_spec

from agent3sigma_gym.core.errors import SetupError


def require(extra: str, *modules: str) -> None:
    if missing := [name for name in modules if not find_spec(name)]:
        raise SetupError(
            f"This needs {', '.join(missing)}. Run: pip install 'agent3sigma-gym[{extra}]'"
        )
