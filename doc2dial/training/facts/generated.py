"""Sentences made from a schema's examples and from `wordings.toml`, for the relations that nobody has labelled."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from doc2dial.core.document import Span
from doc2dial.core.schema import Relation, Schema
from doc2dial.core.text import is_chinese
from doc2dial.core.values import QUANTITIES
from doc2dial.extraction.facts.tagger import SUBJECT
from doc2dial.synthetic.vocabulary import Vocabulary

_EACH_EXAMPLE = 60
_NO_RELATION = "none"
_WITH_ANOTHER = 0.5
_WITH_SUBJECT = 0.25
_NUMBERS = {"digit": (2, 9), "small": (10, 28), "year": (1995, 2030)}
_SLOT = re.compile(r"\{(\w+)\}")
_MARKED = re.compile(r"⟦([^|]+)\|([^⟧]*)⟧")
_FROM_CUES = {"en": ("The {cue} is {value}.", "{cue}: {value}"), "zh": ("{cue}为{value}。", "{cue}：{value}")}


class Sentence(NamedTuple):
    """`spans` are labelled as the tagging scheme has it."""

    text: str
    spans: list[tuple[str, Span]]


def templates(relation: Relation, language: str) -> list[str]:
    """Return the relation's example sentences. If it has only cues, make plain statements from those."""
    if relation.type not in QUANTITIES:
        return []
    written = [example for example in relation.examples if "{value}" in example]
    if not written and not relation.patterns:
        written = [form.replace("{cue}", cue) for cue in relation.cues for form in _FROM_CUES[_language(cue)]]
    return [template for template in written if _language(template.replace("{value}", "")) == language]


def generate(schema: Schema, language: str, random: Random) -> Iterator[Sentence]:
    parts, vocabulary = _table("generated.toml")[language], Vocabulary(language, "common", random)
    relations = {relation.name: relation for relation in schema.relations if templates(relation, language)}
    choices = [(name, template, False) for name in relations for template in templates(relations[name], language)]
    for name, wordings in _table("wordings.toml").get(schema.family, {}).items():
        if relations and name in (*relations, _NO_RELATION):
            choices += [(name, one, True) for one in wordings if _language(_SLOT.sub("", one)) == language]

    def stated(name: str, template: str, has_choices: bool) -> str:
        template = vocabulary.fill(template).strip() if has_choices else template
        if name == _NO_RELATION:
            return _SLOT.sub(lambda slot: _filled(slot[1], parts, random), template)
        return template.replace("{value}", f"⟦O-{name}|{_filled(relations[name].type, parts, random)}⟧")

    for choice in choices * _EACH_EXAMPLE:
        text = stated(*choice)
        if random.random() < _WITH_ANOTHER:
            text = text.rstrip(".。") + random.choice(parts["joints"]) + stated(*random.choice(choices))
        if random.random() < _WITH_SUBJECT:
            frame = random.choice(parts["about"]).replace("{sentence}", text.rstrip(".。"))
            text = frame.replace("{subject}", f"⟦{SUBJECT}|{_filled('subjects', parts, random)}⟧")
        yield _unmarked(random.choice(parts["openings"]) + text)


def _table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def _language(text: str) -> str:
    return "zh" if is_chinese(text) else "en"


def _filled(slot: str, parts: dict[str, Any], random: Random) -> str:
    if slot in _NUMBERS:
        return str(random.randint(*_NUMBERS[slot]))
    return _SLOT.sub(lambda inner: _filled(inner[1], parts, random), str(random.choice(parts[slot])))


def _unmarked(marked: str) -> Sentence:
    spans = []
    while match := _MARKED.search(marked):
        spans.append((match[1], Span(match.start(), match.start() + len(match[2]))))
        marked = marked[: match.start()] + match[2] + marked[match.end() :]
    return Sentence(marked, spans)
