"""One server for the page, the HTTP API and chat completions."""

import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from threading import Event, Thread

import uvicorn
from fastapi import Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.security import HTTPBearer
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from doc2dial import __version__
from doc2dial.api import completions, corrections, login, review_tables, routes
from doc2dial.api.errors import Error, documented, on_failure, on_http_error, on_invalid
from doc2dial.api.guard import REQUEST_MEGABYTES, Guard, is_local, viewer_of
from doc2dial.core import errors
from doc2dial.core.limits import MEGABYTE
from doc2dial.library import Library
from doc2dial.ui.api_reference import reference_page

_DESCRIPTION = (
    "Ask a library of documents, and read the clauses behind each answer. Once the library has accounts, send "
    "`Authorization: Bearer TOKEN`. A document is named by its `key`, which stands for one extraction of one version."
)
_SHUTDOWN_SECONDS = 3  # open pages hold a stream each, which would keep the server up for good


def create_api(library: Library) -> FastAPI:
    """Everything but the page."""
    if not is_local(library) and not library.accounts.exist():
        raise errors.AccessError(
            "Other machines could reach this library, and it has no accounts. "
            "Make one first: doc2dial user add NAME --admin"
        )
    # FastAPI's own documentation pages load scripts from other hosts.
    server = FastAPI(
        title="doc2dial",
        version=__version__,
        description=_DESCRIPTION,
        docs_url=None,
        redoc_url=None,
        lifespan=_filling,
    )
    server.state.library = library
    # Inside the guard. FastAPI's own `max_body_size` stands outside, and would replace the guard's refusals.
    server.add_middleware(RequestBodyLimitMiddleware, max_body_size=REQUEST_MEGABYTES * MEGABYTE)
    server.add_middleware(Guard, library=library)
    server.exception_handler(errors.Doc2DialError)(on_failure)
    server.exception_handler(RequestValidationError)(on_invalid)
    server.exception_handler(HTTPException)(on_http_error)
    bearer = [Depends(HTTPBearer(auto_error=False))]  # for the schema; the guard does the checking
    server.include_router(login.router)
    server.include_router(routes.router, dependencies=bearer)
    server.include_router(corrections.router, dependencies=bearer)
    server.include_router(review_tables.router, dependencies=bearer)
    server.include_router(completions.router, dependencies=bearer)
    upload_bytes = (library.settings.limits.file_megabytes + 1) * MEGABYTE
    server.post("/api/documents", dependencies=bearer, responses=documented(Error), max_body_size=upload_bytes)(
        routes.upload
    )
    server.add_route("/api/docs", lambda _: HTMLResponse(reference_page(server.openapi())), include_in_schema=False)
    return server


@asynccontextmanager
async def _filling(server: FastAPI) -> AsyncIterator[None]:
    """Fill review tables in the background while the server runs."""
    stop = Event()
    thread = Thread(target=server.state.library.keep_tables_filled, args=(stop,), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        await run_in_threadpool(thread.join)


def create_server(library: Library) -> FastAPI:
    server = create_api(library)
    from doc2dial.ui.app import mount

    return mount(server, library, viewer_of)


def serve(library: Library, ready: Callable[[str], None]) -> None:
    """Serve until interrupted. `ready` is given the address once it takes connections."""
    server = create_server(library)
    host, port = library.settings.host, library.settings.port
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise errors.InputError(f"Cannot listen on {host} port {port}: {error}. Try another --port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    library.warm_up()
    ready(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
    config = uvicorn.Config(server, log_level="warning", timeout_graceful_shutdown=_SHUTDOWN_SECONDS)
    uvicorn.Server(config).run([listener])
