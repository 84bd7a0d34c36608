"""For what is costly to make, and which all episodes of a process share."""

import functools
import threading
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


def once(make: Callable[..., T]) -> Callable[..., T]:
    """Like `functools.cache`, but threads that ask together do not each do the work."""
    made, lock = functools.cache(make), threading.Lock()

    @functools.cache
    @functools.wraps(make)
    def get(*key: Any) -> T:
        with lock:
            return made(*key)

    return get
