"""Whatever is done to a library, it matches one built afresh from the files that should be in it."""

import shutil
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from doc2dial.library import Library, Stage
from tests.support.library import write

TEXTS = [
    f"# {tree} Policy\n\n## Grace period\n\nA premium may be {n + 5} days late.\n" for n, tree in enumerate("ABCD")
]
places = st.sampled_from(["a.md", "b.md", "c.md", "sub/a.md", "sub/d.md"])
texts = st.sampled_from(TEXTS)


def contents(library):
    """Without file names, since any one of several equal files may answer."""
    documents = [library.document(each.key) for each in library.documents()]
    hits = sorted((hit.title, hit.path, hit.text) for hit in library.search("late premium policy", 50))
    return sorted(repr((each.title, each.sections, each.facts)) for each in documents), hits


class Keeping(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp()).resolve()
        self.files = self.root / "files"
        write(self.files / "always.md", "# Always\n\nThis keeps the folder from being empty.\n")
        self.library = Library(self.root / "library", workers=0)
        self.cited = {}

    @initialize(files=st.dictionaries(places, texts, min_size=2, max_size=4))
    def begin(self, files):
        for place, text in files.items():
            write(self.files / place, text)
        self.sync(prune=False)

    @rule(place=places, text=texts)
    def save(self, place, text):
        write(self.files / place, text)

    @rule(place=places)
    def delete(self, place):
        (self.files / place).unlink(missing_ok=True)

    @rule(old=places, new=places)
    def rename(self, old, new):
        if (self.files / old).exists():
            (self.files / "sub").mkdir(exist_ok=True)
            (self.files / old).replace(self.files / new)

    @rule(prune=st.booleans())
    def sync(self, prune):
        assert not self.library.ingest(self.files, prune=prune).failures
        self.cited |= {each.key: self.library.document(each.key) for each in self.library.documents()}

    @precondition(lambda self: self.library.count() > 1)
    @rule(position=st.integers(0, 9), purge=st.booleans())
    def remove(self, position, purge):
        editions = self.library.documents()
        doomed = editions[position % len(editions)]
        self.library.remove(doomed.key, purge=purge)
        assert doomed.title not in {hit.title for hit in self.library.search(doomed.title, 50)}
        if purge:
            self.cited = {}

    @rule(stage=st.sampled_from([None, *Stage]))
    def reindex(self, stage):
        before = contents(self.library)
        assert not self.library.reindex(stage=stage).failures
        assert contents(self.library) == before

    @rule()
    def compare(self):
        self.library.ingest(self.files, prune=True, revive=True)
        with Library(tempfile.mkdtemp(dir=self.root), workers=0) as fresh:
            fresh.ingest(self.files)
            assert contents(self.library) == contents(fresh)
        for edition in self.library.documents():
            assert edition.name == edition.origin.name
            assert self.library.original(edition.key).read_bytes() == edition.origin.read_bytes()
        assert all(self.library._access.storage.load(key) == document for key, document in self.cited.items())
        assert self.library.check().problems == []

    def teardown(self):
        try:
            self.compare()
        finally:
            self.library.close()
            shutil.rmtree(self.root)


TestKeeping = Keeping.TestCase
TestKeeping.settings = settings(max_examples=20, stateful_step_count=16)
