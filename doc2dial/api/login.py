"""The page's own routes: logging in and out, changing a password, and checking that a login still holds."""

from typing import Annotated

from fastapi import APIRouter, Body, Form, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from doc2dial.api.guard import Seen, cookie_name, viewer_of
from doc2dial.core.errors import AccessError, Doc2DialError, InputError, LimitError
from doc2dial.library.accounts import SESSION_LENGTH, Accounts
from doc2dial.ui.errors import explain
from doc2dial.ui.plain_pages import login_page, password_page
from doc2dial.ui.strings import language_of, say

router = APIRouter(include_in_schema=False)
Text = Annotated[str, Form()]
_STATUSES: dict[type[Doc2DialError], int] = {InputError: 400, AccessError: 401, LimitError: 429}


@router.get("/login")
def login_form(request: Request) -> Response:
    if request.scope["doc2dial.viewer"]:
        return RedirectResponse("/", 303)
    return HTMLResponse(login_page(language_of(request)))


@router.post("/login")
def log_in(request: Request, name: Text = "", password: Text = "") -> Response:
    language = language_of(request)
    try:
        token = _accounts(request).log_in(name, password, _address(request))
    except (AccessError, LimitError) as error:
        return HTMLResponse(login_page(language, name, explain(error, language, False)), _STATUSES[type(error)])
    _end_login(request)
    return _logged_in(request, RedirectResponse("/", 303), token)


@router.post("/logout")
def log_out(request: Request) -> Response:
    _end_login(request)
    response = RedirectResponse("/login", 303)
    response.delete_cookie(cookie_name(request))
    return response


@router.get("/password")
def password_form(request: Request) -> Response:
    name = viewer_of(request).name
    return HTMLResponse(password_page(language_of(request), name)) if name else RedirectResponse("/", 303)


@router.post("/password")
def change_password(request: Request, old: Text = "", new: Text = "", again: Text = "") -> Response:
    name, language = viewer_of(request).name, language_of(request)
    try:
        if new != again:
            raise InputError(say(language, "passwords_differ"))
        token = _accounts(request).change_password(name, old, new, _address(request))
    except (InputError, AccessError, LimitError) as error:
        return HTMLResponse(password_page(language, name, explain(error, language, False)), _STATUSES[type(error)])
    return _logged_in(request, HTMLResponse(password_page(language, name, changed=True)), token)


@router.post("/session")
def session(library: Seen, keys: Annotated[set[int], Body()]) -> dict[str, object]:
    """Tell an open page who its viewer is now, and whether they may still see the documents that it shows."""
    viewer = library.viewer
    rights = [viewer.admin, *sorted(viewer.collections)]
    return {"name": viewer.name, "rights": rights, "withdrawn": len(library.editions(keys)) < len(keys)}


def _logged_in(request: Request, response: Response, token: str) -> Response:
    seconds = int(SESSION_LENGTH.total_seconds())
    secure = request.url.scheme == "https"
    response.set_cookie(cookie_name(request), token, seconds, secure=secure, httponly=True, samesite="lax")
    return response


def _end_login(request: Request) -> None:
    if token := request.cookies.get(cookie_name(request)):
        _accounts(request).log_out(token)


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


def _accounts(request: Request) -> Accounts:
    accounts: Accounts = request.app.state.library.accounts
    return accounts
