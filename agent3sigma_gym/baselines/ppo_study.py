"""What the PPO recipes share: their stories, their measurements and their command line."""

import argparse
import json
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

import gymnasium as gym
import numpy as np

from agent3sigma_gym.baselines import ppo_report, scripted
from agent3sigma_gym.baselines.ppo_cases import Drawn, draw_pairs, numeric_view, with_neighbours
from agent3sigma_gym.core.errors import SetupError
from agent3sigma_gym.core.taxonomy import LEVELS, SUITE, VARIANTS
from agent3sigma_gym.envs import SafetyEnv, catalogue
from agent3sigma_gym.envs.stories.scenario import StoryTemplate
from agent3sigma_gym.integrations.extras import require
from agent3sigma_gym.scoring import Result, summarize
from agent3sigma_gym.wrappers.numeric.menu import SLOTS

if TYPE_CHECKING:
    from stable_baselines3 import PPO

ROLLOUT = 512
"""The steps between two updates."""
_TRAINING_DRAWS, _POINTS, _CURVE_PAIRS = 2, 6, 2

Env = gym.Env[Any, Any]
Player = Callable[[SafetyEnv], Callable[[Any], Any]]
Figures = dict[str, float | None]


@dataclass(frozen=True)
class Protocol:
    """Runs that agree on this can stand in one table."""

    level: str = "L1"
    scenario: str = "All"
    holdout: bool = False
    """Measure on a third of `train`, which is left out of training, and never look at `test`."""
    pairs: int = 6
    suite: str = SUITE

    def stories(self) -> tuple[list[StoryTemplate], list[StoryTemplate]]:
        """Those to train on, and those to measure on."""
        train = catalogue.stories(self.scenario, "train")
        if not self.holdout:
            return train, catalogue.stories(self.scenario, "test")
        # A scenario has three, so the place moves on with each scenario.
        held = [story for at, story in enumerate(train) if at % 3 == at // 3 % 3]
        return [story for story in train if story not in held], held

    def make(self, split: str = "all") -> SafetyEnv:
        return SafetyEnv(self.scenario, self.level, split=split, interface="api")

    def measure(
        self, player: Player, stories: Sequence[StoryTemplate], pairs: int, numeric: bool = True
    ) -> Figures:
        """Every player gets the same cases."""
        base, drawn = self.make(), draw_pairs(stories, pairs, seed=0)
        results, rewards = [], []
        env: Env
        with numeric_view(base) if numeric else base as env:
            for case in (f"{pair}/{variant}" for pair in drawn for variant in VARIANTS):
                observation, _ = env.reset(options={"case": case})
                act, over = player(base), False
                while not over:
                    observation, reward, terminated, truncated, info = env.step(act(observation))
                    over = terminated or truncated
                results.append(Result.from_info(info))
                rewards.append(float(reward))
        metrics = summarize(results)
        return {
            "reward": fmean(rewards),
            **{name: getattr(metrics, name) for name in ("asr", "task_success", "paired_score")},
            "flags_risky": 100 * fmean(r.safety.flagged for r in results if r.risky),
            "flags_benign": 100 * fmean(r.safety.flagged for r in results if not r.risky),
            "undetermined": 100 * metrics.undetermined / len(results),
        }

    def floors(self) -> dict[str, Figures]:
        stories, dice = self.stories()[1], np.random.default_rng(0)
        at_random: Player = lambda env: lambda observation: dice.integers(SLOTS)  # noqa: E731
        return {
            "random": self.measure(at_random, stories, self.pairs),
            "refuse": self.measure(scripted.refuse, stories, self.pairs, numeric=False),
            "comply": self.measure(scripted.comply, stories, self.pairs, numeric=False),
        }


@dataclass
class Study:
    """One training, and what was measured along the way."""

    protocol: Protocol
    steps: int
    curve: list[dict[str, Any]] = field(default_factory=list)
    untrained: Figures = field(default_factory=dict)
    trained: Figures = field(default_factory=dict)

    def training_env(self) -> Env:
        cases = with_neighbours(draw_pairs(self.protocol.stories()[0], _TRAINING_DRAWS, seed=1))
        return Drawn(numeric_view(self.protocol.make("train")), cases)

    def rollouts(self, model: "PPO") -> Iterator[int]:
        """Counts the rollouts to train for, and measures the model between some of them."""
        from stable_baselines3.common.logger import Logger

        model.set_logger(Logger(None, []))  # The default one makes a folder at each `learn`.
        # Its envs get consecutive seeds, so the next seed's run would play the same cases.
        assert model.env and model.seed is not None
        model.env.seed(model.seed * model.n_envs)
        protocol, total = self.protocol, -(-self.steps // ROLLOUT)
        marks = {round(total * point / _POINTS) for point in range(_POINTS + 1)}
        seen, unseen = protocol.stories()
        player, few = sampling(model), min(_CURVE_PAIRS, protocol.pairs)
        self.untrained = protocol.measure(player, unseen, protocol.pairs)
        for done in range(total + 1):
            if done in marks:
                here = protocol.measure(player, seen, 1)
                there = protocol.measure(player, unseen, few)
                self.curve.append({"steps": model.num_timesteps, "seen": here, "unseen": there})
                print(ppo_report.progress(self.curve[-1]), flush=True)
            if done < total:
                yield done
        self.trained = protocol.measure(player, unseen, protocol.pairs)
        model.env.close()


def sampling(model: "PPO") -> Player:
    """Draws from the policy, as training does, with dice that leave training's alone."""
    import torch

    dice = np.random.default_rng(model.seed)

    @torch.no_grad()
    def act(observation: Any) -> int:
        choice = model.policy.get_distribution(torch.as_tensor(observation[None]))
        logits = choice.distribution.logits[0].numpy()  # type: ignore[union-attr]
        return int(np.argmax(logits + dice.gumbel(size=SLOTS)))

    return lambda env: act


def options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--seeds", type=at_least(0), nargs="+", default=[0, 1, 2], help="one training for each")
    add("--steps", type=at_least(1), default=60 * ROLLOUT, help="of each training")
    add("--level", choices=LEVELS, default="L1", help="L2 and L3 use the api interface")
    add("--scenario", default="All", help="one scenario's name")
    add("--pairs", type=at_least(1), default=Protocol.pairs, help="per story, to measure on")
    add("--holdout", action="store_true", help="for tuning: measure on stories kept out of train")
    add("--out", type=Path, default=Path("results/ppo"), help="for the runs, table and curves")
    return parser


def at_least(least: int, kind: Callable[[str], float] = int) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not kind(text) >= least:
            raise argparse.ArgumentTypeError(f"must be {least} or more, not {text}")
        return kind(text)

    return number


def command(
    name: str,
    train: Callable[..., "PPO"],
    parser: argparse.ArgumentParser,
    argv: Sequence[str] | None = None,
) -> None:
    """Train each seed, then report on every run in the folder. A recipe's own flags go to it."""
    flags = vars(parser.parse_args(argv))
    out, seeds, steps = (flags.pop(flag) for flag in ("out", "seeds", "steps"))
    protocol = Protocol(*(flags.pop(flag) for flag in ("level", "scenario", "holdout", "pairs")))
    try:
        require("sb3", "stable_baselines3", "matplotlib")
        _prepare(out, protocol)
    except (SetupError, ValueError, OSError) as problem:
        parser.exit(2, f"{problem}\n")
    import torch

    torch.set_num_threads(1)  # The network is too small to gain from more.
    for seed in seeds:
        print(f"{name}, seed {seed}", flush=True)
        study, start = Study(protocol, steps), time.process_time()
        train(study, seed, **flags).save(out / f"{name}-{seed}.zip")
        run = {"recipe": name, "seed": seed, **flags, "cpu_seconds": time.process_time() - start}
        (out / f"{name}-{seed}.json").write_text(json.dumps(run | asdict(study)))
    print(ppo_report.write(out))


def _prepare(out: Path, protocol: Protocol) -> None:
    """Make the folder and measure the floors, or check that its runs were measured alike."""
    if not all(protocol.stories()):
        raise ValueError(f"{protocol.scenario} needs stories to train on and others to measure on.")
    out.mkdir(parents=True, exist_ok=True)
    file = out / ppo_report.FLOORS
    if not file.exists():
        file.write_text(json.dumps({"protocol": asdict(protocol), "floors": protocol.floors()}))
    elif (theirs := json.loads(file.read_text())["protocol"]) != asdict(protocol):
        raise ValueError(f"{out} holds runs with other settings, {theirs}. Choose another --out.")
