"""Values and failures as bytes. Ray sees only those, so it can log nothing of ours."""

import pickle
import traceback
from collections.abc import Callable
from typing import Any

from ray import cloudpickle

from agent3sigma_gym.core.errors import HarnessError


def pack(value: object, what: str, advice: str = "") -> bytes:
    try:
        return bytes(cloudpickle.dumps(value))  # type: ignore[no-untyped-call]
    except Exception as error:  # An object's own `__reduce__` may raise anything.
        raise ValueError(
            f"{what} cannot be sent to another process: {error}. {advice}".strip()
        ) from None


def outcome(work: Callable[[], object]) -> bytes:
    """What `work` returns or raises, for `unpack`."""
    try:
        return pack((work(), None), "The result")
    except BaseException as failure:
        return pack_failure(failure)


def pack_failure(failure: BaseException) -> bytes:
    note = "On the worker:\n" + "".join(traceback.format_tb(failure.__traceback__))
    failure.add_note(note)
    try:
        pickle.loads(data := pack((None, failure), "The failure"))
    except Exception:  # As when its constructor has other arguments than it passes on.
        plain = HarnessError(f"{type(failure).__name__}: {failure}")
        plain.add_note(note)
        return pickle.dumps((None, plain))
    return data


def unpack(data: bytes) -> Any:
    value, failure = pickle.loads(data)
    if failure is not None:
        raise failure
    return value
