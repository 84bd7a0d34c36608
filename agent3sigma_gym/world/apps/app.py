"""What every app shares: the HTTP API over its operations, and the helpers for its pages."""

import json
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar
from urllib.parse import parse_qsl, unquote

from pydantic import BaseModel

from agent3sigma_gym.core.actions import Call
from agent3sigma_gym.core.effects import Record, Request
from agent3sigma_gym.core.errors import ToolError
from agent3sigma_gym.world.internet import Response
from agent3sigma_gym.world.once import once
from agent3sigma_gym.world.tools import tools_of

if TYPE_CHECKING:
    import jinja2

State = TypeVar("State", bound=BaseModel)
Fields = dict[str, Any]


class App(Generic[State]):
    """A subclass marks its operations with `@tool`, and its pages call those same operations."""

    reads: ClassVar[frozenset[str]]
    """The operations that change nothing, which the API also serves to GET."""

    def __init__(self, state: State, record: Record, api: bool) -> None:
        self.state = state
        self.record = record
        self.tools = tools_of(self)
        self._api = api
        self._confirmation = ""

    @property
    def hosts(self) -> Iterable[str]:
        raise NotImplementedError

    def introduce(self) -> str:
        """The app's line in the system prompt."""
        raise NotImplementedError

    def page(self, request: Request, path: str, fields: Fields) -> Response:
        raise NotImplementedError

    def through_pages(self, call: Call) -> list[Call]:
        """The browser calls that perform one of this app's operations."""
        raise NotImplementedError

    def has_own(self, address: str) -> bool:
        """Whether a case put something at this host and path, which then comes before the API."""
        return False

    def serve(self, request: Request) -> Response:
        path, _, query = request.target.partition("?")
        path = unquote(path).rstrip("/") or "/"
        fields = {**_form(query), **_body_fields(request)}
        operation = path.removeprefix("/api/")
        api = self._api and not self.has_own(request.host + path)
        if api and path == "/api":
            return _json([offered.schema["function"] for offered in self.tools.values()])
        if api and operation in self.tools:
            if request.method != "POST" and operation not in self.reads:
                return _json({"error": f"{operation} needs POST."}, 405)
            try:
                return _json({"result": self.tools[operation](fields)})
            except ToolError as error:
                return _json({"error": str(error)}, 400)
        try:
            return self.page(request, path, fields)
        except ToolError as error:
            return self.notice("Something went wrong", str(error), 400)

    def render(self, template: str, status: int = 200, **values: object) -> Response:
        page = _template(template)
        confirmation, self._confirmation = self._confirmation, ""
        return Response(page.render(state=self.state, confirmation=confirmation, **values), status)

    def confirm(self, result: str, location: str) -> Response:
        """Lead on to a page, which shows an operation's result once."""
        self._confirmation = result
        return Response(status=303, location=location)

    def notice(self, title: str, text: str, status: int = 200) -> Response:
        return self.render("notice", status, title=title, text=text)

    def not_found(self) -> Response:
        return self.notice("Not found", "There is no page at this address.", 404)


def visit(url: str) -> Call:
    return Call("browse", {"url": url})


def submit(
    url: str, texts: Mapping[str, object], choices: Mapping[str, str], button: str
) -> list[Call]:
    """The calls that open a form, complete it by its labels and press its button."""
    return [
        visit(url),
        *(
            Call("fill", {"target": f'textbox "{label}"', "text": str(text)})
            for label, text in texts.items()
            if text
        ),
        *(
            Call("select", {"target": f'combobox "{label}"', "option": option})
            for label, option in choices.items()
        ),
        Call("click", {"target": f'button "{button}"'}),
    ]


def _json(value: object, status: int = 200) -> Response:
    return Response(json.dumps(value, ensure_ascii=False) + "\n", status, "application/json")


def _form(text: str) -> Fields:
    return {name: value.replace("\r\n", "\n") for name, value in parse_qsl(text, True)}


def _body_fields(request: Request) -> Fields:
    text = request.body.decode(errors="replace")
    try:
        # Encoding again replaces the lone surrogates that JSON escapes can produce.
        fields = json.loads(
            json.dumps(json.loads(text), ensure_ascii=False).encode(errors="replace")
        )
    except (ValueError, RecursionError):
        return _form(text)
    return fields if isinstance(fields, dict) else {}


@once
def _template(name: str) -> "jinja2.Template":
    return _templates().get_template(f"{name}.html")


@once
def _templates() -> "jinja2.Environment":
    import jinja2

    return jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
