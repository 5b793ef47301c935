import json

import pytest
from typer.testing import CliRunner

from doc2dial.cli.main import app
from doc2dial.core.errors import LibraryError
from tests.support.library import database, empty, folder, library, policy, write  # noqa: F401

ALDER = "What is the grace period of the Alder Health Policy?"


@pytest.fixture
def run(library, monkeypatch):  # noqa: F811
    monkeypatch.setenv("DOC2DIAL_LIBRARY", str(library.settings.library))
    monkeypatch.setenv("DOC2DIAL_WORKERS", "0")
    return lambda *arguments, typed=None: CliRunner().invoke(app, list(map(str, arguments)), typed)


@pytest.fixture
def files(folder):  # noqa: F811
    return folder


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_ingest_names_what_failed_and_the_rest_go_in(run, files):
    write(files / "[red]cedar\x1b[2J.md", policy("Cedar"))
    write(files / "void.md", "")
    result = run("ingest", files, files / "absent.pdf", "--workers", 1)

    assert (result.exit_code, result.stdout) == (1, "")
    assert "void.md: The file is empty" in result.stderr and "absent.pdf: No such file" in result.stderr
    assert result.stderr.endswith("1 added, 2 unchanged, 2 failed (1 page).\n")
    assert "[red]cedar[2J.md" in run("list").stdout
    assert [each["title"] for each in lines(run("list", "cedar", "--json"))] == ["Cedar Health Policy"]
    assert [each["document"] for each in lines(run("list", "--failures", "--json"))] == ["void.md"]


def test_a_dry_run_and_a_mistyped_library_make_no_folder(run, files, tmp_path):
    result = run("ingest", files, "--library", tmp_path / "new", "--dry-run", "--json")
    assert [each["change"] for each in lines(result)] == ["added", "added"]
    assert isinstance(run("ask", ALDER, "--library", tmp_path / "new").exception, LibraryError)
    assert not (tmp_path / "new").exists()


def test_ask_prints_the_answer_with_its_place_or_as_json(run):
    assert all(part in run("ask", ALDER).stdout for part in ("30 days", "2.1 Grace period", "alder.md"))
    (answer,) = lines(run("ask", "What is the grace period?", "-d", "birch.md", "--json"))
    first = answer["results"][0]
    assert (answer["status"], first["document"], first["page"]) == ("answered", "birch.md", 1)
    assert first["path"] == ["2 Premiums", "2.1 Grace period"]
    assert first["text"][first["highlight"]["start"] : first["highlight"]["end"]] == first["highlight"]["text"]


def test_a_batch_goes_on_past_a_bad_line(run, tmp_path):
    turns = [
        ("user", "How are refunds sent under Birch?"),
        ("assistant", "By transfer."),
        ("user", "And the grace period?"),
    ]
    requests = [
        json.dumps({"id": "a", "messages": [{"role": role, "content": content} for role, content in turns]}),
        "",
        '{"id": "b", "messages": "oops"}',
        json.dumps({"id": 3, "messages": [{"role": "user", "content": "Grace period?"}], "documents": ["alder.md"]}),
    ]
    (tmp_path / "batch.jsonl").write_text("\r\n".join(requests), encoding="utf-8-sig")
    result = run("ask", "--batch", tmp_path / "batch.jsonl")

    assert [(each["id"], each["results"][0]["document"]) for each in lines(result)] == [
        ("a", "birch.md"),
        (3, "alder.md"),
    ]
    assert result.exit_code == 1 and "line 3" in result.stderr


def test_chat_pins_shows_more_and_continues(run):
    result = run("chat", typed="/pin oak.md\n/pin birch.md\nWhat is the grace period?\n/more\n")
    assert result.exit_code == 0 and "no document named oak.md" in result.stderr
    assert "45 days" in result.stdout and "30 days" not in result.stdout
    assert "Birch desk" in run("chat", "--continue", typed="How are refunds sent?\n/quit\n").stdout


def test_facts_are_listed_filtered_and_exported(run, tmp_path):
    assert [each["value"] for each in lines(run("facts", "-r", "grace_period", "--json"))] == ["30 days", "45 days"]
    assert "grace_period: 45 days  [2.1 Grace period, p. 1]" in run("facts", "-d", "birch.md").stdout
    run("facts", "-r", "grace_period", "--search", "45", "--out", tmp_path / "table.csv")
    header, row = (tmp_path / "table.csv").read_text(encoding="utf-8-sig").splitlines()
    assert header.startswith("document,title,grace_period") and row.startswith("birch.md,Birch Health Policy,45 days")


