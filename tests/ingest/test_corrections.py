from dataclasses import replace

from doc2dial.core.blocks import Block
from doc2dial.core.corrections import Corrections, HeadingCorrection, StoredCorrection
from doc2dial.core.document import Span
from doc2dial.core.matching.parts import Place
from doc2dial.extraction.structure.outline import Heading, Outline
from doc2dial.extraction.structure.sections import sections_of
from doc2dial.ingest.corrections import with_corrected_headings


def test_a_line_inside_a_block_becomes_a_heading():
    outline = Outline((Block("Care"), Block("Scale builds up.\nScale: use vinegar.")), (Heading(0, 4, 1),))
    stored = StoredCorrection(1, 1, HeadingCorrection(Place(0, Span(17, 22)), "Scale", 2), "", None)
    sections = sections_of(with_corrected_headings(Corrections((stored,), {1: sections_of(outline)}), outline))
    assert [(each.path, each.text) for each in sections] == [
        (("Care",), "Scale builds up."),
        (("Care", "Scale"), "use vinegar."),
    ]


def test_a_run_in_heading_stays_removed_when_a_namesake_ends_in_a_full_stop():
    blocks = tuple(map(Block, ["Fees.", "Pay monthly in advance.", "Fees. Pay monthly in advance, or yearly."]))
    outline = Outline(blocks, (Heading(0, 5, 1), Heading(2, 4, 1)))
    removal = HeadingCorrection(Place(1, Span(0, 4), in_heading=True), "Fees", None)
    stored, sections = StoredCorrection(1, 1, removal, "", None), sections_of(outline)
    for _ in range(2):  # the second time, it points at the body text that it made
        corrections = Corrections((stored,), {1: sections})
        sections = sections_of(with_corrected_headings(corrections, outline))
        assert [each.heading for each in sections] == ["Fees."]
        stored = replace(stored, correction=corrections.followed(sections)[0])
