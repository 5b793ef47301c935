"""Which document a turn names, however loosely, and which of its words do the naming."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from doc2dial.core.document import Document, Span
from doc2dial.core.text import fold_aligned
from doc2dial.dialogue.catalogue import name_words
from doc2dial.dialogue.language import cue, word_set
from doc2dial.dialogue.shelf import Shelf
from doc2dial.retrieval.recent import Recent
from doc2dial.retrieval.terms import Word, phrase, words
from doc2dial.retrieval.wording import content, content_terms, topics_of, wording

_TITLES_TRIED, _WORDS_READ = 24, 120
# What a word adds to a name, as a share of its rarity among titles, and what a stray word inside the name costs.
_CHARACTER, _IN_ORDER, _GENERIC, _NOT_IN_TITLE = 0.4, 0.15, 0.1, 0.8
_STRAY_WORD, _STRAY_CHARACTER = 0.4, 0.2
_FIRM, _FIRM_ALONE, _MOST_OF_TITLE, _RIVAL = 0.6, 1.5, 0.75, 0.6
_WORDS_BEFORE_KIND = 2
_OPENING_CHARACTERS, _OPENING_HAN, _BODY_CHARACTERS = 1200, 60, 100_000
_BREAK = re.compile(r"[,;?!:。]")


@dataclass(frozen=True, slots=True)
class Name:
    """The words that a document goes by: its title and file name, and the proper names in its opening."""

    title: frozenset[str]
    filed: frozenset[str]
    pairs: frozenset[tuple[str, str]]
    proper: frozenset[str] = frozenset()
    document: Document | None = None


@dataclass(frozen=True, slots=True)
class Naming:
    """`firm` means that these words are there to name the document, and are no chance overlap with its title."""

    key: int
    score: float
    span: Span
    matched: frozenset[int]  # offsets of the telling words
    firm: bool
    has_kind: bool


def namings(shelf: Shelf, text: str, pool: Collection[int] = ()) -> list[Naming]:
    """Best first. The documents in `pool` are known by their opening as well as by their title."""
    said = words(text)[:_WORDS_READ]
    telling = phrase(content(text)).split()[:_WORDS_READ]
    found = []
    for key in dict.fromkeys([*pool, *shelf.catalogue.titled_like(telling, _TITLES_TRIED, shelf.keys)]):
        listing = shelf.catalogue.listings[key]
        name = _listed_name(listing.title, listing.name)
        if key in pool:
            name = _full_name(name, shelf.document(key))
        if naming := _naming(shelf, key, name, text, said):
            found.append(naming)
    return sorted(found, key=lambda naming: (-naming.score, naming.key))


def meant(found: Sequence[Naming]) -> list[Naming]:
    """Those that may be meant: near the best, with no other that fits the same words and more."""
    rivals = [one for one in found if one.score >= _RIVAL * found[0].score]
    return [one for one in rivals if not any(one.matched < other.matched for other in rivals)]


def unnamed(text: str, spans: Iterable[Span]) -> str:
    """The text without the words that name a document, nor those that lead into them."""
    for start, end in sorted(spans, reverse=True):
        folded = fold_aligned(text)
        before, after = cue("before_name").search(folded, 0, start), cue("after_name").match(folded, end)
        text = f"{text[: before.start() if before else start]} {text[after.end() if after else end :]}"
    return " ".join(text.split()).lstrip(",，:： ")


def _naming(shelf: Shelf, key: int, name: Name, text: str, said: list[Word]) -> Naming | None:
    gains = [_gain(shelf, name, text, said, position) for position in range(len(said))]
    score, first, last = _best_stretch(gains, said, fold_aligned(text))
    generic = word_set("generic")
    stretch = zip(said[first:last], gains[first:last], strict=True)
    telling = [word for word, gain in stretch if gain > 0 and word.term not in generic]
    if not telling:
        return None
    span = Span(said[first].start, said[last - 1].end)
    kind_end = _kind_after(text, said, telling[-1], last)
    terms = {word.term for word in telling}
    title = name.title - generic
    whole = len(terms & title) >= max(_MOST_OF_TITLE * len(title), 1) and score >= _FIRM
    proper = any(word.term in name.proper and (word.term in title or _capital(text, word)) for word in telling)
    unusual = score >= _FIRM_ALONE and not topics_of(span.of(text))
    firm = whole or proper or unusual or (kind_end is not None and score >= _FIRM)
    span = Span(span.start, max(span.end, kind_end or 0))
    return Naming(key, score, span, frozenset(word.start for word in telling), firm, kind_end is not None)


def _gain(shelf: Shelf, name: Name, text: str, said: list[Word], position: int) -> float:
    word = said[position]
    term, latin = word.term, word.term.isascii()
    follows = position > 0 and (said[position - 1].term, term) in name.pairs
    leads = position + 1 < len(said) and (term, said[position + 1].term) in name.pairs
    known = term in name.filed or term in name.proper or (not latin and (follows or leads))
    if term in word_set("generic"):
        return _GENERIC if known else 0
    # A model's letter, as in "Plan A" or "C款", is a name though it looks like an empty word.
    lettered = len(term) == 1 and latin and known and (follows or leads)
    if not lettered and (
        term in word_set("fillers") or (latin and known and not content_terms(text[word.start : word.end]))
    ):
        return 0
    if not known:
        return -_STRAY_WORD if latin else -_STRAY_CHARACTER
    weight = (1 if latin else _CHARACTER) * (1 if term in name.filed else _NOT_IN_TITLE)
    return weight * shelf.catalogue.rarity(term) + _IN_ORDER * follows


def _best_stretch(gains: list[float], said: list[Word], folded: str) -> tuple[float, int, int]:
    best, total, first = (0.0, 0, 0), 0.0, 0
    for position, gain in enumerate(gains):
        if total <= 0 or _BREAK.search(folded, said[position - 1].end, said[position].start):
            total, first = 0.0, position
        total += gain
        if total > best[0]:
            best = total, first, position + 1
    return best


def _kind_after(text: str, said: list[Word], last_telling: Word, last: int) -> int | None:
    """Where the word such as "policy" ends that closes the name or comes just after it."""
    folded = fold_aligned(text)
    reach = said[min(last + _WORDS_BEFORE_KIND, len(said) - 1)].start
    for match in cue("kind").finditer(folded, said[max(said.index(last_telling) - 1, 0)].start):
        between = folded[said[last - 1].end : match.start()]
        if match.start() > reach or _BREAK.search(between) or phrase(content(between)) != phrase(between):
            break
        if match.end() >= last_telling.end:
            return match.end()
    return None


def _capital(text: str, word: Word) -> bool:
    return text[word.start].isupper()


@lru_cache(maxsize=4096)
def _listed_name(title: str, file: str) -> Name:
    filed = name_words(title, file)
    return Name(frozenset(phrase(title).split()), frozenset(filed), frozenset(pairwise(filed)))


_full_names = Recent[Name](512)


def _full_name(listed: Name, document: Document) -> Name:
    def make() -> Name:
        body = "\n".join(f"{section.heading}\n{section.text}" for section in document.sections)[:_BODY_CHARACTERS]
        opening = f"{document.title}\n{body[:_OPENING_CHARACTERS]}"
        ordinary = set(phrase(" ".join(set(re.findall(r"(?<![\w@./])[a-z]+\b(?![@.]\w)", body)))).split())
        capitals = set(phrase(content(" ".join(re.findall(r"\b[A-Z][A-Za-z]{2,}", opening)))).split())
        proper = capitals - ordinary - wording().vocabulary - word_set("generic")
        subjects = " ".join({fact.subject for fact in document.facts})
        han = [word for word in phrase(f"{subjects} {body[:_OPENING_HAN]}").split() if not word.isascii()]
        return Name(listed.title, listed.filed, listed.pairs | set(pairwise(han)), frozenset(proper), document)

    return _full_names.get((id(document), listed), make)
