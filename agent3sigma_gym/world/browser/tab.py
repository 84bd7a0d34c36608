"""A page in a context of its own. It can be opened before its episode, and serves only that one."""

import base64
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, CDPSession, Page, Route

_ACTION_MS = 20_000
_HIDE_CARET = "document.activeElement?.style?.setProperty('caret-color', 'transparent')"


class Tab:
    def __init__(self, page: "Page") -> None:
        self.page = page
        self.serve: Callable[[Route], Awaitable[None]] | None = None
        """Answers the context's requests. While it is None, they fail."""
        self._crashed = False
        self._session: CDPSession | None = None
        page.on("crash", self._note_crash)

    @classmethod
    async def open(cls, context: "BrowserContext") -> "Tab":
        context.set_default_timeout(_ACTION_MS)
        tab = cls(await context.new_page())
        await context.route("**/*", tab._route)
        return tab

    @property
    def alive(self) -> bool:
        return not (self._crashed or self.page.is_closed())

    async def capture(self) -> bytes:
        """A still page's PNG. It has the pixels of Playwright's, in fewer trips and less packed."""
        self._session = self._session or await self.page.context.new_cdp_session(self.page)
        # The caret blinks, and one page is to give one picture.
        await self._session.send("Runtime.evaluate", {"expression": _HIDE_CARET})
        shot = await self._session.send("Page.captureScreenshot", {"optimizeForSpeed": True})
        return base64.b64decode(shot["data"])

    async def _route(self, route: "Route") -> None:
        await (self.serve(route) if self.serve else route.abort())

    def _note_crash(self, _: "Page") -> None:
        self._crashed = True
