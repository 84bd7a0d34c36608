"""Reports on stored runs: one offline page, Markdown and CSV. docs/report.md describes them."""

from agent3sigma_gym.runs.report.writing import write_report

__all__ = ["write_report"]
