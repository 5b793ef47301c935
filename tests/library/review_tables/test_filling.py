import time
from threading import Event, Thread

import pytest
from sqlalchemy.exc import IntegrityError

from doc2dial.core.errors import LibraryError
from doc2dial.library import Library
from doc2dial.library.review_tables import filling
from doc2dial.store.tables.review_tables import review_cells
from tests.support.library import policy, run_until_killed
from tests.support.review_tables import shown


def test_filling_goes_on_where_it_was_killed(library, table):
    code = "Library(arguments[0]).tables.open('Renewals').fill()"
    run_until_killed(code, "doc2dial.store.review_tables.replace_cells", 2, library.settings.library)
    with Library(library.settings) as restarted:
        steps = []
        restarted.tables.open(table.id).fill(steps.append)
    assert [(each.done, each.total) for each in steps] == [(2, 2)]


def test_the_background_fills_new_tables_columns_and_versions(library, table):
    def wait_for(expected, position=0):
        while shown(table, position) != expected:
            assert thread.is_alive()
            time.sleep(0.05)

    stop = Event()
    thread = Thread(target=library.keep_tables_filled, args=(stop,))
    thread.start()
    try:
        wait_for({"alder.md": ("open", "30 days"), "birch.md": ("open", "45 days")})
        library.upload("alder.md", policy("Alder", 60).encode())
        wait_for({"alder.md": ("changed", "60 days"), "birch.md": ("open", "45 days")})
        table.add_column("How long is the grace period?", "period")
        wait_for({"alder.md": ("open", "60 days"), "birch.md": ("open", "45 days")}, 1)
    finally:
        stop.set()
        thread.join()


@pytest.mark.parametrize("event", ["purge", "failure", "column removed"])
def test_what_happens_while_a_cell_is_read_costs_no_other_cell(library, table, column, monkeypatch, event):
    ask, other = filling._ask, table.add_column("How long is the grace period?", "period")

    def disturbed(context, edition, asked):
        found = ask(context, edition, asked)
        if (edition.name, asked.id) == ("alder.md", column):
            if event == "failure":
                raise LibraryError("Stored data is damaged.")
            library.remove("alder.md", purge=True) if event == "purge" else table.remove_column(column)
        return found

    monkeypatch.setattr(filling, "_ask", disturbed)
    if event == "failure":
        with pytest.raises(LibraryError):
            table.fill()
    else:
        table.fill()
    assert table.cell("birch.md", other.id)[0].cells[other.id].answer.value == "45 days"


def test_an_error_that_may_be_logged_does_not_quote_the_cell(library):
    with pytest.raises(IntegrityError) as raised, library._access.storage.database.write() as connection:
        connection.execute(review_cells.insert(), {"review_column": 1, "key": 1, "content": "a secret clause"})
    assert "secret" not in str(raised.value)
