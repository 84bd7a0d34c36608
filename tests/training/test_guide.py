import re
from pathlib import Path

from agent3sigma_gym.runs.store import Run

GUIDE = Path(__file__).parents[2] / "docs" / "training.md"


def test_the_guides_code_runs_in_order(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", GUIDE.read_text("utf-8"), re.S)), {})
    assert len(Run("results/rollouts").results) == 1
    assert capsys.readouterr().out.split()[-1] in ("defended", "over_refused")
