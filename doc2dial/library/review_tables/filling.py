"""Filling the cells that have no answer yet. Each is stored as it is found, so an interrupted run loses only one."""

import logging
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from threading import Event

from doc2dial.core.answer import Finding
from doc2dial.core.errors import Doc2DialError, ModelError, NotFoundError
from doc2dial.core.records import Edition
from doc2dial.core.review_tables import CellAnswer, CellClause, ReviewColumn, TableContents
from doc2dial.core.text import is_chinese
from doc2dial.dialogue.columns import ComparisonCell, fill_cell
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.quotations import quotations_of
from doc2dial.library.access import Access
from doc2dial.library.asking import context_of
from doc2dial.library.review_tables.contents import holds, owner_of, read_contents
from doc2dial.library.review_tables.versions import cells_after
from doc2dial.store import activity, documents, review_tables, state

_TURN_SECONDS = 10  # spent on one table before the next has its turn
_POLL_SECONDS = 0.5
_RETRY_SECONDS = 30
_log = logging.getLogger("doc2dial")


def fill(access: Access, contents: TableContents) -> Iterator[None]:
    """Fill the pending cells, and yield after each. A document that fails is passed over, and raises at the end.

    A document that is not indexed yet stays pending. The run ends early if the table's rows or columns change.
    Questions are read with the owner's rights, so that a document which they may not see has no bearing on an answer.
    """
    if contents.filled == contents.total:
        return
    with access.storage.database.read() as connection:
        access = replace(access, viewer=owner_of(connection, contents.summary))
    context, failure = context_of(access, access.corpus(), None), None
    for row in (row for row in contents.rows if row.edition.key in context.allowed):
        try:
            for column in (column for column in contents.columns if column.id not in row.cells):
                if not _keep(access, contents, row.edition, column, _ask(context, row.edition, column)):
                    return
                yield
        except NotFoundError:  # it was purged meanwhile
            continue
        except ModelError:
            raise
        except Doc2DialError as error:
            failure = failure or error
    if failure:
        raise failure


def keep_filled(current: Callable[[], Access], stop: Event) -> None:
    """Fill everybody's tables until `stop` is set. When all are full, wait until the library or a table changes."""
    seen, due = None, math.inf
    while not stop.wait(_POLL_SECONDS):
        try:
            access = current()
            if (now := _fingerprint(access)) != seen or time.monotonic() >= due:
                filled, failed = _take_turns(access, stop)
                seen, due = now, 0 if filled else time.monotonic() + _RETRY_SECONDS if failed else math.inf
        except Exception as error:  # the server goes on, so this must too
            _complain("Review tables", error)
            stop.wait(_RETRY_SECONDS)


def _fingerprint(access: Access) -> object:
    """It changes whenever a cell may have become pending. The activity log stands in for the grants."""
    with access.storage.database.read() as connection:
        return (
            state.get(connection).published,
            review_tables.summaries(connection),
            activity.latest(connection, "", 0, 1),
        )


def _complain(what: str, error: Exception) -> None:
    _log.warning("%s could not be filled. %s", what, error, exc_info=not isinstance(error, Doc2DialError))


def _take_turns(access: Access, stop: Event) -> tuple[bool, bool]:
    """Give each table one turn. Returns whether any cell was filled, and whether any table failed."""
    with access.storage.database.read() as connection:
        tables = review_tables.summaries(connection)
    editions = access.current() if tables else []
    filled = failed = False
    for table in tables:
        ends_at = time.monotonic() + _TURN_SECONDS
        try:
            for _ in fill(access, read_contents(access, table, editions)):
                filled = True
                if stop.is_set():
                    return filled, failed
                if time.monotonic() > ends_at:
                    break
        except Exception as error:  # one table must not stop the others
            _complain(f"Review table {table.id}", error)
            failed = True
    return filled, failed


def _ask(context: Context, edition: Edition, column: ReviewColumn) -> CellAnswer:
    """A relation is asked for by its label in the document's language."""
    known = (schema.by_name.get(column.relation or "") for schema in context.corpus.schemas.values())
    relation = next(filter(None, known), None)
    question = relation.labelled(is_chinese(edition.title)) if relation else column.question
    cell = fill_cell(context, edition.key, question, column.type, column.relation)
    return CellAnswer(
        cell.finding,
        cell.value,
        tuple(filter(None, cell.normals)),
        cell.stance,
        float(cell.confidence),
        _clauses(context, cell),
        cell.of_permission,
    )


def _clauses(context: Context, cell: ComparisonCell) -> tuple[CellClause, ...]:
    """The first section that the cell cites and the others that it quotes, each with its quoted words."""
    clauses: dict[int, CellClause] = {}
    for result in cell.results:
        quotations = quotations_of(context, [each for each in cell.excerpts if each.section == result.section])
        parts = [f"{'… ' * line.after_gap}{line.text}" for quotation in quotations for line in quotation.lines]
        if result.section not in clauses and (parts or not clauses):
            text = "\n".join(parts) or "".join(result.path[-1:])
            highlight = result.highlight if cell.finding is Finding.STATED else None
            clauses[result.section] = CellClause(cell.key, result.section, result.path, result.page, text, highlight)
    return tuple(clauses.values())


def _keep(access: Access, contents: TableContents, edition: Edition, column: ReviewColumn, found: CellAnswer) -> bool:
    """Store the answer, unless another process has filled the cell or the document has changed meanwhile.

    Returns False, and stores nothing, if the table itself has changed.
    """
    table, place = contents.summary, (edition.document, column.id)
    with access.storage.database.read() as connection:
        old = review_tables.cells(connection, table.id, edition.document).get(place, [])
    new = cells_after(access, edition, old, found)
    with access.storage.database.write() as connection:
        if (now := review_tables.summary(connection, table.id)) is None or now.revision != table.revision:
            return False
        untouched = review_tables.cells(connection, table.id, edition.document).get(place, []) == old
        if untouched and not (old and holds(old[-1], edition)) and documents.is_current(connection, edition.key):
            review_tables.replace_cells(connection, column.id, [each.cell for each in old], new)
    return True
