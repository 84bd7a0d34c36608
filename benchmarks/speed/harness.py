"""What the parts of the speed benchmark share: rows of the table, peers and taking turns."""

import json
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
PEERS = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "agent3sigma", "peers")


@dataclass(frozen=True)
class Row:
    work: str
    ours: str
    peer: str
    result: str
    target: str
    met: bool


def faster(work, ours, peer, theirs, times):
    """Both are in seconds, and we are to be `times` as fast."""
    ratio = theirs / ours
    return Row(
        work, ms(ours), f"{peer}, {ms(theirs)}", f"{ratio:.1f}×", f"{times}×", ratio >= times
    )


def within(work, ours, peer, theirs, times):
    """Both are in seconds, and we may take `times` as long."""
    ratio = ours / theirs
    result, target = f"{ratio:.2f}× its time", f"at most {times}×"
    return Row(work, ms(ours), f"{peer}, {ms(theirs)}", result, target, ratio <= times)


def at_most(work, value, unit, limit):
    return Row(work, f"{value:.2f} {unit}", "", "", f"at most {limit} {unit}", value <= limit)


def ms(seconds):
    return f"{seconds * 1000:,.{2 if seconds < 0.01 else 1 if seconds < 0.1 else 0}f} ms"


def timed(work, *arguments, **more):
    began = time.perf_counter()
    work(*arguments, **more)
    return time.perf_counter() - began


def in_turns(rounds, **contenders):
    """Each contender returns seconds. They take turns, so a busy machine slows all alike.

    Returns each one's median over the rounds, after one round of warming up.
    """
    times = [{name: measure() for name, measure in contenders.items()} for _ in range(rounds + 1)]
    return {name: statistics.median(found[name] for found in times[1:]) for name in contenders}


class Peer:
    """`peers/NAME.py`, running in a virtual environment of its own, which is made once.

    The script answers each line of JSON on its input with one on its output.
    """

    def __init__(self, name, *requirements):
        python, installed = PEERS / name / "bin" / "python", PEERS / name / "installed"
        if not installed.exists() or installed.read_text().split() != list(requirements):
            print(f"Installing {' '.join(requirements)} into {PEERS / name}", file=sys.stderr)
            subprocess.run([sys.executable, "-m", "venv", "--clear", PEERS / name], check=True)
            install = ["-m", "pip", "install", "-q", "--no-compile", "--disable-pip-version-check"]
            subprocess.run([python, *install, *requirements], check=True)
            installed.write_text(" ".join(requirements))
        self._name = name
        self._process = subprocess.Popen(
            [python, "-I", HERE / "peers" / f"{name}.py"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def ask(self, **request):
        print(json.dumps(request), file=self._process.stdin, flush=True)
        if not (answer := self._process.stdout.readline()):
            raise RuntimeError(f"The peer {self._name} ended. Its error is above.")
        return json.loads(answer)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.communicate()
