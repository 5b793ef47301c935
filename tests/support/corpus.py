"""A small library in memory, a stand-in for retrieval, and a conversation with them."""

from dataclasses import replace

import numpy as np

from doc2dial.core.answer import Excerpt, Message
from doc2dial.core.document import Listing, Span
from doc2dial.core.values import find_values
from doc2dial.dialogue import respond
from doc2dial.dialogue.language import content_words
from doc2dial.extraction.facts import load_schemas
from doc2dial.extraction.pipeline import extract
from doc2dial.extraction.recipe import Recipe
from doc2dial.retrieval.evidence import Evidence
from doc2dial.retrieval.index import SearchIndex
from doc2dial.retrieval.passages import STORED, Embedding, Passages, introduction, searchable, split
from doc2dial.retrieval.search import Match


class WordCorpus:
    """A corpus that can be searched by words alone, so that no model is loaded. Keys count from 1."""

    embedder = None

    def __init__(self, documents, folder):
        self.schemas = load_schemas(())
        self._documents = dict(enumerate(documents, 1))
        self.listings = {
            key: Listing(key, one.source, one.title, 1, one.schema, identity=one.identity)
            for key, one in self._documents.items()
        }
        self.index = SearchIndex(folder)
        self.index.sync(self.listings.keys, self.document, self.passages)

    def document(self, key):
        return self._documents[key]

    def passages(self, key):
        spans = split(self._documents[key])
        return Passages(spans, [Embedding(np.full(4, 0.5, STORED).tobytes())] * len(spans))

    def facts(self, relation, within):
        return [(key, fact) for key in within for fact in self._documents[key].facts if fact.relation == relation]

    def relist(self, key, **changes):
        self.listings = self.listings | {key: replace(self.listings[key], **changes)}


def evidence_by_words(corpus, query, within, options):
    """Ranks by the share of the query's words that a passage has, and is sure from a half."""
    wanted = content_words(query.text)
    scored = []
    for key in sorted(within):
        document = corpus.document(key)
        for passage in split(document):
            if (key, passage.section) not in query.rejected and passage.end:
                held = wanted & content_words(searchable(document, passage))
                headed = wanted & content_words(document.sections[passage.section].heading)
                share = len(held) / max(len(wanted), 1)
                scored.append(((share, key in query.focus, len(headed)), key, passage))
    scored.sort(key=lambda row: row[0], reverse=True)
    if not scored:
        return Evidence()
    matches = [Match(key, one.section, Span(one.start, one.end), score[0]) for score, key, one in scored[:20]]
    key, index, span, share = matches[0]
    section = corpus.document(key).sections[index]
    values = [Span(span.start + a, span.start + b) for (a, b), _, _ in find_values(span.of(section.text))]
    quoted = [Excerpt(key, index, one) for one in (introduction(section, span.start), span) if one and share]
    return Evidence(matches, tuple(quoted), values[0] if values else span, 0.9, share, share >= 0.5)


def document_of(text, name="note.md", schema="none"):
    return extract(name, text.encode(), Recipe(schema=schema))


def policy_of(title, *sections, name=None):
    """An insurance policy with these (heading, text) sections."""
    body = "".join(f"## {heading}\n\n{text}\n\n" for heading, text in (("Cover", "We pay bills."), *sections))
    return document_of(f"# {title}\n\n{body}", name or f"{title.split()[0].lower()}.md", "insurance")


def corpus_of(documents, folder):
    return WordCorpus(documents, folder / "index")


def marked(answer):
    first = answer.results[0]
    return first.highlight.of(first.text)


def where(answer):
    return answer.results[0].document, answer.results[0].path[-1]


def cells(answer):
    """The first word of each row's title, and the row's value, stance or finding."""
    return {row.title.split()[0]: row.value or row.stance or row.finding for row in answer.rows}


class Talk:
    """`talk("...")` asks with the last answer's state, and checks that the history as text gives the same answer."""

    def __init__(self, corpus, **options):
        self.corpus = corpus
        self.options = options
        self.messages = []
        self.state = None

    def __call__(self, question):
        self.messages.append(Message("user", question))
        answer = respond(self.corpus, self.messages, **self.options)
        if self.state:
            assert respond(self.corpus, self.messages[-1:], state=self.state, **self.options) == answer
        self.messages.append(Message("assistant", answer.reply))
        self.state = answer.state
        return answer
