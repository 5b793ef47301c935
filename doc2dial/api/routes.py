"""The HTTP API."""

import io
import json
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Header, Query, UploadFile
from fastapi.responses import FileResponse, Response

from doc2dial import __version__
from doc2dial.api.guard import Seen
from doc2dial.api.schemas import Edition, Fact, Health, Offset, Question, Reply, Result, SectionText, Tree, Uploaded
from doc2dial.core.answer_json import answer_json, citation_json
from doc2dial.core.document_json import edition_json, stated_json
from doc2dial.core.errors import UnreadableFileError
from doc2dial.library.fact_table import table_bytes

router = APIRouter(prefix="/api")

Keys = Annotated[list[int] | None, Query(alias="key", description="Only these documents.")]
Relations = Annotated[list[str] | None, Query(alias="relation", description="Only these relations.")]
Limit = Annotated[int, Query(ge=1, le=1000)]

_JPEG_QUALITY = 88
_MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "txt": "text/plain",
    "json": "application/json",
}


@router.get("/health")
def health() -> Health:
    """Needs no login."""
    return Health(status="ok", version=__version__)


@router.post("/ask")
def ask(library: Seen, asked: Question) -> Reply:
    """Answer with the supporting sections. Nothing is stored."""
    answer = library.ask(asked.messages or asked.question or "", asked.documents)
    return Reply(id=asked.id, **answer_json(answer))


@router.get("/search")
def search(library: Seen, q: str, limit: Limit = 10, keys: Keys = None) -> list[Result]:
    """The best sections by words and meaning."""
    return [Result(**citation_json(each)) for each in library.search(q, limit, keys)]


@router.get("/documents")
def documents(library: Seen, search: str = "", offset: Offset = 0, limit: Limit = 100) -> list[Edition]:
    return [Edition(**edition_json(each)) for each in library.documents(search, offset, limit)]


def upload(library: Seen, file: UploadFile, collection: Annotated[str | None, Form()] = None) -> Uploaded:
    """Add a file, or a new version of an upload of that name. For admins."""
    outcome = library.upload(file.filename or "", file.file.read(), collection)
    if outcome.error:
        raise UnreadableFileError(outcome.error)
    return Uploaded(name=outcome.name, change=outcome.change, key=outcome.key, pages=outcome.pages)


@router.get("/documents/{key}")
def document(library: Seen, key: int) -> Edition:
    return Edition(**edition_json(library.edition(key)))


@router.get("/documents/{key}/tree")
def tree(library: Seen, key: int) -> Tree:
    return Tree.of(key, library.document(key))


@router.get("/documents/{key}/sections/{section}")
def section(library: Seen, key: int, section: int) -> SectionText:
    return SectionText.of(key, library.document(key), section)


@router.get("/documents/{key}/pages/{page}", response_class=Response)
def page(
    library: Seen,
    key: int,
    page: int,
    scale: Annotated[float, Query(gt=0, le=6, description="Pixels a point.")] = 1.5,
    if_none_match: Annotated[str | None, Header(include_in_schema=False)] = None,
) -> Response:
    """A page as JPEG. A browser's copy is checked at each use, so it outlives neither a grant nor the library."""
    headers = {"ETag": f'"{library.edition(key).file}"', "Cache-Control": "private, no-cache"}
    if if_none_match == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    image = io.BytesIO()
    library.page_image(key, page, scale).convert("RGB").save(image, "JPEG", quality=_JPEG_QUALITY, subsampling=0)
    return Response(image.getvalue(), headers=headers, media_type="image/jpeg")


@router.get("/documents/{key}/file", response_class=FileResponse)
def file(library: Seen, key: int) -> Response:
    """The original, as a download: an HTML document must never run as one of our pages."""
    name, headers = library.edition(key).name, {"Cache-Control": "no-store"}
    return FileResponse(library.original(key), headers=headers, media_type="application/octet-stream", filename=name)


@router.get("/facts")
def facts(
    library: Seen,
    relations: Relations = None,
    keys: Keys = None,
    search: str = "",
    offset: Offset = 0,
    limit: Limit = 100,
) -> list[Fact]:
    return [Fact(**stated_json(each)) for each in library.facts(relations or (), keys, search, offset, limit)]


@router.get("/facts/table", response_class=Response)
def fact_table(
    library: Seen,
    format: Literal["csv", "xlsx"] = "csv",
    relations: Relations = None,
    keys: Keys = None,
    search: str = "",
) -> Response:
    """Documents by relations, with the clause and page of each value."""
    return _download(table_bytes(library.fact_table(relations or (), keys, search), format), "facts", format)


@router.get("/conversations/{conversation}/export", response_class=Response)
def export(library: Seen, conversation: str, format: Literal["txt", "json"] = "txt") -> Response:
    """One of the caller's own conversations."""
    kept = library.converse(conversation)
    content = kept.as_text() if format == "txt" else json.dumps(kept.as_json(), ensure_ascii=False, indent=1)
    return _download(content.encode(), "conversation", format)


def _download(content: bytes, name: str, format: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}.{format}"', "Cache-Control": "no-store"}
    return Response(content, headers=headers, media_type=_MEDIA_TYPES[format])
