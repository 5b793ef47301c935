"""Conversations about policies, contracts and laws, put together from the model-labelled questions in questions/.

A line `= FILE | NAME | ...` opens a script for the files whose names start with FILE, and gives loose ways to name
them; FILE may be a pattern with `*`. Each line after it is `QUESTION | WHERE`. WHERE is a few words of the section that
answers, `#` and a pattern for its heading, or `-` for no answer. A question after `+` follows on from the one before.
"""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from doc2dial.core.answer import Message
from doc2dial.core.document import Document
from doc2dial.core.text import is_chinese, sentences
from doc2dial.dialogue.language import is_product
from doc2dial.dialogue.replies import title_of
from doc2dial.evaluation.dialogue import Gold, Question
from doc2dial.retrieval.profile import squeezed
from doc2dial.training.dialogue.sets import LabelledSet

_OPENINGS = {
    False: ("In {name}, {question}", "Under {name}, {question}", "{name}: {question}", "{bare} under {name}?",
            "{bare} in {name}?", "I have a question about {name}. {question}", "{bare} with {name}?"),
    True: ("{name}，{question}", "{name}里，{question}", "按{name}，{question}", "{name}{question}",
           "想问一下{name}，{question}"),
}  # fmt: skip
_DECLINED = {False: "I could not find that.", True: "没有找到相关内容。"}
_TURNS, _RETELLINGS, _WEIGHT = 4, 2, 1.5
_SHARED_SCRIPT = 0.2  # of its questions are put to each document that it fits
_AFTER_ANOTHER, _UNNAMED, _WHOLE_SENTENCE = 0.15, 0.3, 0.4
_STANDS_ALONE = 13  # characters: a longer question about a law is clear without the law's name


class Exchange(NamedTuple):
    question: str
    gold: Gold | None
    reply: str


@dataclass(slots=True)
class Script:
    pattern: str
    names: list[str]
    threads: list[list[tuple[str, str]]] = field(default_factory=list)


def scripted_set(documents: Sequence[Document]) -> LabelledSet:
    """Conversations about the documents that have a script. The others are there to be mistaken for them."""
    chance, scripts = random.Random(0), list(_scripts())
    talks = [talk for _ in range(_RETELLINGS) for one in documents for talk in _talks(one, scripts, chance)]
    questions = []
    for talk in talks:
        earlier = chance.choice(talks)[:2] if chance.random() < _AFTER_ANOTHER else []
        messages = [message for exchange in earlier for message in _messages(exchange)]
        for exchange in talk:
            questions.append(Question((*messages, Message("user", exchange.question)), exchange.gold))
            messages += _messages(exchange)
    return LabelledSet("scripted", documents, questions, _WEIGHT)


def _scripts() -> Iterator[Script]:
    for path in sorted(Path(__file__).with_name("questions").glob("*.txt")):
        for block in path.read_text(encoding="utf-8").split("\n\n"):
            head, *lines = (line.split(" | ") for line in block.strip().split("\n"))
            script = Script(head[0].removeprefix("= "), head[1:])
            for question, where in lines:
                script.threads += [] if question.startswith("+") else [[]]
                script.threads[-1].append((question.removeprefix("+ "), where))
            yield script


def _talks(document: Document, scripts: Sequence[Script], chance: random.Random) -> Iterator[list[Exchange]]:
    fitting = [script for script in scripts if fnmatch(document.source, f"{script.pattern}*")]
    if all(script.pattern == "*" for script in fitting):
        return
    names = [name for script in fitting for name in script.names] or [document.title]
    threads = [one for script in fitting for one in script.threads if script.names or chance.random() < _SHARED_SCRIPT]
    chance.shuffle(threads)
    talk: list[Exchange] = []
    for thread in threads:
        talk += [found for question, where in thread if (found := _exchange(document, question, where, chance))]
        if talk and (len(talk) >= _TURNS or thread is threads[-1]):
            first = talk[0].question
            clear = not is_product(document.schema) and talk[0].gold and len(first) > _STANDS_ALONE
            if not (clear and chance.random() < _UNNAMED):
                opening = chance.choice(_OPENINGS[is_chinese(first)])
                first = opening.format(name=chance.choice(names), question=first, bare=first.rstrip("?"))
            yield [talk[0]._replace(question=first), *talk[1:]]
            talk = []


def _exchange(document: Document, question: str, where: str, chance: random.Random) -> Exchange | None:
    """None where the label does not fit the document as it was read."""
    declined = Exchange(question, None, _DECLINED[is_chinese(question)])
    if where == "-":
        return declined
    if where.startswith("#"):
        headed = [one for one in document.sections if one.text and re.search(where[1:], title_of(one.heading))]
        if not headed:
            mentioned = re.compile(re.sub("[#^$]", "", where))
            return None if any(mentioned.search(one.heading + one.text) for one in document.sections) else declined
        said = sentences(headed[0].text)[0].of(headed[0].text)
        gold = Gold((document.source,), (said,), tuple(one.heading for one in headed))
        return Exchange(question, gold, _quoted(said, "", chance))
    for section in document.sections:
        for said in (span.of(section.text) for span in sentences(section.text)):
            if squeezed(where) in squeezed(said):
                return Exchange(question, Gold((document.source,), (where,)), _quoted(said, where, chance))
    return None


def _quoted(sentence: str, words: str, chance: random.Random) -> str:
    """The sentence, or the part of it between commas that holds these words."""
    parts = [part.strip() for part in re.split("[,;，；]", sentence) if squeezed(words) in squeezed(part)]
    return sentence if not parts or chance.random() < _WHOLE_SENTENCE else max(parts, key=len)


def _messages(exchange: Exchange) -> list[Message]:
    return [Message("user", exchange.question), Message("assistant", exchange.reply)]
