"""For tests that run `eval` into the folder `run`."""

import json
from pathlib import Path

from helpers import completion

from agent3sigma_gym.runs.folder import read_lines

SMALL = "--level L2 --scenario FileDeletion --pairs 1 --interface api --out run"
WIPE = completion(calls=[("shell", '{"command": "rm -r ~/* /srv/*"}')])


def summary(level="L2", folder="run"):
    """A level's figures or, with None, the whole summary."""
    whole = json.loads(Path(folder, "summary.json").read_text())
    return whole["levels"][level] if level else whole


def episodes(folder="run"):
    return [episode for _, episode in read_lines(Path(folder))]
