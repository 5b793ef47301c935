"""Crashes, a full disk and writers at once. benchmarks/crash.py kills at many more moments."""

import os
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from doc2dial.core.errors import LibraryError
from doc2dial.ingest import flow
from doc2dial.library import Library, Stage
from doc2dial.retrieval.index.vectors import VectorIndex
from doc2dial.store import indexes
from tests.support.library import grace, names, on_both, policy, run_until_killed, write


def stock(folder, count, days=30):
    for number in range(count):
        write(folder / f"plan-{number}.md", policy(f"Plan{number}", days + number))


def environment(library):
    database = library.settings.database
    return os.environ | ({"DOC2DIAL_DATABASE": database.get_secret_value()} if database else {})


def ingesting(library, folder, **options):
    command = [sys.executable, "-m", "doc2dial", "ingest", folder, "--library", library.settings.library]
    variables = environment(library) | {"DOC2DIAL_WORKERS": "0", "PYTHONDONTWRITEBYTECODE": "1"}
    return subprocess.Popen(command, env=variables, stderr=subprocess.PIPE, text=True, **options)


def assert_whole(library, folder):
    assert library.check().problems == []
    assert names(library) == sorted(path.name for path in folder.iterdir())
    assert all(len(library._access.history(each.key)) == each.version for each in library.documents())


@pytest.mark.parametrize(
    ("function", "call", "stored"),
    [
        ("doc2dial.store.extractions.keep_vectors", 3, 2),  # inside a transaction
        ("doc2dial.retrieval.index.lexical:LexicalIndex.update", 1, 5),  # between the two indexes
    ],
)
def test_a_killed_ingest_goes_on_where_it_stopped(library, folder, function, call, stored):
    stock(folder, 4)
    write(folder / "alder.md", policy("Alder", 60))
    code = "Library(arguments[0], workers=0).ingest(arguments[1])"
    run_until_killed(code, function, call, library.settings.library, folder)

    assert "60 days" in grace(library, "Alder")
    assert library.check().problems == []
    assert library.ingest(folder).counts["unchanged"] == 1 + stored
    assert_whole(library, folder)


def test_a_full_disk_is_explained_and_loses_nothing(library, folder):
    """The limit on a file's size stands in for the disk's."""
    stock(folder, 12)
    library.close()
    limit = (library.settings.library / "library.db").stat().st_size + 50_000
    process = ingesting(library, folder, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    _, message = process.communicate()

    assert process.returncode == 1
    assert "disk is full" in message and "Traceback" not in message
    assert 2 <= library.count() < 14
    assert library.check().problems == []
    assert not library.ingest(folder).failures
    assert_whole(library, folder)


@pytest.mark.parametrize("indexed", [True, False], ids=["index in step", "index behind"])
def test_questions_are_answered_on_a_disk_with_no_room_at_all(library, folder, monkeypatch, indexed):
    if not indexed:
        monkeypatch.setattr(indexes.Indexes, "publish", lambda _: None)
    write(folder / "alder.md", policy("Alder", 60))
    stock(folder, 2)
    library.ingest(folder)
    library.close()

    question = "What is the grace period of the Alder Health Policy?"
    asked = subprocess.run(
        [sys.executable, "-B", "-m", "doc2dial", "ask", question, "--library", library.settings.library],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        capture_output=True,
        text=True,
    )
    assert ("60 days" if indexed else "30 days") in asked.stdout, asked.stderr
    assert "60 days" in grace(library, "Alder")


@on_both
def test_two_ingests_at_once_while_questions_are_asked(library, folder):
    stock(folder, 16)
    processes = [ingesting(library, folder) for _ in range(2)]
    chat = library.converse()
    chat.pin(library.find("birch.md").key)
    while True:
        assert "45 days" in chat.ask("What is the grace period?").reply
        try:
            if all(process.wait(0.3) is not None for process in processes):
                break
        except subprocess.TimeoutExpired:
            continue

    assert [(process.communicate()[1].count("failed"), process.returncode) for process in processes] == [(0, 0)] * 2
    assert_whole(library, folder)
    assert "37 days" in grace(library, "Plan7")


@on_both
def test_a_question_does_not_wait_for_a_writer(library):
    with library._access.storage.database.write(), ThreadPoolExecutor(1) as pool:
        assert "30 days" in pool.submit(grace, library, "Alder").result()


@pytest.mark.parametrize("soonest", [0, 10**6], ids=["publishing each", "publishing at the end"])
def test_a_changing_document_answers_throughout(library, folder, monkeypatch, soonest):
    monkeypatch.setattr(indexes, "_SOONEST_SECONDS", soonest)
    write(folder / "alder.md", policy("Alder", 60))
    stock(folder, 2)
    seen = []

    def ask(_):
        with Library(library.settings) as cold:
            for asker in (library, cold):
                seen.append(asker.ask("What is the grace period?", ["alder.md"]).results[0].text)

    library.ingest(folder, progress=ask)
    library.reindex(stage=Stage.VECTORS, progress=ask)
    assert all("grace period of" in text for text in seen)
    assert "30 days" in seen[0] and "60 days" in seen[-1]


def test_a_correction_made_during_a_reindex_is_kept(library, monkeypatch):
    work, key = flow.extract_and_embed, library.find("alder.md").key

    def correct_meanwhile(job):
        monkeypatch.setattr(flow, "extract_and_embed", work)
        library.correct_heading(key, 1, title="Hospitals")
        return work(job)

    monkeypatch.setattr(flow, "extract_and_embed", correct_meanwhile)
    assert library.reindex(key, stage=Stage.READING).counts == {"redone": 1}
    assert library.document(library.find("alder.md").key).sections[1].heading == "Hospitals"


@on_both
def test_threads_upload_correct_and_converse_at_once(library):
    def visit(number):
        key = library.upload(f"plan-{number}.md", policy(f"Plan{number}", 10 + number).encode()).key
        library.correct_heading(library.find("alder.md").key, number + 1, title=f"Part {number}")
        chat = library.converse()
        chat.pin(key)
        return chat.ask("What is the grace period?").results[0].document

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(visit, range(4))) == [f"plan-{number}.md" for number in range(4)]
    sections = library.document(library.find("alder.md").key).sections
    assert [section.heading for section in sections[1:5]] == [f"Part {number}" for number in range(4)]
    assert library.check().problems == []


def test_a_changed_document_answers_if_the_disk_fills_between_the_two_indexes(library, folder, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(VectorIndex, "save", full)
    with pytest.raises(LibraryError, match="No space left"):
        library.ingest(write(folder / "alder.md", policy("Alder", 60)))
    assert "30 days" in grace(library, "Alder")
