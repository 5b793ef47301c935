import pytest

from doc2dial.library import AnswerType, Filter, WantedColumn


@pytest.fixture
def table(library):
    """Of all documents, with one column: the grace period."""
    return library.tables.create("Renewals", Filter(), [WantedColumn("What is the grace period?", AnswerType.PERIOD)])


@pytest.fixture
def column(table):
    return table.contents().columns[0].id
