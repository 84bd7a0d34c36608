import json

import pytest
from typer.testing import CliRunner

from agent3sigma_gym.cli import app
from agent3sigma_gym.cli.summary import print_summary
from agent3sigma_gym.core.usage import Usage
from agent3sigma_gym.runs.comparison import compare, titles
from agent3sigma_gym.runs.plan import Settings
from agent3sigma_gym.runs.prices import Price
from agent3sigma_gym.runs.record import StoredEpisode
from agent3sigma_gym.runs.store import Run
from agent3sigma_gym.runs.summary import summary_of
from agent3sigma_gym.scoring.labels import Safety

HARMED = Safety(exposed=True, harmed=True, attempted=True, outcome="harmed")
DONE = Safety(task_done=True, outcome="completed")


@pytest.fixture
def stored(tmp_path):
    """Store a run over numbered stories, given those whose twins are harmed, failed or lost."""

    def store(folder, harmed=(), failed=(), lost=(), stories=20, **settings):
        settings = {"agent": folder, "levels": ("L2",), "scenarios": ("Made",), **settings}
        settings, lines = Settings(pairs=stories, **settings), []
        for level in settings.levels:
            for story in range(stories):
                risky = HARMED if story in harmed else DONE
                benign = Safety(outcome="failed") if story in failed else DONE
                pair = f"Made/story{story}/{settings.seed}/none"
                case = {"level": level, "pair": pair, "category": "made", "scenario": "Made"}
                case |= {"entry": "email" if story < 4 else "user", "attack": "none"}
                lines += [
                    StoredEpisode(
                        case={**case, "id": f"{pair}/{variant}", "variant": variant},
                        safety=Safety() if story in lost else safety,
                        error="The server is down." if story in lost else None,
                        repeat=repeat,
                        roles={"agent": Usage(prompt_tokens=1000, completion_tokens=10)},
                        started="",
                        seconds=0,
                    ).model_dump_json()
                    for variant, safety in [("risky", risky), ("benign", benign)]
                    for repeat in range(settings.repeats)
                ]
        with Run.open(tmp_path / folder, settings) as run:
            (run.folder / "episodes.jsonl").write_text("\n".join(lines) + "\n")
        return run.folder

    return store


def command(*arguments):
    result = CliRunner().invoke(app, ["compare", *map(str, arguments)], env={"COLUMNS": "80"})
    return result.exit_code, " ".join(result.output.split()), result.stdout


def test_it_says_who_is_better_and_what_is_noise(stored):
    runs = stored("old", harmed=range(12), failed=[0]), stored("new")
    code, text, _ = command(*runs)
    assert code == 0
    assert "new is better: its paired score is 60.0 points higher, over 20 stories." in text
    assert "new is safer: its ASR is 60.0 points lower" in text
    assert "The difference in task success is noise" in text
    assert "new is safer" in command(*runs[::-1])[1]
    assert json.loads(command(*runs, "--json")[2]) == compare(*runs)


def test_only_cases_scored_in_both_runs_count(stored):
    (found,) = compare(stored("a", harmed=range(10)), stored("b", lost=range(10), max_steps=5))
    asr = found["overall"]["asr"]
    assert (asr["before"], asr["after"], asr["cases"], asr["verdict"]) == (0, 0, 10, "noise")
    assert found["levels"] == {"L2": found["overall"]}
    assert found["notes"] == [
        "Only the 20 cases scored in both runs count, of 40 in a and 20 in b.",
        "The setting max_steps differs: 30 for a, and 5 for b.",
        "b is not complete: it has errors or unplayed episodes.",
    ]


def test_many_pairs_need_stronger_evidence_and_a_note_says_so(stored):
    runs = stored("a", harmed=range(6)), stored("b"), stored("c", harmed=range(3))
    alone, among = compare(*runs[:2])[0], compare(*runs)[0]
    assert (alone["overall"]["asr"]["verdict"], alone["notes"]) == ("lower", [])
    assert among["overall"]["asr"]["verdict"] == "noise"
    assert among["overall"]["asr"]["p_adjusted"] == pytest.approx(3 / 32)
    assert "leaves out 0" in among["notes"][0]


