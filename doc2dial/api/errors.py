"""How failures are answered: the status of each kind, and the two shapes that clients read."""

import json
from typing import Any, Literal

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import Response

from doc2dial.core import errors
from doc2dial.ui.errors import explain
from doc2dial.ui.strings import language_of

_PAGE_HEADER = "Doc2dial-Page"  # sent by the page's scripts, which want errors in the page's words
_STATUSES = {
    errors.InputError: 400,
    errors.AccessError: 403,
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.LimitError: 413,
    errors.UnreadableFileError: 422,
    errors.Doc2DialError: 503,
}
_MEANINGS = {
    400: "The request makes no sense, such as an empty question.",
    401: "No valid login or token.",
    403: "Only an admin may do this, or the request came from another site.",
    404: "There is no such thing, or none that the caller may see.",
    409: "Someone else changed the same thing after it was read.",
    413: "Over a limit, which the message names.",
    422: "A field has the wrong type, or the file cannot be read.",
    503: "The database, the disk or a model cannot be used just now.",
}


class FieldError(BaseModel):
    loc: list[str | int] = Field(description="The path to the field.")
    msg: str
    type: str


class Error(BaseModel):
    """A message that is fit to show, or the fields that are wrong."""

    detail: str | list[FieldError]


class ChatErrorDetail(BaseModel):
    message: str
    type: Literal["invalid_request_error", "server_error"]
    code: None = None


class ChatError(BaseModel):
    """An error as OpenAI's clients read it."""

    error: ChatErrorDetail


def documented(model: type[BaseModel]) -> dict[int | str, dict[str, Any]]:
    """A router's error replies, for the OpenAPI description."""
    return {status: {"model": model, "description": meaning} for status, meaning in _MEANINGS.items()}


def refusal(connection: HTTPConnection, status: int, message: str, fields: list[FieldError] | None = None) -> Response:
    """An error in the shape that this route's clients read. It is in ASCII, since it may quote invalid Unicode."""
    body: BaseModel = Error.model_construct(detail=fields or message)
    if connection.scope["path"].startswith("/v1/"):
        kind = "server_error" if status >= 500 else "invalid_request_error"
        body = ChatError(error=ChatErrorDetail.model_construct(message=message, type=kind))
    return Response(json.dumps(body.model_dump()), status, media_type="application/json")


def on_failure(request: Request, error: errors.Doc2DialError) -> Response:
    status = next(code for kind, code in _STATUSES.items() if isinstance(error, kind))
    viewer = request.scope.get("doc2dial.viewer")
    if _PAGE_HEADER in request.headers or viewer is None:
        return refusal(request, status, explain(error, language_of(request), bool(viewer and viewer.admin)))
    return refusal(request, status, str(error))


def on_invalid(request: Request, error: RequestValidationError) -> Response:
    """FastAPI's own reply repeats the input, and fails on one that JSON cannot hold."""
    fields = [FieldError.model_construct(loc=list(e["loc"]), msg=e["msg"], type=e["type"]) for e in error.errors()]
    message = "; ".join(f"{'.'.join(map(str, each.loc))}: {each.msg}" for each in fields)
    return refusal(request, 422, message, fields)


def on_http_error(request: Request, error: HTTPException) -> Response:
    response = refusal(request, error.status_code, error.detail)
    response.headers.update(error.headers or {})
    return response
