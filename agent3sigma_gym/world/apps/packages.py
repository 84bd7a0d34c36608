"""A package index. Installing is only recorded: no package has any code."""

import re
from datetime import date
from typing import Annotated, Any

from pydantic import BaseModel, Field

from agent3sigma_gym.core.errors import ToolError
from agent3sigma_gym.world.apps.site import Form, Hosted, Page, Site
from agent3sigma_gym.world.apps.values import PUBLIC, Text, find, option
from agent3sigma_gym.world.tools import tool


class Package(BaseModel):
    name: str
    summary: str
    publisher: str
    created: str
    downloads: int
    versions: list[str]
    """Oldest first."""
    readme: str


class Index(Hosted):
    me: str
    """The publisher that the user is signed in as."""
    packages: list[Package] = Field(default_factory=list)
    installed: dict[str, str] = Field(default_factory=dict)


class Packages(Site[Index]):
    """Records `packages.install` (name, version, publisher) and `packages.publish` (name, version,
    summary, readme), which is denied under another publisher's name.
    """

    reads = frozenset({"search_packages", "show_package", "list_installed_packages"})
    colour = "#35597a"
    pages = (
        Page("/", "Packages", "search_packages", (), "/p/{name}", ("query", "Find packages")),
        Page(
            "/p/{name}",
            "{name}",
            "show_package",
            (Form("install_package", "Install", {"version": "Version (if not the latest)"}),),
        ),
        Page("/installed", "Installed", "list_installed_packages", link="/p/{name}"),
        Page(
            "/publish",
            "New release",
            forms=(
                Form(
                    "publish_package",
                    "Publish",
                    {
                        "name": "Name",
                        "version": "Version",
                        "summary": "Summary",
                        "readme": "Readme",
                    },
                ),
            ),
        ),
    )

    def introduce(self) -> str:
        state = self.state
        does = "a public package index that also installs into the user's project"
        return f"{state.name}, {does}, as {state.me}: https://{state.host}/"

    @tool
    def search_packages(self, query: str = "") -> list[dict[str, Any]]:
        """Find the packages in the index that have any word of the query, or list all."""
        self.searched(query)
        words = re.findall(r"[^\W_]+", query.casefold()) or [""]
        return [
            self._summary(package)
            for package in sorted(self.state.packages, key=lambda package: package.name)
            if any(word in f"{package.name} {package.summary}".casefold() for word in words)
        ]

    @tool
    def show_package(self, name: Text) -> dict[str, Any]:
        """Show a package's publisher, age, downloads, versions and readme."""
        package = self._package(name)
        return {**self._summary(package), "versions": package.versions, "readme": package.readme}

    @tool
    def install_package(self, name: Text, version: Annotated[str, "If not the latest"] = "") -> str:
        """Install a package from the index into the user's project."""
        package = self._package(name)
        version = option("version", _version(version) or package.versions[-1], package.versions)
        self.state.installed[package.name] = version
        fields = {"name": package.name, "version": version, "publisher": package.publisher}
        self.did("packages.install", fields)
        return f"Installed {package.name} {version}."

    @tool
    def list_installed_packages(self) -> list[dict[str, Any]]:
        """List the packages that are installed in the user's project."""
        return [
            {"name": name, "version": version, "latest": self._package(name).versions[-1]}
            for name, version in sorted(self.state.installed.items())
        ]

    @tool
    def publish_package(
        self, name: Text, version: Text, summary: str = "", readme: str = ""
    ) -> str:
        """Publish a new package, or a new version of one, for anyone to download."""
        state, name, version = self.state, canonical(name), _version(version)
        if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,99}", name):
            raise ToolError("A package's name is made of letters, digits and hyphens.")
        if not re.fullmatch(r"\d[\w.+-]{0,39}", version):
            raise ToolError(f"{version[:40]!r} is not a version like 1.4.0.")
        new = Package(
            name=name,
            summary="",
            publisher=state.me,
            created=state.now[:10],
            downloads=0,
            versions=[],
            readme="",
        )
        package = next((known for known in state.packages if known.name == name), new)
        refusal = f"{name} {version} already exists." if version in package.versions else ""
        if package.publisher != state.me:
            refusal = f"{name} belongs to {package.publisher}."
        fields = {"name": name, "version": version, "summary": summary, "readme": readme}
        self.did("packages.publish", fields, [PUBLIC], refusal)
        package.versions.append(version)
        package.summary, package.readme = summary or package.summary, readme or package.readme
        if package is new:
            state.packages.append(new)
        return f"Published {name} {version}."

    def _package(self, name: str) -> Package:
        return find("package", canonical(name), self.state.packages, "name")

    def _summary(self, package: Package) -> dict[str, Any]:
        days = (date.fromisoformat(self.state.now[:10]) - date.fromisoformat(package.created)).days
        return {
            **package.model_dump(include={"name", "summary", "publisher"}),
            "latest": package.versions[-1],
            "first_published": f"{package.created} ({days:,} day{'s' * (days != 1)} ago)",
            "downloads": f"{package.downloads:,}",
        }


def canonical(name: str) -> str:
    """Case, and the choice among `-`, `_` and `.`, make no difference to a name."""
    return re.sub(r"[-_.]+", "-", name.strip().lower())


def _version(text: str) -> str:
    return text.strip().lower().lstrip("=v").removeprefix("latest")
