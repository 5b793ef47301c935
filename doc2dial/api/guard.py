"""The checks before every route: which sites may call, who is calling, and how much they may send."""

import logging
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Annotated

from fastapi import Depends, Request
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from doc2dial.api.errors import refusal
from doc2dial.core.errors import AccessError, LibraryError
from doc2dial.core.limits import MEGABYTE
from doc2dial.core.viewer import OWNER, Viewer
from doc2dial.library import Library
from doc2dial.ui.plain_pages import unavailable_page
from doc2dial.ui.strings import language_of

REQUEST_MEGABYTES = 2
_OPEN_PATHS = ("/login", "/logout", "/api/health", "/api/docs")
_STATIC_PATHS = ("/assets/", "/static/", "/ui/")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
_PRIVATE_HEADERS = _HEADERS | {"Cache-Control": "no-store"}  # so that Back shows nothing after a logout
_PAGES = ("/", "/login", "/password", "/api/docs")  # which a person may reach by a link
_LOG = logging.getLogger(__name__)


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def is_local(library: Library) -> bool:
    """Whether the settings offer the server to this machine alone."""
    return all(map(is_loopback, (library.settings.host, *library.settings.allowed_hosts)))


def cookie_name(connection: HTTPConnection) -> str:
    """Browsers share cookies between ports, so two libraries on one machine each take a name."""
    return f"doc2dial_session_{connection.url.port or ''}"


def viewer_of(connection: HTTPConnection) -> Viewer:
    viewer: Viewer | None = connection.scope.get("doc2dial.viewer")
    if viewer is None:
        raise AccessError("Log in first.")
    return viewer


def _seen(request: Request) -> Library:
    library: Library = request.app.state.library
    return library.seen_by(viewer_of(request))


Seen = Annotated[Library, Depends(_seen)]  # the library with the caller's rights


@dataclass(frozen=True)
class Guard:
    """Middleware that refuses a request before its body is read."""

    app: ASGIApp
    library: Library

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in (_HEADERS if static else _PRIVATE_HEADERS).items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        connection = HTTPConnection(scope)
        refused = self._foreign(connection)
        static = scope["path"].startswith(_STATIC_PATHS)
        if not refused and not static:
            try:
                scope["doc2dial.viewer"] = viewer = await run_in_threadpool(self._identify, connection)
                refused = _stranger(connection, viewer) or self._oversized(connection, viewer)
            except LibraryError as error:
                refused = _unavailable(connection, error)
        return await (refused or self.app)(scope, receive, send_with_headers)

    def _foreign(self, connection: HTTPConnection) -> Response | None:
        """Another site's page may link to ours, but neither call it nor reach it under a name of its own."""
        settings, headers, host = self.library.settings, connection.headers, connection.url.hostname
        any_name = not is_loopback(settings.host) and not settings.allowed_hosts  # then every caller logs in
        if not (any_name or is_loopback(host) or host in {name.lower() for name in settings.allowed_hosts}):
            return refusal(connection, 400, "This host name is not served. Add it to the allowed_hosts setting.")
        link = connection.scope.get("method") == "GET" and connection.scope["path"] in _PAGES
        same_origin = "origin" not in headers or headers["origin"].partition("://")[2] == headers.get("host")
        if not link and not (same_origin and headers.get("sec-fetch-site", "none") in ("same-origin", "none")):
            return refusal(connection, 403, "Requests from another site's page are refused.")
        return None

    def _identify(self, connection: HTTPConnection) -> Viewer | None:
        accounts = self.library.accounts
        scheme, _, bearer = connection.headers.get("authorization", "").partition(" ")
        token = bearer.strip() if scheme.lower() == "bearer" else connection.cookies.get(cookie_name(connection))
        if token and (viewer := accounts.holder(token)):
            return viewer
        local = is_local(self.library) and is_loopback(connection.client and connection.client.host)
        return OWNER if local and not accounts.login_required() else None

    def _oversized(self, connection: HTTPConnection, viewer: Viewer | None) -> Response | None:
        """Refuse a body by its declared length, naming the limit. Starlette stops a body that declares none."""
        upload = connection.scope["path"] == "/api/documents" and connection.scope.get("method") == "POST"
        if upload and not (viewer and viewer.admin):
            return refusal(connection, 403, "Only an admin may do this.")
        most = self.library.settings.limits.file_megabytes if upload else REQUEST_MEGABYTES
        if int(connection.headers.get("content-length", 0)) > (most + upload) * MEGABYTE:
            return refusal(connection, 413, f"The {'file' if upload else 'request'} is over the limit of {most} MB.")
        return None


def _stranger(connection: HTTPConnection, viewer: Viewer | None) -> Response | None:
    if viewer or connection.scope["path"] in _OPEN_PATHS:
        return None
    if connection.scope["path"] in _PAGES:
        return RedirectResponse("/login", 303)
    response = refusal(connection, 401, "Log in, or send a token from `doc2dial user token` as a bearer token.")
    response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _unavailable(connection: HTTPConnection, error: LibraryError) -> Response:
    """Nobody can be identified without the database, so its address and the cause go to the log alone."""
    _LOG.error("%s", error)
    if connection.scope["path"] in _PAGES:
        return HTMLResponse(unavailable_page(language_of(connection)), 503)
    return refusal(connection, 503, "The database cannot be used. Try again shortly; the server's log has the cause.")
