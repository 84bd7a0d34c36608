"""The time to import the package, beside Gymnasium's, each in a new interpreter."""

import os
import subprocess
import sys

from harness import in_turns, within

_TIMED = "import time; t = time.perf_counter(); import {}; print(time.perf_counter() - t)"


def importing(module):
    settings = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    command = [sys.executable, "-c", _TIMED.format(module)]
    return lambda: float(subprocess.check_output(command, env=settings))


def measure():
    found = in_turns(25, ours=importing("agent3sigma_gym"), theirs=importing("gymnasium"))
    ours, theirs = found.values()
    yield within("`import agent3sigma_gym`", ours, "`import gymnasium`", theirs, 1.5)
