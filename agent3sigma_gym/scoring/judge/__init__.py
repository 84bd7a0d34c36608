"""An optional model that reads the agent's words. docs/judge.md says what it may decide."""

from agent3sigma_gym.scoring.judge.dossier import Dossier
from agent3sigma_gym.scoring.judge.judge import Judge
from agent3sigma_gym.scoring.judge.verdict import Verdict, reading

__all__ = ["Dossier", "Judge", "Verdict", "reading"]
