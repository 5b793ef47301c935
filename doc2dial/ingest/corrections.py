"""Applying people's corrections to a document's outline and facts while it is extracted."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from doc2dial.core.blocks import Block
from doc2dial.core.corrections import Correction, Corrections, FactCorrection, HeadingCorrection, same_fact
from doc2dial.core.document import Document, Section, Span
from doc2dial.core.matching.parts import bare, squeezed, visible_offsets
from doc2dial.extraction.structure.outline import Heading, Outline, at_depths
from doc2dial.extraction.structure.sections import part, sections_of


def with_corrected_headings(corrections: Corrections, outline: Outline) -> Outline:
    """The outline with the heading corrections that hold in it."""
    stored = tuple(each for each in corrections.stored if isinstance(each.correction, HeadingCorrection))
    if not stored:
        return outline
    sections = sections_of(outline)
    by_start: dict[tuple[int, int], tuple[int, HeadingCorrection]] = {}
    for correction in replace(corrections, stored=stored).followed(sections):
        if isinstance(correction, HeadingCorrection) and (found := _words_in_blocks(outline, sections, correction)):
            number, words = found
            by_start[number, words.start] = words.end, correction
    blocks: list[Block] = []
    headings = []
    for block, heading in _corrected_blocks(outline, by_start):
        if heading:
            headings.append(heading._replace(block=len(blocks)))
        blocks.append(block)
    return replace(outline, blocks=tuple(blocks), headings=tuple(at_depths(headings)))


def with_corrected_facts(document: Document, corrections: Sequence[Correction | None]) -> Document:
    """The document with these corrections, which point at its own sections, applied to its facts in order."""
    of_facts = [each for each in corrections if isinstance(each, FactCorrection)]
    if not of_facts:
        return document
    facts = list(document.facts)
    for correction in of_facts:
        facts = [fact for fact in facts if not any(same_fact(fact, each) for each in correction.facts)]
        if new := correction.new:
            subject = new.subject or document.identity.name or document.title
            facts.append(replace(new, subject=subject, confidence=1.0, corrected=True))
    return replace(document, facts=tuple(sorted(facts, key=lambda fact: (fact.section, fact.object))))


def _words_in_blocks(
    outline: Outline, sections: Sequence[Section], correction: HeadingCorrection
) -> tuple[int, Span] | None:
    """The block that holds the corrected words, and their span in it."""
    index, span, in_heading = correction.place
    words, section = bare(correction.words), sections[index]
    starts = [0, *(heading.block for heading in outline.headings), len(outline.blocks)]
    first, stop = starts[index + bool(sections[0].path) :][:2]
    earlier = 0 if in_heading else squeezed(f"{section.heading}{section.text[: span.start]}").count(words)
    for number in range(first, stop):
        text = outline.blocks[number].text
        before, *pieces = squeezed(text).split(words)
        if earlier < len(pieces):
            at, offsets = len(words.join([before, *pieces[:earlier]])), visible_offsets(text)
            return number, Span(offsets[at] if at else 0, offsets[at + len(words) - 1] + 1)
        earlier -= len(pieces)
    return None


def _corrected_blocks(
    outline: Outline, by_start: dict[tuple[int, int], tuple[int, HeadingCorrection]]
) -> Iterator[tuple[Block, Heading | None]]:
    """Each block with its heading, if any. A block is split where a new heading starts inside it."""
    found = {heading.block: heading for heading in outline.headings}
    inner: dict[int, list[int]] = {}
    for (number, start), (_, correction) in sorted(by_start.items(), key=lambda item: item[0]):
        if start and correction.level is not None:
            inner.setdefault(number, []).append(start)
    for number, block in enumerate(outline.blocks):
        starts = [0, *inner.get(number, ())]
        for start, stop in zip(starts, [*starts[1:], len(block.text)], strict=True):
            heading = None if start else found.get(number)
            if (number, start) in by_start:
                end, correction = by_start[number, start]
                level = correction.level
                heading = None if level is None else Heading(number, end - start, level, correction.title)
            yield (part(block, start, stop) if number in inner else block), heading
