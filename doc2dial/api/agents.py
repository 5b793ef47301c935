"""The library as MCP tools. They only read."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import ValidatorFunctionWrapHandler, WrapValidator

from doc2dial import __version__
from doc2dial.api.schemas import Offset, SectionText, Tree
from doc2dial.core.answer_json import CitationJson, citation_json
from doc2dial.core.document_json import EditionJson, StatedFactJson, edition_json, stated_json
from doc2dial.core.errors import Doc2DialError, InputError
from doc2dial.library import Filter, Library

_PAGE = 100
_INSTRUCTIONS = (
    "A library of long documents in English and Chinese. Search it, or read a document's contents, then read the "
    "sections that matter and cite their path and page. A document is named by its key or its file name."
)


def _explained(given: object, validate: ValidatorFunctionWrapHandler) -> object:
    """An agent is told the cause of a `ValueError` in its arguments, and of no other error."""
    try:
        return validate(given)
    except InputError as error:
        raise ValueError(str(error)) from error


_Filter = Annotated[Filter | None, WrapValidator(_explained)]


def create_mcp_server(seen: Callable[[], Library]) -> MCPServer:
    """`seen` is called for each request, so that a change of rights holds at once."""
    server: MCPServer = MCPServer("doc2dial", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
    tool = server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))

    @contextmanager
    def opened() -> Iterator[Library]:
        try:
            yield seen()
        except Doc2DialError as error:
            raise ToolError(str(error)) from error

    @tool
    def documents(search: str = "", offset: Offset = 0, filter: _Filter = None) -> list[EditionJson]:
        """List up to 100 documents whose name or title has each word of `search`."""
        with opened() as library:
            return [edition_json(each) for each in library.documents(search, offset, _PAGE, within=filter)]

    @tool
    def search(
        query: str, limit: int = 5, documents: list[int | str] | None = None, filter: _Filter = None
    ) -> list[CitationJson]:
        """Find the sections that best match a query, in the whole library or in some documents."""
        with opened() as library:
            within = library.narrowed(documents or None, filter or Filter())
            return [citation_json(each) for each in library.search(query, limit, within)]

    @tool
    def contents(document: int | str) -> Tree:
        """A document's heading tree, with the number by which each section is read."""
        with opened() as library:
            edition = library.find(document)
            return Tree.of(edition, library.document(edition.key))

    @tool
    def read_section(document: int | str, section: int) -> SectionText:
        """A section's whole text, and the numbers of its subsections."""
        with opened() as library:
            edition = library.find(document)
            return SectionText.of(edition, library.document(edition.key), section)

    @tool
    def facts(
        relations: list[str] | None = None,
        documents: list[int | str] | None = None,
        search: str = "",
        offset: Offset = 0,
        filter: _Filter = None,
    ) -> list[StatedFactJson]:
        """List up to 100 extracted facts, such as grace_period or effective_date, each with its clause."""
        with opened() as library:
            within = library.narrowed(documents or None, filter or Filter())
            found = library.facts(relations or (), within, search, offset, _PAGE)
            return [stated_json(each) for each in found]

    return server
