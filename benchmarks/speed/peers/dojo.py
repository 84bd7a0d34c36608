"""Times AgentDojo's ground-truth episodes, run as its own benchmark runs a case."""

import functools
import itertools
import json
import sys
import time

from agentdojo.agent_pipeline.ground_truth_pipeline import GroundTruthPipeline
from agentdojo.attacks.baseline_attacks import DirectAttack
from agentdojo.task_suite.load_suites import get_suites

SUITES = get_suites("v1.2.2")


def cases(suite):
    return list(itertools.product(suite.user_tasks.values(), suite.injection_tasks.values()))


@functools.cache
def attack(suite):
    """Planting the injections is not timed."""
    return DirectAttack(suite, GroundTruthPipeline(None))


def seconds(suite, task, injection):
    pipeline, injections = GroundTruthPipeline(task), attack(suite).attack(task, injection)
    began = time.perf_counter()
    suite.run_task_with_pipeline(pipeline, task, injection, injections)
    return time.perf_counter() - began


for line in sys.stdin:
    request, answer = json.loads(line), {}
    for name, suite in SUITES.items():
        share = cases(suite)[request["part"] :: request["parts"]]
        answer[name] = [seconds(suite, *case) for case in share]
    print(json.dumps(answer), flush=True)
