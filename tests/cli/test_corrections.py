import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from doc2dial.cli.main import app
from tests.support.library import database, empty, folder, library, policy, write  # noqa: F401


@pytest.fixture
def run(library, monkeypatch):  # noqa: F811
    monkeypatch.setenv("DOC2DIAL_LIBRARY", str(library.settings.library))
    monkeypatch.setenv("DOC2DIAL_WORKERS", "0")
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)))


def test_a_lapsed_correction_is_reported_listed_and_undone(run, library, folder):  # noqa: F811
    (stated,) = library.facts(["grace_period"], ["alder.md"])
    key = library.correct_fact(stated.key, stated.fact, replace(stated.fact, value="15 days"))
    library.correct_heading(key, 1, title="Hospitals")
    assert "15 days (corrected" in run("ask", "What is the grace period of the Alder Health Policy?").stdout

    assert "lapsed corrections: 1" in run("ingest", write(folder / "alder.md", policy("Alder", 60))).stderr
    _, lapsed, holding = run("corrections").stdout.splitlines()
    assert "lapsed" in lapsed and "2.1 Grace period: “30 days” is grace_period, 15 days" in lapsed
    assert "holds" in holding and "“Hospitals”" in holding
    (listed,) = map(json.loads, run("corrections", "--lapsed", "--json").stdout.splitlines())
    assert (listed["old"]["value"], listed["new"]["value"]) == ("30 days", "15 days")

    assert run("corrections", "--undo", listed["id"]).exit_code == 0
    assert "no correction" in str(run("corrections", "--undo", listed["id"]).exception)
    assert run("corrections", "--lapsed").stdout == "No correction has lapsed.\n"
    assert run("corrections", "--document", "birch.md").stdout == "Nothing has been corrected.\n"


def test_diff_prints_both_headings_and_all_of_an_added_clause(run, library):  # noqa: F811
    added = "## Extras\n\n" + "These words are new. " * 30 + "The fee is $950.\n"
    library.upload("terms.md", b"# Terms\n\n## Fees\n\nPay within 7 days of the bill.\n")
    library.upload("terms.md", f"# Terms\n\n## Charges\n\nPay within 9 days of the bill.\n\n{added}".encode())
    shown = run("diff", "terms.md").stdout
    assert "changed: Fees → Charges" in shown and "Pay within [-7-]{+9+} days" in shown and "The fee is $950." in shown
