"""The Gradio app: a bar, the chat and the library, each a custom HTML component with its own script and events."""

from collections.abc import Callable
from pathlib import Path

import gradio as gr
from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles

from doc2dial import __version__
from doc2dial.core.viewer import Viewer
from doc2dial.extraction.readers import SUFFIXES
from doc2dial.library import Library
from doc2dial.ui import chat, corrections, document, evidence, sign_offs
from doc2dial.ui.events import Events, Handler, Reply, Visit, progress
from doc2dial.ui.filters import filter_form
from doc2dial.ui.rendering import FOLDER
from doc2dial.ui.strings import COOKIE, strings
from doc2dial.ui.views import VIEWS

STATIC = f"/ui/{__version__}"
_STYLES = ("base", "shell", "chat", "answer", "evidence", "library", "document", "review_tables")
# Gradio serves it. Its file of weight 600 lacks most Latin letters, so the bold one stands in.
_FONT = gr.themes.LocalFont("IBM Plex Sans", weights=(400, 700))
# The page uses none of these. Given a URL, the file route has the server fetch it, for anyone who is logged in.
_CLOSED_ROUTES = ("file", "proxy=")


def bar(visit: Visit) -> Reply:
    html = visit.render("shell.bar", viewer=visit.library.viewer, cookie=COOKIE, words=strings(visit.language))
    return {"html": html, "language": visit.language}


def library_frame(visit: Visit) -> Reply:
    admin, limits = visit.library.viewer.admin, visit.library.settings.limits
    views = [view for view in VIEWS if admin or not view.admin]
    return {"html": visit.render("library.frame", views=views, admin=admin, limits=limits, suffixes=SUFFIXES)}


_VIEW_EVENTS = tuple(handler for view in VIEWS for handler in (view.show, *view.events))
COMPONENTS: dict[str, tuple[Handler, ...]] = {
    "bar": (bar,),
    "chat": (*chat.EVENTS, *evidence.EVENTS, progress),
    "library": (
        library_frame,
        *_VIEW_EVENTS,
        *document.EVENTS,
        *corrections.EVENTS,
        *sign_offs.EVENTS,
        filter_form,
        evidence.branch,
        progress,
    ),
}


def build_app(library: Library, viewer_of: Callable[[Request], Viewer]) -> gr.Blocks:
    events = Events(library, viewer_of)
    blocks = gr.Blocks(title="doc2dial", analytics_enabled=False, fill_width=True)
    with blocks, gr.Column(elem_id="app"):
        for name, handlers in COMPONENTS.items():
            gr.HTML(
                "",
                elem_id=name,
                apply_default_css=False,
                js_on_load=f"import('{STATIC}/{name}.js').then((script) => script.start(element, server));",
                server_functions=[events.server_function(handler) for handler in handlers],
            )
    return blocks


def mount(server: FastAPI, library: Library, viewer_of: Callable[[Request], Viewer]) -> FastAPI:
    """Serve the page at the root. Call this last: it takes every path that the server has not claimed."""
    server.mount(STATIC, StaticFiles(directory=FOLDER / "static"))
    for route in _CLOSED_ROUTES:
        server.add_route(
            f"/gradio_api/{route}{{rest:path}}", lambda _: Response(status_code=403), include_in_schema=False
        )
    head = [f'<link rel="stylesheet" href="{STATIC}/{name}.css">' for name in _STYLES]
    head += [f'<link rel="modulepreload" href="{STATIC}/{path.name}">' for path in _scripts()]
    gr.mount_gradio_app(
        server,
        build_app(library, viewer_of),
        path="/",
        theme=gr.themes.Base(font=[_FONT]),
        head="".join(head),
        favicon_path=str(FOLDER / "templates" / "logo.svg"),
        footer_links=[],
        run_history=False,
        enable_monitoring=False,
        mcp_server=False,
        ssr_mode=False,
        show_error=False,
        max_file_size=0,  # uploads go to the API, which checks who may add a document
    )
    return server


def _scripts() -> list[Path]:
    return sorted((FOLDER / "static").glob("*.js"))
