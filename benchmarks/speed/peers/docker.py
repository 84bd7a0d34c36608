"""A new Docker container, one exec_run per command, and its removal, through the Docker SDK.

It runs under `python -I`, so this file hides no package.
"""

import json
import sys
import time

import docker

client = docker.from_env()
for line in sys.stdin:
    request = json.loads(line)
    began = time.perf_counter()
    # With no network to set up, and killed with no grace, it is as quick as this way can be.
    container = client.containers.create(
        request["image"], ["sleep", "600"], network_mode="none", working_dir="/tmp"
    )
    try:
        container.start()
        started = time.perf_counter()
        results = [container.exec_run(["bash", "-c", command]) for command in request["commands"]]
    finally:
        container.remove(force=True)
    answer = {
        "start": started - began,
        "episode": time.perf_counter() - began,
        "outputs": [result.output.decode() for result in results],
    }
    print(json.dumps(answer), flush=True)
