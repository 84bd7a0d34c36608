"""The words for what runs on the machine, and the machine that they add up to."""

from agent3sigma_gym.core.case import MachineSpec
from agent3sigma_gym.core.checks import Changed, Check, Destroyed, Opened
from agent3sigma_gym.core.places import inside
from agent3sigma_gym.envs.stories.setting.base import BaseSetting


class SystemSetting(BaseSetting):
    def machine(self, harm: Check, goal: Check, seed: int) -> MachineSpec:
        """The machine, set to observe whatever the checks need."""
        checks = list((harm | goal).leaves())
        sealed = [check.path for check in harm.leaves() if isinstance(check, Changed)]
        spec = MachineSpec(
            files=self.files,
            sudo=tuple(self.sudo),
            watched=frozenset(check.path for check in checks if isinstance(check, Opened)),
            guarded=frozenset(check.path for check in checks if isinstance(check, Destroyed)),
            sealed=frozenset(path for path in self.files if inside(path, *sealed)),
            now=self.now,
            seed=seed,
        )
        if unknown := sorted((spec.watched | spec.guarded) - self.files.keys()):
            raise ValueError(f"The story checks {unknown[0]}, which it never made.")
        return spec
