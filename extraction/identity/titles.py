"""Choose a document's title from its cover lines, running headers, metadata, file name and running text."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple

from doc2dial.core.document import Document
from doc2dial.core.text import WORD, fold, is_chinese, letters, width
from doc2dial.extraction.facts.names import tidy
from doc2dial.extraction.identity.name_evidence import NameEvidence, file_words
from doc2dial.extraction.identity.organisations import is_organisation
from doc2dial.extraction.identity.phrases import (
    USUAL_BYTES,
    bare_title,
    contains,
    could_be_title,
    is_talk,
    says_little,
)
from doc2dial.extraction.identity.self_references import own_names, run_in_titles
from doc2dial.extraction.identity.subtitles import with_neighbours
from doc2dial.extraction.identity.words import (
    KIND,
    LATIN_WORD,
    PRODUCTS,
    ends_in_kind,
    is_generic,
    is_proper,
    kind_of,
    telling,
)

# What each sign adds to a candidate's score. Signs run from 0 to 1.
_WEIGHTS = {
    # Where it was found.
    "largest": 3.0,
    "later_page": -2.5,
    "far_down": -1.5,
    "model": 2.0,
    "header": 2.5,
    "metadata": 2.5,
    "file": 1.5,
    "self_reference": 2.0,
    "run_in": 2.0,
    "unknown_words": -5.0,
    # What confirms it.
    "in_file_name": 2.0,
    "in_header": 1.5,
    "in_metadata": 2.0,
    "repeated": 1.5,
    # How it reads.
    "ends_in_kind": 2.0,
    "has_kind": 1.0,
    "proper": 2.0,
    "says_little": -2.0,
    "heading": -1.5,
    "description": -4.0,
    "talk": -5.0,
    "organisation": -4.0,
    "long": -4.0,
    "other_language": -2.0,
}
_LEAST_SCORE = 1.0
_SURE_SCORE = 6.0
_MANY_MENTIONS = 5
_FAR_DOWN = 12  # lines
_BOLD = 1.1  # bold type counts as this much larger
_LEAST_CONTRAST = 1.2
_EARLY = 2000  # characters; a self-reference this far into the text counts for half
_DESCRIPTION = re.compile("an? ")  # as in "A savings plan for your family"
_FORM_CODE = re.compile(r"(?<!\S)(?:\S*\d/\d\S*|\S+-\S+-\S*\d\S*|(?=\S*\d{3})[A-Z\d]{10,})(?!\S)")


class TitleCandidate(NamedTuple):
    """A possible title. `signs` are the features that its source gives it, and `lines` its positions on the cover."""

    text: str
    signs: dict[str, float]
    lines: tuple[int, ...] = ()


def titles_of(evidence: NameEvidence) -> list[str]:
    """The best title, then any others that are nearly sure too. Empty if nothing in the file reads as a title."""
    if evidence.declared and not is_generic(evidence.printed_title):
        return [evidence.printed_title]
    if evidence.is_paper and (title := _title_of_paper(evidence)):
        return [evidence.recased(title)]
    scored = sorted(((score(each, evidence), each) for each in candidates(evidence)), key=lambda pair: -pair[0])
    if not scored or scored[0][0] < _LEAST_SCORE:
        return []
    (_, best), *rest = scored
    parts = with_neighbours(best.text, best.lines, evidence.cover) if best.lines else [best.text]
    title = tidy(" ".join(map(evidence.recased, [whole] if (whole := " ".join(parts)).isupper() else parts)))
    others = [evidence.recased(other.text) for points, other in rest if points >= _SURE_SCORE]
    return [_with_file_name(title, evidence), *others]


def _title_of_paper(evidence: NameEvidence) -> str:
    """The first page's largest line, or the printed title if that contains it. Scoring would favour authors' names."""
    printed = evidence.printed_title
    lines = [line._replace(text=line.text.removesuffix(".")) for line in evidence.cover if not line.page]
    possible = (line for line in lines if could_be_title(bare_title(line.text)) or contains(printed, line.text))
    largest = max(possible, key=lambda line: round(line.size, 1), default=None)
    if not largest:
        return ""
    title = bare_title(printed if contains(printed, largest.text) else largest.text)
    return "" if says_little(title) else title.removesuffix(".")


def _with_file_name(title: str, evidence: NameEvidence) -> str:
    """Replace a generic title, such as "User Guide", with a file name that contains it: "Boat User Guide"."""
    filed = bare_title(evidence.file_name)
    adds = says_little(title) and contains(filed, title) and not says_little(filed) and could_be_title(filed)
    return evidence.recased(filed) if adds and (is_chinese(filed) or _shown(filed, evidence) == 1) else title


def stand_in(document: Document) -> str:
    """Name a file that shows no title by its file name, or by its first heading if that is only a number or code."""
    stem = PurePath(document.source).stem
    heading = next((section.heading for section in document.sections if section.path), "")
    is_code = not any(word.isalpha() for word in WORD.findall(stem))
    return heading if is_code and could_be_title(heading) else stem


def name_without_reading(title: str, stem: str) -> str:
    """Name a document of release 0.1 by its printed title or its file's name, or both if the title is generic."""
    title, filed = bare_title(title) or stem, file_words(stem)
    words = WORD.findall(telling(filed))
    if contains(title, filed) or not any(word.isalpha() and (len(word) > 2 or not word.isascii()) for word in words):
        return title
    filed = filed.title() if filed.islower() else filed
    if not could_be_title(title) or is_talk(title) or contains(filed, title):
        return filed
    return f"{filed}: {title}" if says_little(title) else title


