"""Column types and helpers that all tables share."""

import os
import re
from collections.abc import Collection
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    DateTime,
    Dialect,
    LargeBinary,
    MetaData,
    Text,
    TypeDecorator,
    bindparam,
)

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class Words(TypeDecorator[str]):
    """Text in which what PostgreSQL or UTF-8 cannot hold is replaced one for one, so that offsets stay true."""

    impl, cache_ok = Text, True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and _UNSTORABLE.sub("\ufffd", value)


class Moment(TypeDecorator[datetime]):
    """An aware time, kept as UTC."""

    impl, cache_ok = DateTime, True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Location(TypeDecorator[Path]):
    """A path, kept as bytes since it need not be valid text."""

    impl, cache_ok = LargeBinary, True

    def process_bind_param(self, value: Path | None, dialect: Dialect) -> bytes | None:
        return None if value is None else os.fsencode(value)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> Path | None:
        return None if value is None else Path(os.fsdecode(value))


def among(column: ColumnElement[int], numbers: Collection[int]) -> ColumnElement[bool]:
    """`column IN numbers`, written out so that no limit on bound parameters applies."""
    return column.in_(bindparam(None, list(numbers), BigInteger, expanding=True, literal_execute=True))


metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)