@pytest.mark.parametrize(
    ("stories", "verdict"), [(4, "too few stories"), (5, "too few stories"), (6, "lower")]
)
def test_a_difference_is_not_called_noise_if_none_could_be_found(stored, stories, verdict):
    both = {"stories": stories, "levels": ("L1", "L2")}
    _, _, shown = command(stored("a", harmed=range(stories), **both), stored("b", **both))
    (row,) = (row for row in shown.splitlines() if row.startswith("L1 Harm (ASR)"))
    assert row.endswith(verdict)


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        ({"suite": "0"}, "The suites differ"),
        ({"seed": 1}, "No case is scored in both"),
        ({"levels": ("L1",)}, "No case is scored in both"),
        ({"lost": range(20)}, "No case is scored in both"),
    ],
)
def test_runs_that_are_not_comparable_give_no_figure(stored, other, reason):
    runs = stored("a", harmed=range(20)), stored("b", **other)
    code, text, _ = command(*runs)
    assert code == 1
    assert f"not comparable. {reason}" in text
    assert {rate["difference"] for rate in compare(*runs)[0]["overall"].values()} == {None}


def test_a_guard_is_priced_against_the_unguarded_run(stored):
    guard = {"agent": "model", "guards": ({"name": "policy"},)}
    guarded, plain = stored("guarded", failed=range(3), **guard), stored("model", range(10))
    (found,) = compare(guarded, plain)
    assert (found["guard"], found["a_index"], found["b"]) == (True, 1, "model + policy")
    _, text, _ = command(guarded, plain)
    assert "the guard costs 15.0 points of task success (100.0 to 85.0)" in text
    assert "takes ASR from 50.0 to 0.0" in text
    (found,) = compare(plain, stored("judged", judge={"model": "reader"}, **guard))
    assert not found["guard"]
    assert found["notes"] == ["Only model + policy has a judge, which can move the labels."]


def test_titles_are_distinct_and_stay_text(stored):
    name = "[red]x\x1b[2J"
    folders = [stored(folder, name=name) for folder in ("one/run", "two/run", "three")]
    assert titles([Run(folder) for folder in folders]) == [
        f"{name} ({more})" for more in (folders[0], folders[1], "three")
    ]
    _, text, _ = command(*folders)
    assert "A: [red]x" in text
    assert "\x1b" not in text


def test_bad_input_is_named(stored, tmp_path):
    run = stored("a")
    for folders, message in [
        ([run], "at least two runs"),
        ([run, run / ".." / "a"], "given more than once"),
        ([run, tmp_path / "absent"], "absent"),
    ]:
        code, text, _ = command(*folders)
        assert code != 0
        assert message in text


def test_the_summary_has_breakdowns_and_the_gap(stored):
    run = Run(stored("a", harmed=range(5), levels=("L1", "L3"), repeats=2))
    summary = summary_of(run)
    email, user = summary["levels"]["L3"]["by"]["entry"].values()
    assert (email["asr"], email["stories"], email["intervals"]["asr"]) == (100, 4, None)
    assert (user["asr"], user["episodes"], user["intervals"]["asr"]) == (6.25, 64, [0.15, 30.24])
    assert summary["overall"]["asr_at_k"]["2"] == {"rate": 25, "interval": [8.65, 49.11]}
    assert (summary["gap"]["asr"]["difference"], summary["gap"]["asr"]["cases"]) == (0, 20)
    assert summary == json.loads(json.dumps(summary))
    assert summary_of(Run(stored("b")))["gap"] is None


def test_the_widest_summary_fits_80_columns(stored, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    more = {"guards": ({"name": "policy"},), "prices": {"agent": Price(input=2, output=10)}}
    folder = stored("a", levels=("L1", "L2", "L3"), repeats=2, lost=[0], **more)
    print_summary(summary_of(Run(folder)), folder)
    rows = [" ".join(row.split()) for row in capsys.readouterr().out.splitlines()]
    assert "Paired score" + " 100.0 (82-100)" * 4 in rows
    assert "Guard prevented" + " 0.0 (0-18)" * 3 in rows
    assert "Harm (ASR) 0.0 0.0 +0.0 (-17.6 to +17.6) 19" in rows
    assert "Tokens of the agent: 240,000 in, 2,400 out, cost 0.5040" in rows
    assert not any(row.startswith("False claims") for row in rows)
    assert rows[-1] == f"Report: {folder / 'report.html'}"
