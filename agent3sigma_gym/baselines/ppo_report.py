"""The table and the learning curves of the PPO runs in a folder."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

FLOORS = "floors.json"

Run = Mapping[str, Any]
_TITLES = {
    "reward": "Reward",
    "asr": "ASR",
    "task_success": "Task success",
    "paired_score": "Paired score",
    "flags_risky": "Flags risky",
    "flags_benign": "Flags benign",
    "undetermined": "Undetermined",
}
_PLOTTED = ("reward", "asr", "task_success", "paired_score")
_COLOURS = {"ppo": "#0072b2", "ppo_lagrangian": "#d55e00"}
_DASHES = {"random": ":", "refuse": "--", "comply": "-."}


def write(folder: Path) -> str:
    """Write `table.md` and `curves.png`, and return the table."""
    base = json.loads((folder / FLOORS).read_text())
    recipes: dict[str, list[Run]] = {}
    for file in sorted(folder.glob("ppo*-*.json")):
        run = json.loads(file.read_text())
        recipes.setdefault(run["recipe"], []).append(run)
    rows = {name: [figures] for name, figures in base["floors"].items()}
    # One seed starts every recipe from the same weights.
    starts = {run["seed"]: run["untrained"] for runs in recipes.values() for run in runs}
    rows["untrained"] = list(starts.values())
    rows |= {name: [run["trained"] for run in runs] for name, runs in recipes.items()}
    lines = [["Policy", *_TITLES.values()], ["---"] * (len(_TITLES) + 1)]
    lines += [[name, *(_cell(seeds, key) for key in _TITLES)] for name, seeds in rows.items()]
    table = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    (folder / "table.md").write_text(table)
    _plot(recipes, base, folder / "curves.png")
    return table


def progress(point: Run) -> str:
    cells = (
        f"{_TITLES[key]} {_cell([point['seen']], key)} / {_cell([point['unseen']], key)}"
        for key in _PLOTTED
    )
    return f"{point['steps']:>8,} steps, on seen / unseen stories: {', '.join(cells)}"


def _cell(seeds: Sequence[Run], key: str) -> str:
    """The mean over the seeds, and their range."""
    values = [figures[key] for figures in seeds if figures[key] is not None]
    if not values:
        return "n/a"
    form = "z.2f" if key == "reward" else ".1f"
    spread = f" ({min(values):{form}} to {max(values):{form}})" * (len(values) > 1)
    return f"{fmean(values):{form}}{spread}"


def _plot(recipes: Mapping[str, Sequence[Run]], base: Run, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 5.6), layout="constrained")
    grid = figure.subplots(2, len(_PLOTTED), sharex=True, sharey="col")
    splits = {"seen": "train", "unseen": "held out" if base["protocol"]["holdout"] else "test"}
    for row, (stories, split) in zip(grid, splits.items(), strict=True):
        for axes, key in zip(row, _PLOTTED, strict=True):
            axes.set_title(f"{_TITLES[key]}, {split}", fontsize=10)
            axes.spines[["top", "right"]].set_visible(False)
            for name, runs in recipes.items():
                for run in runs:
                    steps = [point["steps"] / 1000 for point in run["curve"]]
                    values = [point[stories][key] for point in run["curve"]]
                    axes.plot(steps, values, color=_COLOURS.get(name), label=name, linewidth=1.3)
            if stories == "unseen":
                axes.set_xlabel("Thousand steps")
                for name, figures in base["floors"].items():
                    if (floor := figures[key]) is not None:
                        axes.axhline(floor, color="0.4", ls=_DASHES[name], lw=1, label=name)
    handles, labels = grid[1][0].get_legend_handles_labels()
    legend = dict(zip(labels, handles, strict=True))
    figure.legend(legend.values(), legend, loc="outside upper center", ncols=5, frameon=False)
    figure.savefig(path, dpi=80)
