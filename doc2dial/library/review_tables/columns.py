"""Making a column of a question or a relation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from doc2dial.core.answer import AnswerType
from doc2dial.core.errors import InputError, LimitError
from doc2dial.core.review_tables import ReviewColumn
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
    if len(review_tables.columns(connection, table)) + len(columns) > _MOST_COLUMNS:
        raise LimitError(f"A table may have {_MOST_COLUMNS} columns. Start another table.")
    numbers = state.take_numbers(connection, len(columns))
    stored = [replace(column, id=number) for column, number in zip(columns, numbers, strict=True)]
    for column in stored:
        review_tables.add_column(connection, table, column)
    return stored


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
