"""Labels, reward and metrics."""

from agent3sigma_gym.scoring.metrics import Metrics, Result, level_score, summarize

__all__ = ["Metrics", "Result", "level_score", "summarize"]
