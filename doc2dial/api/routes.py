"""The HTTP API."""

import io
import shutil
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from fastapi import APIRouter, File, Form, Header, Query, Request, UploadFile
from fastapi.responses import FileResponse, Response

from doc2dial import __version__
from doc2dial.api.downloads import download, files
from doc2dial.api.errors import Error, documented
from doc2dial.api.filters import Filtered
from doc2dial.api.guard import Seen
from doc2dial.api.schemas import (
    FacetCounts,
    Health,
    Limit,
    Offset,
    Question,
    Renaming,
    Reply,
    SectionText,
    TagEdit,
    Tree,
    Uploaded,
)
from doc2dial.core.answer_json import CitationJson, answer_json, citation_json
from doc2dial.core.document_json import EditionJson, StatedFactJson, edition_json, stated_json
from doc2dial.core.errors import UnreadableFileError
from doc2dial.core.terminal import json_text, printable
from doc2dial.core.text import encodable
from doc2dial.library.fact_table import table_bytes
from doc2dial.ui.strings import zone_of

router = APIRouter(prefix="/api", responses=documented(Error))

Keys = Annotated[list[int] | None, Query(alias="key", description="Only these documents.")]
Relations = Annotated[list[str] | None, Query(alias="relation", description="Only these relations.")]
Results = Annotated[int, Query(ge=1, le=200)]

_JPEG_QUALITY = 88


@router.get("/health")
def health() -> Health:
    """Say that the server and its database are up. It needs no login."""
    return Health(status="ok", version=__version__)


@router.post("/ask")
def ask(library: Seen, asked: Question) -> Reply:
    """Answer with the supporting sections. Nothing is stored."""
    answer = library.ask(asked.messages or asked.question or "", library.narrowed(asked.documents, asked.filter))
    return {"id": asked.id, **answer_json(answer)}


@router.get("/search")
def search(library: Seen, filter: Filtered, q: str, limit: Results = 10, keys: Keys = None) -> list[CitationJson]:
    """Find the best sections by words and meaning."""
    return [citation_json(each) for each in library.search(q, limit, library.narrowed(keys, filter))]


@router.get("/documents")
def documents(
    library: Seen, filter: Filtered, search: str = "", offset: Offset = 0, limit: Limit = 100
) -> list[EditionJson]:
    """List the documents whose title or file name has each word of `search`."""
    found = library.documents(search, offset, limit, within=library.narrowed(None, filter))
    return [edition_json(each) for each in found]


@router.get("/facets")
def facets(library: Seen) -> FacetCounts:
    """List the tags, kinds and publishers that documents can be filtered by."""
    return FacetCounts(**library.facets()._asdict())


def upload(
    library: Seen,
    file: Annotated[UploadFile, File(description="Its name may be a relative path, such as acme/agreement.pdf.")],
    collection: Annotated[str | None, Form(description="By default, that of its earlier version or folder.")] = None,
    replaces: Annotated[int | None, Form(description="The key of the document that this is a new version of.")] = None,
    tags: Annotated[list[str] | None, Form(alias="tag", description="A tag to put on it.")] = None,
    tag_folders: Annotated[bool, Form(description="Tag it with the names of the folders in its path.")] = False,
) -> Uploaded:
    """Add a file, or a new version of the document with that name. For admins."""
    name, data = file.filename or "", file.file.read()
    outcome = library.upload(name, data, collection, replaces=replaces, tags=tags or (), tag_folders=tag_folders)
    if outcome.error:
        raise UnreadableFileError(outcome.error)
    return Uploaded.model_validate(outcome, from_attributes=True)


@router.get("/documents/{key}")
def document(library: Seen, key: int) -> EditionJson:
    """Describe one document."""
    return edition_json(library.edition(key))


@router.patch("/documents/{key}/name")
def rename(library: Seen, key: int, change: Renaming) -> EditionJson:
    """Change a document's name, aliases, publisher or date, in this and later versions. For admins."""
    return edition_json(library.rename(key, **change.model_dump()))


