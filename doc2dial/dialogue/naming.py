"""Which document a turn names, however loosely, and which of its words do the naming."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from doc2dial.core.document import Document, Span
from doc2dial.core.schema import Schema
from doc2dial.core.text import fold, fold_aligned
from doc2dial.dialogue.catalogue import name_words
from doc2dial.dialogue.language import cue, word_set
from doc2dial.dialogue.shelf import Shelf
from doc2dial.retrieval.recent import by_identity
from doc2dial.retrieval.terms import Word, phrase, words
from doc2dial.retrieval.wording import content, content_terms, topics_of, wording

_TITLES_TRIED, _WORDS_READ = 24, 120
# What a word adds to a name, as a share of its rarity among titles, and what a stray word inside the name costs.
_CHARACTER, _IN_ORDER, _GENERIC, _NOT_IN_TITLE = 0.4, 0.15, 0.1, 0.8
_STRAY_WORD, _STRAY_CHARACTER = 0.4, 0.2
_FIRM, _FIRM_ALONE, _MOST_OF_TITLE, _RIVAL = 0.6, 1.5, 0.75, 0.6
_WORDS_BEFORE_KIND, _KIND = 2, 0.1
_OPENING_CHARACTERS, _OPENING_HAN, _BODY_CHARACTERS = 1200, 100, 100_000
_CAPITALS_BEFORE = re.compile(r"(?<=[a-z] )(?:[A-Z][\w-]+ )+$|(?<=[a-z] )[A-Z]+-$")
_LOWER_CASE, _CAPITALISED = re.compile(r"(?<![\w@./])[a-z]+\b(?![@.]\w)"), re.compile(r"\b[A-Z][A-Za-z]{2,}")
_BREAK = re.compile(r"[,;?!:。“”《》]")


@dataclass(frozen=True, slots=True)
class Name:
    """The words that a document goes by: its title and file name, and the proper names in its opening."""

    title: frozenset[str] = frozenset()
    filed: frozenset[str] = frozenset()
    pairs: frozenset[tuple[str, str]] = frozenset()
    proper: frozenset[str] = frozenset()
    capitals: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Naming:
    """`firm` means that these words are there to name the document, and are no chance overlap with its title."""

    key: int
    score: float
    span: Span
    matched: frozenset[int]  # offsets of the telling words
    firm: bool
    kind: str  # such as "policy", if the turn has such a word after the name
    titled: bool  # the words are the title's, not those of a party
    apart: bool  # they are plainly no part of what is asked


def namings(shelf: Shelf, text: str, pool: Collection[int] = ()) -> list[Naming]:
    """Best first. The documents in `pool` are known by their opening as well as by their title."""
    said = words(text)[:_WORDS_READ]
    telling = phrase(content(text)).split()[:_WORDS_READ]
    found = []
    for key in dict.fromkeys([*pool, *shelf.catalogue.titled_like(telling, _TITLES_TRIED, shelf.keys)]):
        listing = shelf.catalogue.listings[key]
        name = _listed_name(listing.title, listing.name)
        if key in pool:
            name = _full_name(name, shelf.document(key), shelf.corpus.schemas.get(listing.schema or ""))
        naming = _naming(shelf, key, name, text, said)
        if naming := naming if naming and naming.firm else _abbreviation(key, listing.title, text) or naming:
            found.append(naming)
    return sorted(found, key=lambda naming: (-naming.score, naming.key))


def meant(found: Sequence[Naming]) -> list[Naming]:
    """Those that may be meant: near the best, with no other that fits the same words and more."""
    rivals = [one for one in found if one.score >= _RIVAL * found[0].score]
    return [one for one in rivals if not any(one.matched < other.matched for other in rivals)]


def unnamed(text: str, naming: Naming) -> str:
    """The text without the name and its lead-in: "in the Acme policy" goes, "the Acme policy" shrinks."""
    folded, (start, end) = fold_aligned(text), naming.span
    if capitals := _CAPITALS_BEFORE.search(text, 0, start):  # a brand that the document does not open with
        start = capitals.start() if capitals.start() and text[start].isascii() else start
    before, after = cue("before_name").search(folded, 0, start), cue("after_name").match(folded, end)
    head, tail = text[: before.start() if before else start], text[after.end() if after else end :]
    in_sentence = (
        text[start].isascii() and bool(head.strip() and content_terms(tail)) and not (before and before["aside"])
    )
    if in_sentence and not naming.kind and not naming.titled:
        return text  # a party to a contract, as in "what does Acme get paid?"
    kind = f" the {naming.kind}" if in_sentence and naming.kind.isascii() and naming.kind else ""
    return " ".join(f"{head}{kind} {tail}".split()).lstrip(",，:： ")


def _naming(shelf: Shelf, key: int, name: Name, text: str, said: list[Word]) -> Naming | None:
    folded, generic = fold_aligned(text), word_set("generic")
    gains = [_gain(shelf, name, text, said, position) for position in range(len(said))]
    score, first, last = _best_stretch(gains, _ends(name, said, folded))
    stretch = zip(said[first:last], gains[first:last], strict=True)
    telling = [word for word, gain in stretch if gain > 0 and word.term not in generic]
    if not telling:
        return None
    kind = _kind_after(folded, said, telling, last)
    span = Span(said[first].start, max(said[last - 1].end, kind.end() if kind else 0))
    terms, title = {word.term for word in telling}, name.title - generic
    whole = len(terms & title) >= max(_MOST_OF_TITLE * len(title), 1) and score >= _FIRM
    whole = whole and (len(terms) > 1 or not terms <= wording().vocabulary)
    proper = any(
        word.term in name.proper and (word.term in name.filed or text[word.start].isupper()) for word in telling
    )
    if shelf.catalogue.listings[key].schema:
        unusual = score >= _FIRM_ALONE and terms <= name.filed and not topics_of(span.of(text))
        firm = whole or proper or unusual or (kind is not None and score >= _FIRM)
    else:  # the title of a web page or an article is more often a topic than a name
        firm = whole or (proper and score >= _FIRM_ALONE + (kind is None) * _FIRM)
    addressed = first == 0 and score >= _FIRM and folded[span.end :].lstrip(" 》").startswith(":")  # "Acme: when...?"
    matched = frozenset(word.start for word in telling)
    titled, word = terms <= name.filed, kind[0] if kind else ""
    apart = addressed or (titled and bool(kind))
    return Naming(key, score + _KIND * bool(kind), span, matched, firm or addressed, word, titled, apart)


def _abbreviation(key: int, title: str, text: str) -> Naming | None:
    """A few characters of a Chinese title, in order and closed by its kind: 个保法 for 个人信息保护法."""
    for match in cue("abbreviation").finditer(fold_aligned(text)):
        remaining = iter(fold(title))
        if all(character in remaining for character in match["short"] + match["kind"]):
            span = Span(match.start("short"), match.end("kind"))
            return Naming(key, _FIRM, span, frozenset(range(*match.span("short"))), True, match["kind"], True, True)
    return None


def _gain(shelf: Shelf, name: Name, text: str, said: list[Word], position: int) -> float:
    word = said[position]
    term, latin = word.term, word.term.isascii()
    follows = position > 0 and (said[position - 1].term, term) in name.pairs
    leads = position + 1 < len(said) and (term, said[position + 1].term) in name.pairs
    known = term in name.filed or term in name.proper or (not latin and (follows or leads))
    known = known or (term in name.capitals and position > 0 and text[word.start].isupper())
    if term in word_set("generic"):
        return _GENERIC if known else 0
    # A model's letter, as in "Plan A" or "C款", is a name though it looks like an empty word.
    lettered = len(term) == 1 and latin and known and (follows or leads)
    known = known and (lettered or len(term) > 1 or not latin)
    if (
        not lettered
        and not (leads and not latin)
        and (term in word_set("fillers") or (latin and known and not content_terms(text[word.start : word.end])))
    ):
        return 0
    if not known:
        return -_STRAY_WORD if latin else -_STRAY_CHARACTER
    weight = (1 if latin else _CHARACTER) * (1 if term in name.filed else _NOT_IN_TITLE)
    return weight * shelf.catalogue.rarity(term) + _IN_ORDER * follows


def _ends(name: Name, said: list[Word], folded: str) -> list[bool]:
    """Whether a name cannot run on into each word: after punctuation or, in Chinese, after a word such as 条例."""
    kinds = {match.end() for match in cue("kind").finditer(folded)}
    return [True] + [
        bool(_BREAK.search(folded, before.end, word.start))
        or (before.end in kinds and not word.term.isascii() and (before.term, word.term) not in name.pairs)
        for before, word in pairwise(said)
    ]


def _best_stretch(gains: list[float], ends: list[bool]) -> tuple[float, int, int]:
    best, total, first = (0.0, 0, 0), 0.0, 0
    for position, gain in enumerate(gains):
        if total <= 0 or ends[position]:
            total, first = 0.0, position
        total += gain
        if total > best[0]:
            best = total, first, position + 1
    return best


def _kind_after(folded: str, said: list[Word], telling: list[Word], last: int) -> re.Match[str] | None:
    """The last word such as "policy" within the name, or else the one that comes just after it."""
    reach, found = said[min(last + _WORDS_BEFORE_KIND, len(said) - 1)].start, None
    for match in cue("kind").finditer(folded, telling[0].end):
        between = folded[said[last - 1].end : match.start()]
        if match.start() > reach or (found and between) or _BREAK.search(between):
            break
        if phrase(content(between)) == phrase(between) and (match.start() < said[last - 1].end or not found):
            found = match
    return found


@lru_cache(maxsize=4096)
def _listed_name(title: str, file: str) -> Name:
    filed = name_words(title, file)
    return Name(frozenset(phrase(title).split()), frozenset(filed), frozenset(pairwise(filed)))


def _full_name(listed: Name, document: Document, schema: Schema | None) -> Name:
    opening = _opening_name(document)
    products = (fact.subject for fact in document.facts if schema and fact.relation == schema.subject)
    subjects = phrase(" ".join(products)).split()
    pairs = listed.pairs.union(pairwise(subjects), opening.pairs)
    return replace(opening, title=listed.title, filed=listed.filed.union(subjects), pairs=pairs)


@by_identity(256)
def _opening_name(document: Document) -> Name:
    """A proper name is a word of the opening that the document never prints in lower case."""
    body = "\n".join(f"{section.heading}\n{section.text}" for section in document.sections)[:_BODY_CHARACTERS]
    opening = f"{document.title}\n{body[:_OPENING_CHARACTERS]}"
    ordinary = phrase(" ".join(set(_LOWER_CASE.findall(body)))).split()
    capitals = frozenset(phrase(content(" ".join(_CAPITALISED.findall(opening)))).split()) - wording().vocabulary
    cover = "".join(section.text[:_OPENING_HAN] for section in document.sections[:1] if not section.path)
    han = [word for word in phrase(cover.partition("目")[0]).split() if not word.isascii()]
    return Name(
        pairs=frozenset(pairwise(han)), proper=capitals.difference(ordinary, word_set("generic")), capitals=capitals
    )
