"""Logging in and out of the page."""

from typing import Annotated

from fastapi import APIRouter, Form, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from doc2dial.api.guard import cookie_name
from doc2dial.core.errors import AccessError, LimitError
from doc2dial.library.accounts import SESSION_LENGTH, Accounts
from doc2dial.ui.login import login_page
from doc2dial.ui.strings import language_of, say

router = APIRouter(include_in_schema=False)
_REFUSALS = {AccessError: (401, "login_wrong"), LimitError: (429, "login_locked")}


@router.get("/login")
def form(request: Request) -> Response:
    if request.scope["doc2dial.viewer"]:
        return RedirectResponse("/", 303)
    return HTMLResponse(login_page(None, language_of(request)))


@router.post("/login")
def log_in(request: Request, name: Annotated[str, Form()] = "", password: Annotated[str, Form()] = "") -> Response:
    try:
        token = _accounts(request).log_in(name, password, request.client.host if request.client else "")
    except (AccessError, LimitError) as error:
        language, (status, reason) = language_of(request), _REFUSALS[type(error)]
        return HTMLResponse(login_page(say(language, reason), language), status)
    response = RedirectResponse("/", 303)
    seconds, secure = int(SESSION_LENGTH.total_seconds()), request.url.scheme == "https"
    response.set_cookie(cookie_name(request), token, seconds, secure=secure, httponly=True, samesite="lax")
    return response


@router.post("/logout")
def log_out(request: Request) -> Response:
    if token := request.cookies.get(cookie_name(request)):
        _accounts(request).log_out(token)
    response = RedirectResponse("/login", 303)
    response.delete_cookie(cookie_name(request))
    return response


def _accounts(request: Request) -> Accounts:
    accounts: Accounts = request.app.state.library.accounts
    return accounts