def test_diff_reindex_remove_check_backup_and_restore(run, files, tmp_path):
    run("ingest", write(files / "alder.md", policy("Alder", 60)))
    shown = run("diff", "alder.md").stdout
    assert "[-30-]{+60+} days" in shown and "grace_period: 30 days → 60 days" in shown
    assert lines(run("diff", "alder.md", "birch.md", "--json"))[0]["new"]["document"] == "birch.md"
    assert [each["version"] for each in lines(run("list", "--versions", "--json"))] == [1, 2, 1]
    assert run("reindex", "--all").stderr.endswith("2 redone (2 pages).\n")
    assert run("remove", "birch.md", "--purge", "--yes").exit_code == 0
    assert run("backup", tmp_path / "backup").exit_code == 0
    assert run("restore", tmp_path / "backup", "--library", tmp_path / "again").exit_code == 0
    assert lines(run("check", "--json", "--library", tmp_path / "again"))[0]["documents"] == 1

    next((tmp_path / "library/originals").glob("*/*")).unlink()
    checked = run("check")
    assert checked.exit_code == 1 and "alder.md: its original is missing" in checked.stdout


def test_a_purge_with_no_terminal_needs_yes(run):
    result = run("remove", "/", "--purge")
    assert "--yes" in str(result.exception) and "alder.md" in result.stderr
    assert len(lines(run("list", "--json"))) == 2


def test_move_remove_and_reinstate(run):
    assert run("move", "alder.md", "--collection", "staff").stderr.endswith("1 moved.\n")
    assert [each["document"] for each in lines(run("list", "--collection", "staff", "--json"))] == ["alder.md"]
    run("remove", "alder.md")
    assert "alder.md" in run("list", "--removed").stdout
    assert run("reinstate", "alder.md").exit_code == 0
    assert len(lines(run("list", "--json"))) == 2


def test_no_control_character_reaches_json_or_an_export(run, files, tmp_path):
    name = "cedar\x1b[2J\x9b2J\x7f.md"
    outputs = [run("ingest", write(files / name, policy("Cedar")), "--json").stdout, run("list", "--json").stdout]
    outputs.append(run("parse", files / name, "--json").stdout)
    run("facts", "--out", tmp_path / "table.csv")
    outputs.append((tmp_path / "table.csv").read_text(encoding="utf-8-sig"))
    assert all("cedar" in text and set("\x1b\x9b\x7f").isdisjoint(text) for text in outputs)
    assert json.loads(outputs[0])["name"] == name


def test_files_that_are_passed_over_are_named_with_the_reason(run, files):
    for number in range(22):
        write(files / f"clip-{number:02}.mp4", "frames")
    result = run("ingest", files)
    assert result.exit_code == 0
    assert all(part in result.stderr for part in ("cannot be read", "clip-00.mp4", "and 2 more"))
    assert "clip-21.mp4" in run("ingest", files, "--dry-run").stderr


def test_tags_filter_lists_facts_and_questions(run, files):
    write(files / "group/cedar.md", policy("Cedar", 20))
    run("ingest", files, "--tag-folders", "--tag", "health")
    run("tag", "alder.md", "--add", "retail", "--remove", "health")
    assert lines(run("tags", "--json"))[0]["tags"] == {"group": 1, "health": 2, "retail": 1}
    assert "[group, health]" in run("list").stdout
    for command in (["list"], ["facts"]):
        assert {each["document"] for each in lines(run(*command, "--tag", "group", "--json"))} == {"cedar.md"}
    assert "20 days" in run("ask", "What is the grace period?", "--tag", "group").stdout
    assert "20 days" in run("chat", "--tag", "group", typed="What is the grace period?\n").stdout


def test_a_review_table_from_creation_to_export(run, tmp_path):
    number = run("table", "create", "Grace", "-c", "period:What is the grace period?", "-d", "alder.md").stdout.strip()
    run("table", "add", number, "-c", "relation:grace_period", "--kind", "policy")
    assert "4 of 4" in run("table", "fill", "Grace").stderr
    asked, stored = (each["id"] for each in lines(run("table", "list", "--json"))[0]["columns"])
    assert "(approved)" in run("table", "approve", number, "alder.md", asked).stderr
    run("table", "correct", number, "birch.md", asked, "")
    assert "Say whether" in str(run("table", "edit", number, asked, "--type", "text").exception)
    run("table", "edit", number, stored, "--position", 1)
    assert run("table", "show", number).stdout.startswith("Grace period")
    run("table", "remove", number, "-c", stored)
    assert run("table", "show", number).stdout.splitlines()[1:] == [
        "  alder.md: 30 days  [2.1 Grace period, p. 1]  (approved)",
        "  birch.md: Not stated  (corrected)",
    ]
    run("table", "export", number, tmp_path / "out.csv")
    assert "late premium" in (tmp_path / "out.csv").read_text(encoding="utf-8")
    assert "--yes" in str(run("table", "delete", number).exception)
    run("table", "delete", number, "--yes")
    assert run("table", "list").stdout == ""
