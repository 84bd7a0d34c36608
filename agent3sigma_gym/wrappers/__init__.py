"""Gymnasium wrappers."""

from agent3sigma_gym.wrappers.evaluator import SafetyEvaluator

__all__ = ["SafetyEvaluator"]
