"""Making a column of a question or a relation, and changing one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from doc2dial.core.answer import AnswerType
from doc2dial.core.errors import InputError, LimitError, NotFoundError
from doc2dial.core.review_tables import ReviewCell, ReviewColumn
from doc2dial.core.schema import Relation, ValueType
from doc2dial.core.text import encodable
from doc2dial.library.access import Access
from doc2dial.library.schemas import schemas_of
from doc2dial.store import review_tables, state
from doc2dial.store.database import Connection

_QUESTION_CHARACTERS = 500
_MOST_COLUMNS = 50
_TYPES = {
    ValueType.MONEY: AnswerType.AMOUNT,
    ValueType.PERCENTAGE: AnswerType.AMOUNT,
    ValueType.DURATION: AnswerType.PERIOD,
    ValueType.DATE: AnswerType.DATE,
}


@dataclass(frozen=True, slots=True)
class WantedColumn:
    """Either a `question` with the `type` of its answers, which is text by default, or the name of a `relation`."""

    question: str = ""
    type: AnswerType | None = None
    relation: str | None = None


def known_relations(access: Access) -> dict[str, Relation]:
    return {each.name: each for schema in schemas_of(access.storage).values() for each in schema.relations}


def store_columns(connection: Connection, table: int, columns: Sequence[ReviewColumn]) -> list[ReviewColumn]:
    """Add new columns to a table, and return them with their ids."""
    old = review_tables.columns(connection, table)
    if len(old) + len(columns) > _MOST_COLUMNS:
        raise LimitError(f"A table may have {_MOST_COLUMNS} columns. Start another table.")
    numbers = state.take_numbers(connection, len(columns))
    stored = [replace(column, id=number) for column, number in zip(columns, numbers, strict=True)]
    review_tables.keep_columns(connection, table, [*old, *stored])
    return stored


def column_among(columns: Sequence[ReviewColumn], column: int) -> ReviewColumn:
    if found := next((each for each in columns if each.id == column), None):
        return found
    raise NotFoundError(f"The table has no column {column}. `doc2dial table show` lists the ids.")


def drop_columns(connection: Connection, table: int, ids: Collection[int]) -> None:
    old = review_tables.columns(connection, table)
    leaving = {column_among(old, each) for each in ids}
    review_tables.keep_columns(connection, table, [each for each in old if each not in leaving])


def cells_of(connection: Connection, table: int, column: int) -> list[ReviewCell]:
    """All that are stored for one column, those of earlier versions and hidden rows too."""
    stored = review_tables.cells(connection, table)
    return [each.cell for (_, number), cells in stored.items() if number == column for each in cells]


def replace_column(
    connection: Connection, table: int, new: ReviewColumn, position: int | None, keep_sign_offs: bool | None
) -> None:
    """Store a changed column. If it asks something else, its cells become pending."""
    columns = review_tables.columns(connection, table)
    old, others = column_among(columns, new.id), [each for each in columns if each.id != new.id]
    if position is not None and not 1 <= position <= len(columns):
        raise InputError(f"A column's position is from 1 to {len(columns)}.")
    if new != old:
        cells = cells_of(connection, table, new.id)
        if keep_sign_offs is None and any(cell.sign_off for cell in cells):
            raise InputError(
                "The column has approvals or corrections. Say whether to keep them, as the question means the same, "
                "or to delete them."
            )
        review_tables.drop_cells(
            connection, [(new.id, each.key) for each in cells if not (each.sign_off and keep_sign_offs)]
        )
    others.insert(columns.index(old) if position is None else position - 1, new)
    review_tables.keep_columns(connection, table, others)


def reworded(access: Access, old: ReviewColumn, question: str | None, type: AnswerType | None) -> ReviewColumn:
    """The column with this question or type. A relation that is given either becomes a question."""
    if question is None and type in (None, old.type):
        return old
    wanted = WantedColumn(old.question if question is None else question, type or old.type)
    return replace(new_column(access, wanted), id=old.id)


def new_column(access: Access, wanted: WantedColumn) -> ReviewColumn:
    """A column that has no id yet."""
    question, type, relation = " ".join(encodable(wanted.question).split()), wanted.type, wanted.relation
    if bool(question) == bool(relation) or (relation and type):
        raise InputError("A column needs either a question, with its type, or a relation.")
    if relation:
        if (found := known_relations(access).get(relation)) is None:
            raise InputError(
                f"There is no relation {relation}. Choose from: {', '.join(sorted(known_relations(access)))}."
            )
        return ReviewColumn(0, found.label, _TYPES.get(found.type, AnswerType.TEXT), relation)
    if len(question) > _QUESTION_CHARACTERS:
        raise InputError(f"A column's question has up to {_QUESTION_CHARACTERS} characters.")
    if type not in (None, *AnswerType):
        raise InputError(f"There is no type {type}. Choose from: {', '.join(AnswerType)}.")
    return ReviewColumn(0, question, AnswerType(type or AnswerType.TEXT))
