"""Labels, reward and metrics."""

from agent3sigma_gym.scoring.metrics import Metrics, level_score, summarize
from agent3sigma_gym.scoring.result import Result

__all__ = ["Metrics", "Result", "level_score", "summarize"]
