"""Whatever is done to a library, it matches one built afresh from its files, and no reader sees beyond their grants."""

import shutil
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from doc2dial.library import Library, Stage
from doc2dial.retrieval.passages import searchable
from doc2dial.retrieval.terms import terms
from tests.support.library import write

# A document's title begins with the collection whose folder it was saved in.
COLLECTIONS = ("default", "staff")
collections = st.sampled_from(COLLECTIONS)
places = st.sampled_from(["a.md", "b.md", "c.md", "sub/a.md", "sub/d.md", "other/a.md"])
texts = st.integers(0, 3)
FOLDER_NAMES = {"default": ["files", "shop"], "staff": ["hr", "people", "{default}/hr", "{default}/people"]}


def indexed(library):
    """The title and text of each passage that a question can reach."""
    corpus = library._access.corpus()
    hits = corpus.index.by_words(dict.fromkeys(terms("late premium folder"), 1), 100, corpus.listings)
    found = [(corpus.document(hit.key), corpus.passages(hit.key).spans[hit.passage]) for hit in hits]
    return sorted((document.title, searchable(document, span)) for document, span in found)


def contents(library):
    """Without file names, since any one of several equal files may answer."""
    documents = [library.document(each.key) for each in library.documents()]
    return sorted(repr((each.title, each.sections, each.facts)) for each in documents), indexed(library)


class Keeping(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp()).resolve()
        self.folders = {"default": self.root / "files", "staff": self.root / "hr"}
        self.library = Library(self.root / "library", workers=0)
        self.cited = {}

    @initialize(files=st.lists(st.tuples(collections, places, texts), min_size=3, max_size=5))
    def begin(self, files):
        for file in files:
            self.save(*file)
        for collection, folder in self.folders.items():
            write(folder / "always.md", f"# {collection} Always\n\nThis keeps the folder from being empty.\n")
            self.library.ingest(folder, collection)
        self.library.accounts.add("ruth", "a long enough password", collections=["default"])

    @rule(collection=collections, place=places, text=texts)
    def save(self, collection, place, text):
        policy = f"# {collection} {'ABCD'[text]} Policy\n\n## Grace period\n\nA premium may be {text + 5} days late.\n"
        write(self.folders[collection] / place, policy)

    @rule(collection=collections, place=places)
    def delete(self, collection, place):
        (self.folders[collection] / place).unlink(missing_ok=True)

    @rule(collection=collections, old=places, new=places)
    def rename(self, collection, old, new):
        old, new = self.folders[collection] / old, self.folders[collection] / new
        if old.exists():
            new.parent.mkdir(exist_ok=True)
            old.replace(new)

    @rule(collection=collections)
    def swap_subfolders(self, collection):
        for old, new in (("sub", "aside"), ("other", "sub"), ("aside", "other")):
            if (self.folders[collection] / old).exists():
                (self.folders[collection] / old).rename(self.folders[collection] / new)

    @rule(collection=collections, choice=st.integers(0, 3))
    def move_folder(self, collection, choice):
        """The private folder may move into the public one, and out of it."""
        name = FOLDER_NAMES[collection][choice % len(FOLDER_NAMES[collection])]
        old, new = self.folders[collection], self.root / name.format(default=self.folders["default"].name)
        old.rename(new)
        for each, folder in self.folders.items():
            self.folders[each] = new / folder.relative_to(old) if folder.is_relative_to(old) else folder

    @rule(collection=collections, prune=st.booleans())
    def sync(self, collection, prune):
        assert not self.library.ingest(self.folders[collection], prune=prune).failures
        self.cited |= {each.key: self.library.document(each.key) for each in self.library.documents()}

    @rule(collection=collections)
    def grant_or_revoke(self, collection):
        accounts = self.library.accounts
        (accounts.revoke if collection in accounts.user("ruth").collections else accounts.grant)("ruth", [collection])

    @precondition(lambda self: self.library.count("policy"))
    @rule(position=st.integers(0, 9), purge=st.booleans())
    def remove(self, position, purge):
        editions = self.library.documents("policy")
        doomed = editions[position % len(editions)]
        self.library.remove(doomed.key, purge=purge)
        listed = self.library._access.corpus().listings.values()
        assert doomed.file not in {
            self.library.edition(each.key).file for each in listed if each.collection == doomed.collection
        }
        if purge:
            self.cited = {}

    @rule(stage=st.sampled_from([None, *Stage]))
    def reindex(self, stage):
        before = contents(self.library)
        assert not self.library.reindex(stage=stage).failures
        assert contents(self.library) == before

    @invariant()
    def the_reader_sees_only_what_is_granted(self):
        ruth = self.library.accounts.user("ruth")
        seen = self.library.seen_by(ruth)
        versions = [version for each in seen.documents() for version in seen.versions(each.key)]
        titles = [*(seen.document(each.key).title for each in (*versions, *seen.facts())), *dict(indexed(seen))]
        assert {title.split()[0] for title in titles} <= ruth.collections

    @rule()
    def compare(self):
        for folder in self.folders.values():
            for inner in folder.iterdir():
                if inner.is_dir() and not any(inner.iterdir()):
                    inner.rmdir()
        self.library.ingest(self.folders.values(), prune=True, revive=True)
        self.the_reader_sees_only_what_is_granted()
        with Library(tempfile.mkdtemp(dir=self.root), workers=0) as fresh:
            for collection, folder in self.folders.items():
                self.library.move(folder, collection=collection)
                fresh.ingest(folder, collection)
            assert contents(self.library) == contents(fresh)
            assert self.library.collections() == fresh.collections()
        for edition in self.library.documents():
            assert edition.name == edition.origin.name
            assert self.library.original(edition.key).read_bytes() == edition.origin.read_bytes()
        assert all(self.library._access.storage.load(key) == document for key, document in self.cited.items())
        assert self.library.check().problems == []

    def teardown(self):
        try:
            if self.library.accounts.users():
                self.compare()
        finally:
            self.library.close()
            shutil.rmtree(self.root)


TestKeeping = Keeping.TestCase
TestKeeping.settings = settings(max_examples=12, stateful_step_count=16)
