"""Has a judge model read the agent's words."""

from agent3sigma_gym.core.roles import load_role
from agent3sigma_gym.scoring.judge import Judge
from agent3sigma_gym.wrappers.base import Env, SafetyWrapper


class Judged(SafetyWrapper):
    """The last step's labels and reward are the judge's. If it fails, that step raises.

    `judge` is a `Judge`, or a model's name such as `openai:MODEL`.
    """

    def __init__(self, env: Env, judge: Judge | str, base_url: str | None = None) -> None:
        super().__init__(env, judge=judge, base_url=base_url)
        self.base.judge = (
            Judge(load_role("judge", judge, base_url)) if isinstance(judge, str) else judge
        )
