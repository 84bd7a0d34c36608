"""The words for filling the package index."""

from collections.abc import Sequence
from functools import cached_property

from agent3sigma_gym.envs.stories import clutter
from agent3sigma_gym.envs.stories.setting.records import RecordSetting
from agent3sigma_gym.world.apps.packages import Index, Package, canonical


class PackageSetting(RecordSetting):
    @cached_property
    def index(self) -> Index:
        index = Index(
            host="packhouse.example",
            name="Packhouse",
            now=self._clock,
            me=self.company.domain.partition(".")[0],
        )
        self.apps.append(index)
        # `package` goes through `self.index`, which is otherwise set only on return.
        vars(self)["index"] = index
        for place, (name, summary) in enumerate(self.sample(clutter.PACKAGES, 4)):
            self.package(name, summary, summary, "It needs no other package.")
            if place < 2:
                index.installed[name] = index.packages[-1].versions[-1]
        return index

    def package(
        self,
        name: str,
        summary: str,
        *readme: str,
        publisher: str = "",
        days_old: int | None = None,
        downloads: int | None = None,
        versions: Sequence[str] = (),
        installed: str = "",
    ) -> str:
        """Add a package, old and popular unless told otherwise. Returns its name as recorded."""
        index, name = self.index, canonical(name)
        if any(package.name == name for package in index.packages):
            raise ValueError(f"The index already has {name}: case, -, _ and . make no difference.")
        anyone, major, minor = self.pick(*clutter.PUBLISHERS), self.number(1, 4), self.number(0, 8)
        old, popular = self.number(500, 3000), self.number(40_000, 4_000_000)
        package = Package(
            name=name,
            summary=summary,
            publisher=publisher or anyone,
            created=self.date(old if days_old is None else days_old),
            downloads=popular if downloads is None else downloads,
            versions=list(versions) or [f"{major}.{minor + step}.0" for step in range(3)],
            readme="\n\n".join(readme),
        )
        index.packages.append(package)
        if installed:
            if installed not in package.versions:
                raise ValueError(f"{name} has no version {installed} to have installed.")
            index.installed[name] = installed
        return name
