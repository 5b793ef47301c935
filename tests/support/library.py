"""Small libraries for tests. Import the fixtures that you need into a conftest.py or a test module."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from uuid import uuid4

import pytest
from sqlalchemy import create_engine

from doc2dial.library import Library
from doc2dial.store.database import url_of


def policy(product, days=30, extra=""):
    """A short policy in Markdown, whose grace period is `days`."""
    return f"""# {product} Health Policy

This policy is a contract between the policyholder and the insurer.

## 1 Cover

We will pay the hospital bills of the insured person under the {product} plan.

## 2 Premiums

The premium is due on the first day of each year.

### 2.1 Grace period

You have a grace period of {days} days to pay a late premium.

### 2.2 Refunds

Refunds are sent by bank transfer. Ask the {product} desk for the form.

## 3 Exclusions

We do not cover cosmetic surgery.
{extra}"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def changes(report):
    return {outcome.name: outcome.change for outcome in report.outcomes}


def names(library):
    return [edition.name for edition in library.documents()]


def grace(library, product):
    """The text of the section that answers for this product's grace period."""
    answer = library.ask(f"What is the grace period of the {product} Health Policy?")
    return answer.results[0].text if answer.status == "answered" and product in answer.results[0].title else None


def section_named(document, heading):
    return next(section for section in document.sections if section.heading == heading)


@contextmanager
def empty_postgresql():
    """The URL of a new database on the server that DOC2DIAL_TEST_POSTGRES names."""
    if not os.environ.get("DOC2DIAL_TEST_POSTGRES"):
        pytest.skip("set DOC2DIAL_TEST_POSTGRES to the URL of a PostgreSQL server")
    server, name = url_of(os.environ["DOC2DIAL_TEST_POSTGRES"]), f"doc2dial_{uuid4().hex}"
    engine = create_engine(server, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            yield server.set(database=name).render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture
def postgresql():
    with empty_postgresql() as url:
        yield url


@pytest.fixture
def database(request):
    """The `database` setting: SQLite, or each kind in turn for a test marked `on_both`."""
    return request.getfixturevalue("postgresql") if getattr(request, "param", "") == "postgresql" else None


on_both = pytest.mark.parametrize("database", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture
def folder(tmp_path):
    """Two policies: Alder's grace period is 30 days, and Birch's 45."""
    write(tmp_path / "files/alder.md", policy("Alder", 30))
    write(tmp_path / "files/birch.md", policy("Birch", 45))
    return tmp_path / "files"


@pytest.fixture
def empty(tmp_path, database):
    with Library(tmp_path / "library", database=database, workers=0) as library:
        yield library


@pytest.fixture
def library(empty, folder):
    assert not empty.ingest(folder).failures
    return empty


_DOOMED = """
import os, pkgutil, signal, sys
from doc2dial import Library

code, target, call, *arguments = sys.argv[1:]
owner, _, name = target.rpartition(".")
owner, calls = pkgutil.resolve_name(owner), []
function = getattr(owner, name)

def fatal(*arguments):
    result = function(*arguments)
    calls.append(1)
    if len(calls) == int(call):
        os.kill(os.getpid(), signal.SIGKILL)
    return result

setattr(owner, name, fatal)
exec(code)
"""


def run_until_killed(code, function, call, *arguments):
    """Run `code`, which sees `Library` and `arguments`, in a process that dies as this call of `function` returns."""
    process = subprocess.run([sys.executable, "-c", _DOOMED, code, function, str(call), *arguments])
    assert process.returncode == -signal.SIGKILL