def candidates(evidence: NameEvidence) -> list[TitleCandidate]:
    found = (*_on_cover(evidence), *_elsewhere(evidence), *_in_text(evidence))
    return [each._replace(text=text) for each in found if could_be_title(text := bare_title(each.text))]


def score(candidate: TitleCandidate, evidence: NameEvidence) -> float:
    text = candidate.text
    proper = (word for word in LATIN_WORD.findall(text) if is_proper(word) and evidence.word_counts[word] > 1)
    repeats = evidence.mentions(evidence.recased(text)) - 1 if len(WORD.findall(text)) > 1 else 0
    signs = {
        "in_file_name": _overlap(text, evidence.file_name),
        "in_header": max((_overlap(text, header) * share for header, share in evidence.headers.items()), default=0),
        "in_metadata": _overlap(text, evidence.metadata.title),
        "repeated": _clipped(repeats / _MANY_MENTIONS),
        "ends_in_kind": ends_in_kind(text),
        "has_kind": bool(KIND.search(fold(text))),
        "proper": _clipped(len(set(proper)) / 2) * (not evidence.chinese),
        "says_little": says_little(text),
        "heading": letters(text) in evidence.headings,
        "description": bool(_DESCRIPTION.match(fold(text))) and kind_of(text) in PRODUCTS,
        "talk": is_talk(text),
        "organisation": is_organisation(text),
        "long": _clipped((width(text) / USUAL_BYTES - 1) / 2),
        "other_language": text.isascii() if evidence.chinese else is_chinese(text),
    }
    return sum(_WEIGHTS[sign] * value for sign, value in (signs | candidate.signs).items())


def _on_cover(evidence: NameEvidence) -> Iterator[TitleCandidate]:
    """A candidate for each cover line, and one for the structure model's title, which may span several lines."""
    lines = {at: line for at, line in enumerate(evidence.cover) if could_be_title(bare_title(line.text))}
    rivals = [line.size for line in lines.values() if not is_talk(line.text) and not is_organisation(line.text)]
    contrast = math.log(max([*rivals, _LEAST_CONTRAST]))
    printed: dict[int, dict[str, float]] = {}
    for at, line in lines.items():
        signs = {
            "largest": _clipped(math.log(max(line.size * (_BOLD if line.bold else 1), 1)) / contrast),
            "later_page": _clipped(line.page + evidence.pictured_cover / 2),
            "far_down": _clipped(sum(other.page == line.page for other in evidence.cover[:at]) / _FAR_DOWN),
            "model": contains(evidence.printed_title, line.text),
        }
        if signs["model"] and (not printed or at - 1 in printed):
            printed[at] = signs
        yield TitleCandidate(line.text, signs, (at,))
    if contains(evidence.text[: 2 * _EARLY], evidence.printed_title):
        yield TitleCandidate(evidence.printed_title, next(iter(printed.values()), {"model": 1}), tuple(printed))


def _elsewhere(evidence: NameEvidence) -> Iterator[TitleCandidate]:
    """Candidates from running headers, the metadata and the file's name. A source cannot confirm itself."""
    for header, share in evidence.headers.items():
        yield TitleCandidate(_FORM_CODE.sub("", header), {"header": share, "in_header": 0, "repeated": 0})
    for source, witness, text in (
        ("metadata", "in_metadata", file_words(evidence.metadata.title)),
        ("file", "in_file_name", evidence.file_name),
    ):
        shown = _shown(text, evidence)
        yield TitleCandidate(text, {source: shown, witness: 0, "proper": 0, "unknown_words": shown < 0.5})


def _in_text(evidence: NameEvidence) -> Iterator[TitleCandidate]:
    """Candidates from the running text. Those that come later in it count for less."""
    for sign, names in (("self_reference", own_names(evidence.text)), ("run_in", run_in_titles(evidence.text))):
        for name in names:
            yield TitleCandidate(name, {sign: 1 / (1 + evidence.text.find(name) / _EARLY), "repeated": 0})


@lru_cache(maxsize=1024)
def _terms(text: str) -> frozenset[str]:
    """The words that are not generic, and in Chinese the pairs of characters."""
    words = WORD.findall(telling(text))
    pairs = (one + other for one, other in pairwise(words) if not one.isascii() and not other.isascii())
    return frozenset((*pairs, *(word for word in words if word.isascii() and not word.isdigit())))


def _overlap(text: str, other: str) -> float:
    """The share of the two texts' terms that both have."""
    mine, theirs = _terms(text), _terms(other)
    return 2 * len(mine & theirs) / (len(mine) + len(theirs)) if mine and theirs else 0


def _shown(name: str, evidence: NameEvidence) -> float:
    """The share of a name's words that the text has too, which is low for a code or a template's name."""
    if is_chinese(name):
        return sum(term in evidence.folded for term in _terms(name)) / max(len(_terms(name)), 1)
    words = [word.lower() for word in LATIN_WORD.findall(name)]
    return sum(word in evidence.spellings and not word.isdigit() for word in words) / max(len(words), 2)


def _clipped(value: float) -> float:
    return min(max(value, 0), 1)
