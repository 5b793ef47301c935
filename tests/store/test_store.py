from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from doc2dial.core.blocks import Box, Cell, Page, Run, Style
from doc2dial.core.document import Document, Fact, Section, Span
from doc2dial.core.errors import LimitError
from doc2dial.store import documents, extractions, lookup, state
from doc2dial.store.records import Record, Stamps
from tests.support.library import on_both

STAMPS = Stamps("r", "s", "f")

words = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\x00"), max_size=12)
small, points = st.integers(0, 12), st.floats(0, 900)
spans = st.builds(Span, small, small)
runs = st.builds(
    Run, small, small, st.builds(Style, words, points, colour=small), st.none() | st.builds(Box, small, *[points] * 4)
)
tables = st.tuples(st.tuples(st.builds(Cell, *[small] * 6)))
sections = st.builds(Section, st.just(0), st.tuples(words), words, runs=st.tuples(runs), tables=tables | st.just(()))
facts = st.builds(Fact, words, words, st.just(0), spans, spans, st.none() | words, st.floats(0, 1), st.none() | spans)
pages = st.tuples(st.builds(Page, points, points, st.booleans()))


@pytest.fixture
def store(empty):
    database = empty._access.storage.database
    with database.write() as connection:
        documents.add(connection, [Record(state.take_numbers(connection)[0], "a.md", "default")])
    return database


@on_both
@given(document=st.builds(Document, words, words, st.tuples(sections), pages, st.tuples(facts, facts)))
def test_a_document_comes_back_as_it_went_in(store, document):
    with store.write() as connection:
        key = extractions.add(connection, 1, "file", document, document.facts[:1], STAMPS)
    with store.read() as connection:
        assert extractions.load(connection, key) == document
        assert extractions.found_facts(connection, key) == document.facts[:1]


@on_both
def test_text_that_a_database_refuses_keeps_its_offsets(store):
    document = Document("a.md", "A\x00", (Section(0, ("1\x00",), "a\x00b\ud800c"),))
    with store.write() as connection:
        key = extractions.add(connection, 1, "file", document, (), STAMPS)
        assert extractions.load(connection, key).sections[0].text == "a\ufffdb\ufffdc"


@on_both
def test_a_failed_transaction_leaves_nothing_and_a_reader_sees_one_moment(store):
    with pytest.raises(KeyError), store.write() as connection:
        documents.add(connection, [Record(2, "b.md", "default")])
        raise KeyError
    with store.read() as reader:
        (record,) = documents.everything(reader)
        with store.write() as connection:
            documents.change(connection, record, replace(record, name="c.md"))
        assert documents.everything(reader) == [record]


@on_both
def test_writers_at_once_never_take_the_same_number(store):
    def take(_):
        with store.write() as connection:
            return state.get(connection).last_number, state.take_numbers(connection)[0]

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(take, range(20))) == [(number, number + 1) for number in range(1, 21)]


@on_both
def test_searches_are_text_and_lists_of_keys_have_no_limit(library):
    assert [library.count(search) for search in ("ALDER policy", "%", "a_der", "' OR 1=1 --", "\x00")] == [
        1,
        0,
        0,
        0,
        0,
    ]
    with pytest.raises(LimitError):
        library.count("word " * 1100)
    assert [each.name for each in library.documents(offset=1, limit=5)] == ["birch.md"]
    with library._access.storage.database.read() as connection:
        assert len(lookup.editions(connection, range(70_000))) == 2
