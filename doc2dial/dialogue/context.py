"""Everything that a turn is answered from, apart from the turn itself."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from doc2dial.core.answer import Citation, Excerpt, State
from doc2dial.core.document import Section, Span
from doc2dial.dialogue.names.directory import Directory, directory_of
from doc2dial.retrieval.corpus import Corpus
from doc2dial.retrieval.options import Options

Synonyms = Mapping[str, Sequence[str]]  # a term as documents have it, and the words that people use for it
Checked = Callable[[str, Collection[int]], Excerpt | None]  # the clause that an admin chose for a question


@dataclass(frozen=True, slots=True)
class Context:
    """`allowed` are the keys of the documents that may answer: all of the corpus, or those that are pinned."""

    corpus: Corpus
    allowed: frozenset[int]
    state: State = field(default_factory=State)
    options: Options = field(default_factory=Options)
    synonyms: Synonyms = field(default_factory=dict)
    checked: Checked | None = None

    @property
    def directory(self) -> Directory:
        return directory_of(self.corpus.listings)

    def title(self, key: int) -> str:
        return self.directory.title(key)

    def section(self, key: int, index: int) -> Section:
        return self.corpus.document(key).sections[index]

    def text(self, excerpt: Excerpt) -> str:
        return excerpt.span.of(self.section(excerpt.key, excerpt.section).text)

    def headed_text(self, excerpts: Iterable[Excerpt]) -> str:
        """The words of the excerpts, each after its section's heading."""
        return " ".join(f"{self.section(one.key, one.section).heading} {self.text(one)}" for one in excerpts)

    def cite(self, key: int, index: int, highlight: Span | None = None) -> Citation:
        section = self.section(key, index)
        highlight = highlight if highlight and highlight.end > highlight.start else None
        page = section.page_at(highlight.start) if highlight else section.page
        listing = self.corpus.listings[key]
        return Citation(key, index, listing.name, listing.title, section.path, page, section.text, highlight)


def allowed_keys(corpus: Corpus, within: Collection[int] | None) -> frozenset[int]:
    keys = directory_of(corpus.listings).keys
    return keys if within is None else keys.intersection(within)
