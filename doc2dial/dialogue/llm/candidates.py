"""Which sections a language model gets to choose from, and which parts of them. No model is run here."""

import json
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter

from doc2dial.core.answer import Excerpt, Quotation
from doc2dial.core.document import Span
from doc2dial.core.text import encodable
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.quotations import quotations_of
from doc2dial.dialogue.reply import GAP, PATH_SEPARATOR, one_line
from doc2dial.retrieval.passages import introduction
from doc2dial.retrieval.search import Match

SECTIONS = 20
SECTIONS_SHARE = 0.7  # of a request's size
_USUAL_ROOM = 19_600  # that share of the default `phrasing_size`
_TITLE_CHARACTERS = 100
_HEADING_CHARACTERS = 80
_HEADINGS = 3
_JOINT_BYTES = 8  # of the gap mark and line breaks between two passages


def sections_to_send(context: Context, matches: Sequence[Match], room: int = _USUAL_ROOM) -> tuple[Quotation, ...]:
    """The best sections of these matches, in their order, within `room` bytes as they are sent.

    Each section first gets its likeliest passage. The rest of the room goes to the likeliest other passages, so that
    likely sections are whole and long ones are cut. A passage comes with its list's lead-in or its table's header.
    """
    by_section: dict[tuple[int, int], list[Match]] = defaultdict(list)
    for match in matches:
        if match.span.end > match.span.start:
            by_section[match.key, match.section].append(match)
    best = list(by_section.values())[:SECTIONS]
    firsts = [Excerpt(*found[0][:3]) for found in best]
    others = sorted((one for found in best for one in _passages(context, found)), key=lambda one: -one[0])
    kept: dict[tuple[int, int], set[Span]] = {}
    for key, index, span in (*firsts, *(excerpt for _, excerpt in others)):
        section, spans = context.section(key, index), kept.get((key, index), set())
        if span in spans or span.end - span.start > room:
            continue
        added = {one for one in (introduction(section, span.start), span) if one} - spans
        cost = sum(size_of(one.of(section.text)) + _JOINT_BYTES for one in added)
        cost += (
            0 if spans else size_of(entry_of(SECTIONS, Quotation(key, index, context.title(key), section.path, 0, ())))
        )
        if cost <= room:
            kept[key, index] = spans | added
            room -= cost
    return quotations_of(context, (Excerpt(*place, span) for place, spans in kept.items() for span in spans))


def entry_of(number: int, candidate: Quotation) -> dict[str, object]:
    """A candidate as the model sees it."""
    headings = (one_line(heading, _HEADING_CHARACTERS) for heading in candidate.path[-_HEADINGS:])
    return {
        "section": number,
        "document": short_title(candidate.title),
        "heading": PATH_SEPARATOR.join(headings),
        "text": "\n".join(f"{GAP}\n{line.text}" if line.after_gap else line.text for line in candidate.lines),
    }


def short_title(title: str) -> str:
    return one_line(title, _TITLE_CHARACTERS)


def as_json(value: object) -> str:
    return encodable(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def size_of(value: object) -> int:
    """The bytes that a value adds to a JSON list."""
    return len(as_json(value).encode()) + 1


def _passages(context: Context, matches: Sequence[Match]) -> Iterator[tuple[float, Excerpt]]:
    """Every passage of one section with its worth: each match's probability, which fades with the distance from it."""
    key, index = matches[0].key, matches[0].section
    passages, section_of = context.corpus.passages(key).spans, attrgetter("section")
    own = passages[bisect_left(passages, index, key=section_of) : bisect_right(passages, index, key=section_of)]
    ends = [passage.end for passage in own]
    places = [(bisect_right(ends, match.span.start), match.probability) for match in matches]
    for position, passage in enumerate(own):
        worth = sum(probability / (1 + abs(position - place)) ** 2 for place, probability in places)
        yield worth, Excerpt(key, index, Span(passage.start, passage.end))