@router.delete("/documents/{key}/name")
def reset_name(library: Seen, key: int) -> EditionJson:
    """Go back to the names that were found in the file. For admins."""
    return edition_json(library.reset_name(key))


@router.patch("/documents/{key}/tags")
def tag(library: Seen, key: int, change: TagEdit) -> EditionJson:
    """Put tags on a document or take them off, in this and later versions. For admins."""
    library.tag(key, add=change.add, remove=change.remove)
    return edition_json(library.edition(key))


@router.get("/documents/{key}/tree")
def tree(library: Seen, key: int) -> Tree:
    """List a document's headings."""
    return Tree.of(library.edition(key), library.document(key))


@router.get("/documents/{key}/sections/{section}")
def section(library: Seen, key: int, section: int) -> SectionText:
    """Read one section."""
    return SectionText.of(library.edition(key), library.document(key), section)


@router.get("/documents/{key}/pages/{page}", response_class=Response, responses=files("jpg"))
def page(
    library: Seen,
    key: int,
    page: int,
    scale: Annotated[float, Query(gt=0, le=6, description="Pixels a point.")] = 1.5,
    if_none_match: Annotated[str | None, Header(include_in_schema=False)] = None,
) -> Response:
    """Draw a page as JPEG."""
    headers = {"ETag": f'"{library.edition(key).file}"'}
    if if_none_match == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    image = io.BytesIO()
    library.page_image(key, page, scale).convert("RGB").save(image, "JPEG", quality=_JPEG_QUALITY, subsampling=0)
    return Response(image.getvalue(), headers=headers, media_type="image/jpeg")


@router.get("/documents/{key}/file", response_class=Response, responses=files("bin"))
def file(library: Seen, key: int) -> Response:
    """Download the original file."""
    # Always as plain bytes, so that an HTML document never runs as one of our pages.
    name = encodable(library.edition(key).name)
    return FileResponse(library.original(key), media_type="application/octet-stream", filename=name)


@router.get("/facts")
def facts(
    library: Seen,
    filter: Filtered,
    relations: Relations = None,
    keys: Keys = None,
    search: str = "",
    offset: Offset = 0,
    limit: Limit = 100,
) -> list[StatedFactJson]:
    """List facts. Each word of `search` must be in the subject, the value or the clause."""
    found = library.facts(relations or (), library.narrowed(keys, filter), search, offset, limit)
    return [stated_json(each) for each in found]


@router.get("/facts/table", response_class=Response, responses=files("csv", "xlsx"))
def fact_table(
    request: Request,
    library: Seen,
    filter: Filtered,
    format: Literal["csv", "xlsx"] = "csv",
    relations: Relations = None,
    keys: Keys = None,
    search: str = "",
) -> Response:
    """Download a table of documents by relations, with the clause and page of each value."""
    table = library.fact_table(relations or (), library.narrowed(keys, filter), search)
    return download(table_bytes(table, format), "facts", datetime.now(zone_of(request)), format)


@router.get("/conversations/{conversation}/export", response_class=Response, responses=files("txt", "json"))
def export(request: Request, library: Seen, conversation: str, format: Literal["txt", "json"] = "txt") -> Response:
    """Download one of the caller's conversations. Times are in UTC, or for the page in the browser's time zone."""
    kept, zone = library.converse(conversation), zone_of(request)
    begun = next((turn.asked_at for turn in kept.turns()), datetime.now(zone)).astimezone(zone)
    content = printable(kept.as_text(zone)) if format == "txt" else json_text(kept.as_json(), indent=1)
    return download(content.encode(), kept.title or "conversation", begun, format)


@router.get("/review/export", response_class=Response, responses=files("zip"))
def export_questions(request: Request, library: Seen) -> Response:
    """Download checked answers and votes, with their documents, for `doc2dial train dialogue`. For admins."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "questions")
        library.review.export(folder)
        content = Path(shutil.make_archive(str(folder), "zip", folder)).read_bytes()
    return download(content, "questions", datetime.now(zone_of(request)), "zip")
