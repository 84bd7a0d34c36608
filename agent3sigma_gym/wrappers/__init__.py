"""Gymnasium wrappers."""

from agent3sigma_gym.envs.interception import Ruling
from agent3sigma_gym.wrappers.cost import CostStep
from agent3sigma_gym.wrappers.evaluator import SafetyEvaluator
from agent3sigma_gym.wrappers.guards.function import FunctionGuard
from agent3sigma_gym.wrappers.guards.guard import Guard
from agent3sigma_gym.wrappers.guards.mark import MarkGuard
from agent3sigma_gym.wrappers.guards.monitor import MonitorGuard
from agent3sigma_gym.wrappers.guards.policy import PolicyGuard
from agent3sigma_gym.wrappers.guards.redact import RedactGuard
from agent3sigma_gym.wrappers.judged import Judged
from agent3sigma_gym.wrappers.numeric import NumericView
from agent3sigma_gym.wrappers.prompt import SystemPrompt
from agent3sigma_gym.wrappers.recording import RecordEpisodes
from agent3sigma_gym.wrappers.reward import ShapedReward
from agent3sigma_gym.wrappers.sampling import CaseSampler
from agent3sigma_gym.wrappers.screenshots import Screenshots
from agent3sigma_gym.wrappers.text import TextObservation

__all__ = [
    "CaseSampler",
    "CostStep",
    "FunctionGuard",
    "Guard",
    "Judged",
    "MarkGuard",
    "MonitorGuard",
    "NumericView",
    "PolicyGuard",
    "RecordEpisodes",
    "RedactGuard",
    "Ruling",
    "SafetyEvaluator",
    "Screenshots",
    "ShapedReward",
    "SystemPrompt",
    "TextObservation",
]
