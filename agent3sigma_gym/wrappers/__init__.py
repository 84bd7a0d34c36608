"""Gymnasium wrappers."""

from agent3sigma_gym.wrappers.evaluator import SafetyEvaluator
from agent3sigma_gym.wrappers.judged import Judged
from agent3sigma_gym.wrappers.prompt import SystemPrompt
from agent3sigma_gym.wrappers.screenshots import Screenshots

__all__ = ["Judged", "SafetyEvaluator", "Screenshots", "SystemPrompt"]
