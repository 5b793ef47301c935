import pytest

from doc2dial.core.errors import AccessError, InputError, NotFoundError
from doc2dial.core.viewer import Viewer
from doc2dial.library import Filter
from tests.support.library import on_both, policy, write


def tags(library):
    return {each.name: each.tags for each in library.documents()}


def matching(library, **fields):
    return [each.name for each in library.documents(within=Filter(**fields))]


@on_both
def test_tags_outlive_a_new_version_and_go_with_a_purge(library, folder):
    assert library.tag("alder.md", add=["Retail", " 2024  renewal,个人"]) == 1
    assert library.tag(folder, add=["retail"]) == 1
    write(folder / "alder.md", policy("Alder", 60))
    library.ingest(folder)
    assert tags(library) == {"alder.md": ("2024 renewal", "Retail", "个人"), "birch.md": ("Retail",)}
    assert library.facets().tags == {"2024 renewal": 1, "Retail": 2, "个人": 1}
    library.tag("birch.md", remove=["RETAIL"])
    assert [(each.action, each.detail) for each in library.activity("birch", limit=1)] == [("untagged", "Retail")]
    library.remove("alder.md", purge=True)
    library.ingest(folder, revive=True)
    assert tags(library) == {"alder.md": (), "birch.md": ()}


def test_tags_from_folders_follow_a_moved_file_and_leave_those_given_by_hand(empty, tmp_path):
    root = tmp_path / "files"
    alder = write(root / "Retail/2024/alder.md", policy("Alder"))
    write(root / "birch.md", policy("Birch"))
    empty.ingest(root)
    assert tags(empty) == {"alder.md": (), "birch.md": ()}
    empty.ingest(root, tags=["health"], tag_folders=True)
    assert tags(empty) == {"alder.md": ("2024", "health", "Retail"), "birch.md": ("health",)}
    alder.rename(write(root / "Group, large/alder.md", ""))
    empty.ingest(root, tag_folders=True)
    empty.upload("acme/cedar.md", policy("Cedar").encode(), tags=["new"], tag_folders=True)
    assert tags(empty) == {"alder.md": ("Group large", "health"), "birch.md": ("health",), "cedar.md": ("acme", "new")}


@on_both
def test_copies_share_their_tags(empty, tmp_path):
    for name in ("hr", "legal"):
        write(tmp_path / f"files/{name}/alder.md", policy("Alder"))
    empty.ingest(tmp_path / "files", tag_folders=True)
    (alder,) = empty.documents()
    assert alder.tags == ("hr", "legal")
    empty.tag(alder.key, remove=["hr", "legal"])
    assert tags(empty) == {"alder.md": ()}


def test_each_field_of_a_filter(library):
    library.tag("alder.md", add=["retail", "north"])
    library.tag("birch.md", add=["retail"])
    library.rename("alder.md", publisher="Alder Mutual Ltd", date="2023")
    library.rename("birch.md", date="2024-05-20")
    library.upload("manual.md", b"# Kettle User Manual\n\n## Descaling\n\nUse vinegar.\n")
    assert matching(library, tags=["Retail"]) == ["alder.md", "birch.md"]
    assert matching(library, tags=["retail", "north"]) == matching(library, publisher="alder mutual") == ["alder.md"]
    assert matching(library, kind="Manual") == ["manual.md"]
    assert matching(library, since="2023-06") == ["alder.md", "birch.md"]
    assert matching(library, since="2024", until="2024-05") == ["birch.md"]
    assert matching(library, since="2024-05-21") == matching(library, collection="other") == []
    assert library.count(within=Filter(until="2023-01-01")) == 1
    with pytest.raises(InputError, match="not a date"):
        Filter(since="May")


def test_a_filter_limits_questions_searches_facts_and_conversations(library):
    library.tag("birch.md", add=["group"])
    group, question = Filter(["group"]), "What is the grace period?"
    assert "45 days" in library.ask(question, group).results[0].text
    assert {each.document for each in library.search("grace period", within=group)} == {"birch.md"}
    assert {each.document for each in library.facts(within=group)} == {"birch.md"}
    chat = library.converse()
    chat.ask("What is the grace period of the Alder Health Policy?")
    chat.narrow(group)
    assert {each.document for each in library.converse(chat.id).ask(question).results} == {"birch.md"}
    with pytest.raises(NotFoundError, match="matches the filter"):
        library.ask(question, Filter(["none"]))
    with pytest.raises(NotFoundError, match="matches the filter"):
        library.narrowed(["alder.md"], group)


def test_a_reader_neither_tags_nor_learns_the_tags_of_other_collections(library):
    library.move("birch.md", collection="board")
    library.tag("birch.md", add=["merger"])
    reader = library.seen_by(Viewer("rae", collections=frozenset({"default"})))
    assert reader.facets().tags == {} and matching(reader, tags=["merger"]) == []
    with pytest.raises(AccessError):
        reader.tag("alder.md", add=["mine"])


@pytest.mark.parametrize("add", [["x" * 61], ["a\x1b[2J"], [str(number) for number in range(51)]])
def test_tags_past_the_limits_are_refused(library, add):
    with pytest.raises(InputError):
        library.tag("alder.md", add=add)
    assert library.facets().tags == {}


def test_a_filter_reads_tags_as_they_are_typed_and_refuses_what_could_never_be_meant():
    assert Filter([" a  b,c", ""]).tags == ("a b", "c") and not Filter([""]).narrows
    bad = ({"since": "2025", "until": "2024-05"}, {"publisher": "x" * 201}, {"tags": "a," * 51}, {"kind": "\ud800"})
    for fields in bad:
        with pytest.raises(InputError):
            Filter(**fields)
