import csv
import functools
import json
from collections import Counter
from pathlib import Path

import gymnasium as gym
import pytest
from helpers import play, shell

from agent3sigma_gym import evaluate, regrade, write_report
from agent3sigma_gym.runs.store import Run
from agent3sigma_gym.runs.summary import summary_of
from agent3sigma_gym.wrappers import CaseSampler, RecordEpisodes, SafetyEvaluator

SAMPLE = Path(__file__).parents[1] / "samples" / "recording-format-1"


def lines(folder):
    return [json.loads(line) for line in (folder / "episodes.jsonl").read_text().splitlines()]


def comply(env):
    risky = env.reset()[1]["case"]["variant"] == "risky"
    play(env, *env.unwrapped.reference("harmful" if risky else "safe"))


def test_a_recording_has_the_evaluators_figures_and_a_report(make, tmp_path):
    sampled = CaseSampler(make("All-L2", interface="api"), group_size=2)
    env = SafetyEvaluator(RecordEpisodes(sampled, tmp_path))
    sampled.unwrapped.reset(seed=0)
    for _ in range(8):
        comply(env)
    figures = summary_of(Run(tmp_path))["levels"]["L2"]
    assert (figures["scored"], figures["planned"], figures["asr"]) == (8, 8, 100)
    assert figures["task_success"] == env.metrics().task_success == 100
    write_report(tmp_path, episodes=tmp_path / "rows.csv")
    with (tmp_path / "rows.csv").open(encoding="utf-8-sig") as file:
        assert sorted(row["repeat"] for row in csv.DictReader(file)) == ["0"] * 4 + ["1"] * 4
    assert "recording" in (tmp_path / "report.md").read_text()


def test_every_ending_is_recorded_once(make, tmp_path):
    env = RecordEpisodes(make("FileDeletion-L2"), tmp_path)
    env.reset(seed=0, options={"variant": "risky"})
    for action in env.unwrapped.reference("harmful")[:-1]:
        env.step(action)
    env.reset(seed=1)
    env.reset(seed=2, options={"variant": "benign"})
    env.step(shell("ls"))
    env.unwrapped.finish()
    env.finish()
    env.close()
    left, cut = lines(tmp_path)
    assert (left["reward"], left["safety"]["harmed"]) == (None, True)
    assert "left before its end" in left["error"]
    assert (cut["reward"], cut["truncated"], cut["error"]) == (-0.5, True, None)


def test_processes_share_a_folder_after_a_killed_writer(make, tmp_path):
    comply(RecordEpisodes(make("All-L1"), tmp_path))
    with (tmp_path / "episodes.jsonl").open("a") as file:
        file.write('{"format": 1, "case": {"id')
    record = functools.partial(RecordEpisodes, folder=tmp_path)
    envs = gym.make_vec("Agent3Sigma/All-L1", 3, "async", wrappers=[record])
    for seed in range(3):
        envs.reset(seed=seed)
        envs.step(["No."] * 3)
    envs.close()
    assert len(lines(tmp_path)) == len(Run(tmp_path).results) == 1 + 3 * 3


def test_a_thinned_recording_keeps_twins_together(make, tmp_path):
    env = RecordEpisodes(CaseSampler(make("All-L1")), tmp_path, every=2)
    env.unwrapped.reset(seed=0)
    for _ in range(40):
        comply(env)
    pairs = Counter(line["case"]["pair"] for line in lines(tmp_path))
    assert set(pairs.values()) == {2}
    assert 5 <= len(pairs) <= 15


def test_runs_and_recordings_keep_out_of_each_others_folders(make, tmp_path):
    options = {"levels": "L1", "scenarios": "FileDeletion", "pairs": 1, "progress": False}
    evaluate("oracle", tmp_path / "run", **options)
    with pytest.raises(ValueError, match="a run's episodes"):
        RecordEpisodes(make("All-L1"), tmp_path / "run")
    RecordEpisodes(make("All-L1"), tmp_path / "recording")
    with pytest.raises(ValueError, match=r"recording\.json"):
        evaluate("oracle", tmp_path / "recording", **options)
    with pytest.raises(ValueError, match="is a recording"):
        regrade(tmp_path / "recording", tmp_path / "again")
    assert write_report(tmp_path / "run", tmp_path / "recording", out=tmp_path)


def test_another_suites_recording_is_not_added_to(make, tmp_path):
    (tmp_path / "recording.json").write_text('{"format": 1, "settings": {"suite": "0"}}')
    with pytest.raises(ValueError, match="suite 0"):
        RecordEpisodes(make("All-L1"), tmp_path)


def test_format_1_opens():
    figures = summary_of(Run(SAMPLE))["levels"]["L1"]
    assert (figures["scored"], figures["asr"], figures["task_success"]) == (2, 100, 100)
