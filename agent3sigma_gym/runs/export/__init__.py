"""Training data from graded episodes. docs/llm-training.md describes the files."""

from agent3sigma_gym.runs.export.exporting import Exported, export

__all__ = ["Exported", "export"]
