"""A small library in memory, and a conversation with it."""

from doc2dial.core.answer import Message
from doc2dial.dialogue import respond
from doc2dial.dialogue.memory import MemoryCorpus
from doc2dial.extraction.facts import load_schemas
from doc2dial.extraction.pipeline import extract
from doc2dial.extraction.recipe import Recipe


def document_of(text, name="note.md", schema="none"):
    return extract(name, text.encode(), Recipe(schema=schema))


def corpus_of(documents, folder):
    return MemoryCorpus(documents, folder / "index", load_schemas(()))


def marked(answer):
    first = answer.results[0]
    return first.highlight.of(first.text)


def where(answer):
    return answer.results[0].document, answer.results[0].path[-1]


class Talk:
    """`talk("...")` asks, with the earlier turns as history."""

    def __init__(self, corpus, **options):
        self.corpus, self.options, self.messages = corpus, options, []

    def __call__(self, question):
        self.messages.append(Message("user", question))
        answer = respond(self.corpus, self.messages, **self.options)
        self.messages.append(Message("assistant", answer.reply))
        return answer
