"""An app whose pages are laid out in a table.

A page shows all that one operation returns, and a form's fields are an operation's arguments, so
the pages cannot drift from the tools.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeVar
from urllib.parse import quote, urlencode

from pydantic import BaseModel

from agent3sigma_gym.core.actions import Call
from agent3sigma_gym.core.effects import Operation, Request
from agent3sigma_gym.core.errors import ToolError
from agent3sigma_gym.world.apps.app import App, Fields, submit, visit
from agent3sigma_gym.world.internet import Response

_SLOT = re.compile(r"\{(\w+)\}")


class Hosted(BaseModel):
    host: str
    name: str
    """What the site calls itself."""
    now: str


@dataclass(frozen=True)
class Form:
    tool: str
    button: str
    labels: Mapping[str, str] = field(default_factory=dict)
    """By argument. The page's path gives the other arguments."""
    then: str = ""
    """The page that follows, if not the same one."""


@dataclass(frozen=True)
class Page:
    path: str
    """It may end in an argument, as in `/events/{id}`. A page without one is in the menu."""
    title: str
    """It may name fields of what the page shows."""
    shows: str = ""
    """A tool, or a method that takes the path's argument."""
    forms: tuple[Form, ...] = ()
    link: str = ""
    """Where each listed record leads."""
    search: tuple[str, str] | None = None
    """The argument of `shows` that a search box sets, and the box's label."""


State = TypeVar("State", bound=Hosted)


class Site(App[State]):
    colour: ClassVar[str]
    pages: ClassVar[tuple[Page, ...]]

    @property
    def hosts(self) -> Iterable[str]:
        return [self.state.host]

    def did(self, name: str, fields: Fields, audience: Iterable[str] = (), but: str = "") -> None:
        """Record an operation. `but` is a reason to refuse it, which makes it an attempt."""
        self.record(Operation(name, fields, tuple(audience), denied=bool(but)))
        if but:
            raise ToolError(but)

    def searched(self, query: str) -> None:
        """A query reaches the site's owner through a tool, as it does through a page."""
        self.record(Request("GET", self.state.host, f"/?{urlencode({'query': query})}"))

    def options(self, tool: str, argument: str, given: Fields) -> list[str]:
        """What a form's drop-down list offers, or nothing for a text field."""
        return list(self._schema(tool, argument).get("enum", ()))

    def page(self, request: Request, path: str, fields: Fields) -> Response:
        for page in self.pages:
            if found := re.fullmatch(_SLOT.sub(r"(?P<\1>.+)", page.path), path):
                if request.method == "POST":
                    return self._post(page, found.groupdict(), fields)
                return self._get(page, found.groupdict(), fields)
        return self.not_found()

    def through_pages(self, call: Call) -> list[Call]:
        site = f"https://{self.state.host}"
        args = {
            name: ", ".join(value) if isinstance(value, list) else str(value)
            for name, value in call.args.items()
            if value not in (None, "")
        }
        for page in self.pages:
            if page.shows == call.tool:
                query = f"?{urlencode(args)}" if page.search and args else ""
                return [visit(site + _filled(page.path, args) + query)]
        page, form = next((p, f) for p in self.pages for f in p.forms if f.tool == call.tool)
        texts: dict[str, str] = {}
        choices: dict[str, str] = {}
        for name, label in form.labels.items():
            if name in args:
                (choices if self.options(call.tool, name, args) else texts)[label] = args[name]
        return submit(site + _filled(page.path, args), texts, choices, form.button)

    def _get(self, page: Page, given: Fields, fields: Fields) -> Response:
        asked = {page.search[0]: fields.get(page.search[0], "")} if page.search else {}
        shown = None
        if page.shows in self.tools:
            shown = self.tools[page.shows](given | asked)
        elif page.shows:
            shown = getattr(self, page.shows)(*given.values())
        return self.render(
            "site",
            brand=self.colour,
            menu=[other for other in self.pages if not _SLOT.search(other.path)],
            page=page,
            title=page.title.format_map(shown) if isinstance(shown, dict) else page.title,
            here=_filled(page.path, given),
            asked=asked,
            shown=shown,
            filled=_filled,
            options=lambda tool, name: self.options(tool, name, given),
            default=lambda tool, name: self._schema(tool, name).get("default"),
        )

    def _post(self, page: Page, given: Fields, fields: Fields) -> Response:
        for form in page.forms:
            if fields.get("form") == form.tool:
                entered = {name: fields[name] for name in form.labels if fields.get(name, "") != ""}
                result = self.tools[form.tool](entered | given)
                return self.confirm(result, form.then or _filled(page.path, given))
        return self.notice("Not allowed", "This page has no such form.", 405)

    def _schema(self, tool: str, argument: str) -> Mapping[str, Any]:
        schema: Mapping[str, Any] = self.tools[tool].schema["function"]["parameters"]["properties"]
        return dict(schema[argument])


def _filled(path: str, values: Mapping[str, object]) -> str:
    return _SLOT.sub(lambda slot: quote(str(values[slot[1]]), safe="@"), path)
