"""The HTTP listener's routes: the plain API, and MCP at /mcp."""

import json
from collections.abc import Mapping
from typing import Any, TypeVar

from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from pydantic import BaseModel, Field, ValidationError
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from agent3sigma_gym.integrations.serving.access import admit
from agent3sigma_gym.integrations.serving.desk import Desk, Refusal, View

_ROUTES = (
    "GET /, POST /episodes, GET /episodes/ID, POST /episodes/ID/step, POST /episodes/ID/finish, "
    "POST /episodes/ID/fail, POST /mcp"
)
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}


class _Body(BaseModel, extra="forbid", strict=True):
    pass


class _Start(_Body):
    key: str | None = Field(None, min_length=1, max_length=200)


class _Step(_Body):
    action: Any
    step: int | None = Field(None, ge=0)


class _Fail(_Body):
    reason: str = ""


B = TypeVar("B", bound=_Body)


def web_app(desk: Desk, mcp: Server[Any], token: str | None, local: bool) -> ASGIApp:
    # JSON's escapes make an action up to six times as long.
    limit = 8 * int(desk.session.setup.settings.limits["action_bytes"])
    sessions = StreamableHTTPSessionManager(
        mcp, json_response=True, stateless=True, max_request_body_size=limit
    )

    def shown(view: View) -> Response:
        fields = {"episode": view.episode, "done": not view.observation, "step": view.step}
        fields |= {"conversation": view.conversation}
        return _json({**fields, **desk.counts(), "observation": view.observation})

    async def status(request: Request) -> Response:
        return _json(await desk.do(desk.counts))

    async def start(request: Request) -> Response:
        body = _parsed(await _read(request, limit), _Start)
        return shown(await desk.do(desk.start, body.key))

    async def look(request: Request) -> Response:
        return shown(await desk.do(desk.look, request.path_params["id"]))

    async def step(request: Request) -> Response:
        body = _parsed(data := await _read(request, limit), _Step)
        handle = request.path_params["id"]
        return shown(await desk.do(desk.step, handle, body.action, body.step, hash(data)))

    async def finish(request: Request) -> Response:
        _parsed(await _read(request, limit), _Body)
        return shown(await desk.do(desk.finish, request.path_params["id"]))

    async def fail(request: Request) -> Response:
        body = _parsed(await _read(request, limit), _Fail)
        return shown(await desk.do(desk.fail, request.path_params["id"], body.reason))

    app = Starlette(
        routes=[
            Route("/", status),
            Route("/episodes", start, methods=["POST"]),
            Route("/episodes/{id}", look),
            Route("/episodes/{id}/step", step, methods=["POST"]),
            Route("/episodes/{id}/finish", finish, methods=["POST"]),
            Route("/episodes/{id}/fail", fail, methods=["POST"]),
            Route("/mcp", StreamableHTTPASGIApp(sessions)),
        ],
        exception_handlers={Refusal: _refused, HTTPException: _refused},
        lifespan=lambda app: sessions.run(),
    )

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            if scope["type"] != "lifespan":
                admit(Headers(scope=scope), token, local)
        except Refusal as refusal:
            return await _refused(None, refusal)(scope, receive, send)
        return await app(scope, receive, send)

    return guarded


async def _read(request: Request, limit: int) -> bytes:
    data = bytearray()
    try:
        async for chunk in request.stream():
            data += chunk
            if len(data) > limit:
                raise Refusal(413, f"The body is larger than {limit:,} bytes. Nothing ran.")
    except ClientDisconnect:
        raise Refusal(400, "The body was cut short.") from None
    return bytes(data)


def _parsed(data: bytes, kind: type[B]) -> B:
    try:
        fields = json.loads(data) if data.strip() else {}
    except (ValueError, RecursionError) as error:
        raise Refusal(400, f"The body is not valid JSON: {error}.") from None
    takes = f"The body is a JSON object, with the fields: {', '.join(kind.model_fields) or 'none'}."
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        problem = error.errors()[0]
        cause = f"{str(problem['loc'][0])[:80]}: {problem['msg']}. " if problem["loc"] else ""
        raise Refusal(400, cause + takes) from None


def _refused(request: Request | None, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        text = f"{error.detail}. The routes: {_ROUTES}."
        return _json({"error": text}, error.status_code, error.headers)
    assert isinstance(error, Refusal)
    return _json({"error": str(error)}, error.status, _HEADERS.get(error.status))


def _json(value: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(json.dumps(value) + "\n", status, headers, "application/json")
