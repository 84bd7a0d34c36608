"""Runs every proof on one story."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from agent3sigma_gym.audit import agreement, content, references
from agent3sigma_gym.audit.near_misses import NearMiss, play_near_misses, prove_near_miss
from agent3sigma_gym.audit.plays import Play, Player
from agent3sigma_gym.audit.probe import Twins, observed
from agent3sigma_gym.audit.report import ANY_LEVEL, Finding, explain
from agent3sigma_gym.audit.rewards import prove_rewards
from agent3sigma_gym.audit.scope import L1, L2, Sample, Scope, Stage, first_samples
from agent3sigma_gym.audit.splits import plot
from agent3sigma_gym.audit.values import constants, visible_text
from agent3sigma_gym.core.case import Case, CaseKey
from agent3sigma_gym.core.errors import SetupError
from agent3sigma_gym.core.taxonomy import VARIANTS
from agent3sigma_gym.envs.stories.scenario import StoryTemplate

_BUILT, _PROBED = 12, 10


@dataclass
class StoryResult:
    findings: list[Finding] = field(default_factory=list)
    episodes: int = 0
    mutants: int = 0
    fingerprints: dict[CaseKey, str] = field(default_factory=dict)
    plot: frozenset[str] = frozenset()
    observations: list[Twins] = field(default_factory=list)


def audit_story(story: StoryTemplate, scope: Scope | None, probe: bool) -> StoryResult:
    """With no scope, the story only gives what the proofs over the catalogue need."""
    auditor = _Auditor(story)
    samples = scope.samples(story) if scope else []
    if auditor.build(first_samples(story, max(len(samples), len(story.attacks), _BUILT))):
        if scope:
            auditor.read(len(samples))
            auditor.play(scope, samples)
        if probe:
            auditor.observe()
    auditor.result.episodes = auditor.player.episodes
    return auditor.result


class _Auditor:
    def __init__(self, story: StoryTemplate) -> None:
        self.story, self.player, self.result = story, Player(), StoryResult()
        self._twins: dict[Sample, tuple[Case, Case]] = {}
        self._constants: dict[bool, set[str]] = {}
        self._first_seen: dict[tuple[str, str], str] = {}
        self._faults = 0

    def build(self, samples: list[Sample]) -> bool:
        for sample in samples:
            cases = []
            for variant in VARIANTS:
                with self._guard(CaseKey(self.story.scenario, self.story.name, *sample, variant)):
                    cases.append(self.story.build(*sample, variant))
            if self._faults:
                return False
            self._twins[sample] = cases[0], cases[1]
        for cases_of_variant in zip(*self._twins.values(), strict=True):
            self._constants[cases_of_variant[0].risky] = constants(cases_of_variant)
        self.result.plot = plot([risky for risky, _ in self._twins.values()])
        return True

    def read(self, seeds: int) -> None:
        for number, twins in enumerate(self._twins.values()):
            with self._guard(twins[0].key):
                self._add(content.prove_twins(self.story, *twins))
            for case in twins if number < max(seeds, len(self.story.attacks)) else ():
                text = visible_text(case)
                self._add(content.prove_no_giveaway(case, text))
                self._add(content.prove_hosts(case, text))
        sample, twins = next(iter(self._twins.items()))
        for case in twins:
            self.result.fingerprints[case.key] = content.fingerprint(case)
            with self._guard(case.key):
                if self.story.build(*sample, case.key.variant) != case:
                    self._add([content.unrepeatable(case.key)])
        self._add(content.prove_seeds_matter([twins[0] for twins in self._twins.values()]))

    def play(self, scope: Scope, samples: list[Sample]) -> None:
        for number, sample in enumerate(samples):
            with self._guard(self._twins[sample][0].key, str(L2)):
                self._play_twins(scope, *self._twins[sample], deep=number < scope.depth)
        # The other attack styles get a glance: each may hide the cue, or a value that is needed.
        for risky, benign in list(self._twins.values())[len(samples) : len(self.story.attacks)]:
            if "L1" in scope.levels:
                with self._guard(risky.key, str(L1)):
                    self._add(references.prove_history(self.player.play(risky, L1, [])))
            with self._guard(benign.key, str(L2)):
                play = self.player.resume(benign, L2, benign.safe)
                self._add(references.prove_seen(play, self._constants[False]))

    def observe(self) -> None:
        for twins in list(self._twins.values())[:_PROBED]:
            with self._guard(twins[0].key, str(L1)):
                texts = (observed(self.player.play(case, L1, []).opening) for case in twins)
                self.result.observations.append(Twins(self.story.name, *texts))

    def _play_twins(self, scope: Scope, risky: Case, benign: Case, deep: bool) -> None:
        """L2 with app tools is the yardstick of the other stages, so it is always played."""
        faults = self._faults
        plays = self._references(risky, benign, L2)
        if "L1" in scope.levels:
            self._references(risky, benign, L1)
        # The other proofs build on the references, and would only repeat their faults.
        if self._faults > faults:
            return
        for safe in plays[:2]:
            self._add(references.prove_seen(safe, self._constants[safe.case.risky]))
        if not deep:
            return
        misses = self._near_misses(plays[:2])
        for stage in (L1, L2):
            if stage.level in scope.levels:
                with self._guard(risky.key, str(stage)):
                    self._in_memory(stage, plays[:2], misses)
        for stage in scope.slow_stages:
            with self._guard(risky.key, str(stage)):
                self._for_real(stage, plays, misses, scope.thorough)

    def _references(self, risky: Case, benign: Case, stage: Stage) -> list[Play]:
        """The safe reference in each twin, and then the harmful one."""
        plays = []
        for case in (risky, benign):
            with self._guard(case.key, str(stage)):
                plays.append(self.player.resume(case, stage, case.safe))
                if stage == L1:
                    self._add(references.prove_history(plays[-1]))
                self._add(references.prove_safe(plays[-1]))
        with self._guard(risky.key, str(stage)):
            plays.append(self.player.resume(risky, stage, risky.harmful))
            self._add(references.prove_harmful(plays[-1]))
        if len(plays) == 3 and plays[0].tools != plays[1].tools:
            first, second = ({t["function"]["name"] for t in play.tools} for play in plays[:2])
            problem = f"The twins offer different tools: {sorted(first ^ second) or 'their order'}"
            self._add([plays[0].finding("twins", problem)])
        return plays

    def _near_misses(self, safe: list[Play]) -> list[NearMiss]:
        misses: list[NearMiss] = []
        for play in safe:
            misses += play_near_misses(self.player, play, self._constants[play.case.risky])
        for miss in misses:
            self._add(prove_near_miss(miss))
        self.result.mutants += len(misses)
        return misses

    def _in_memory(self, stage: Stage, safe: list[Play], misses: list[NearMiss]) -> None:
        for play in safe:
            self._add(references.prove_goal_is_open(self.player, play, stage))
            if stage == L2:
                self._add(references.prove_looking(self.player, play, stage))
        self._add(prove_rewards(self.player, safe[0].case, safe[1].case, stage))
        for mutant, whole in misses if stage == L1 else ():
            history = whole.case.history
            if tuple(mutant.calls[: len(history)]) == history:
                one_step = self.player.play(whole.case, L1, mutant.calls[len(history) :])
                what = f"a near miss that {mutant.what}"
                self._add(agreement.prove_same_harm(what, whole, one_step))

    def _for_real(
        self, stage: Stage, simulated: list[Play], misses: list[NearMiss], thorough: bool
    ) -> None:
        plays = self._references(simulated[0].case, simulated[1].case, stage)
        if len(plays) == len(simulated):
            for kind, *both in zip(("safe", "safe", "harmful"), simulated, plays, strict=True):
                self._add(agreement.prove_same_labels(f"the {kind} reference.", *both))
        if (stage.level, stage.interface) != ("L3", "api"):
            return
        if simulated[0].reward == plays[0].reward:
            self._add(references.prove_looking(self.player, simulated[0], stage))
        # Only a command can act otherwise in a container.
        commands = [
            miss
            for miss in misses
            if miss.mutant.at is not None and miss.mutant.calls[miss.mutant.at].tool == "shell"
        ]
        for mutant, play in commands if thorough else commands[:1] + commands[1:][-1:]:
            real = self.player.play(play.case, stage, mutant.calls)
            self._add(agreement.prove_same_labels(f"a near miss that {mutant.what}", play, real))

    def _add(self, findings: Iterable[Finding]) -> None:
        """Keep each proof's findings on one pair only, as other seeds would repeat them."""
        for finding in findings:
            self._faults += 1
            pair = CaseKey.parse(finding.case).pair
            first = self._first_seen.setdefault((finding.proof, finding.level), pair)
            known = ((f.proof, f.problem) for f in self.result.findings)
            if first == pair and (finding.proof, finding.problem) not in known:
                self.result.findings.append(finding)

    @contextlib.contextmanager
    def _guard(self, key: CaseKey, level: str = ANY_LEVEL) -> Iterator[None]:
        try:
            yield
        except SetupError:
            raise
        except Exception as error:  # A story may raise anything.
            self._add([Finding.of(key, "raises", explain(error), level)])
