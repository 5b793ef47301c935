import json
from difflib import SequenceMatcher
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from doc2dial.cli.evaluate import app
from doc2dial.core.document import Section
from doc2dial.core.errors import InputError
from doc2dial.evaluation.labelled import LabelledDocument
from doc2dial.evaluation.structure import compare, evaluate_structure
from doc2dial.extraction.readers import read
from doc2dial.extraction.structure import build_document
from doc2dial.samples import write_samples

TRUTH = "## Cover\n### Fire\nWe pay for smoke.\n### Theft\nLock up.\n## Claims\nCall us."


def sections(markdown):
    return build_document(read("a.md", markdown.encode())).sections


def test_the_truth_scores_in_full():
    assert compare(sections(TRUTH), sections(TRUTH)) == ((7, 7, 7), (4, 4, 4), (4, 4, 4), (4, 4, 4), 1)


def test_a_heading_at_the_wrong_level_loses_its_relation_but_not_its_section():
    scores = compare(sections(TRUTH.replace("### Theft", "## Theft")), sections(TRUTH))
    assert scores[:4] == ((6, 7, 7), (3, 4, 4), (3, 4, 4), (4, 4, 4))
    assert scores.teds == pytest.approx(1 - 2 / 5)


def test_a_missed_heading_spoils_the_section_before_it():
    scores = compare(sections(TRUTH.replace("### Theft\n", "\nTheft\n\n")), sections(TRUTH))
    assert (scores.relation_f1, scores.heading_f1) == ((5, 7, 7), (3, 3, 4))
    assert scores.section_f1.matched == pytest.approx(2 + (1 + 2 * 4 / (7 + 4)) / 2)
    assert scores.teds == pytest.approx(1 - 1 / 5)


def test_labels_that_are_not_on_the_page_are_misses():
    scores = compare(sections(TRUTH), sections(TRUTH), unplaced=1)
    assert (scores.heading_f1, scores.teds) == ((4, 4, 5), pytest.approx(1 - 1 / 6))


PAIRS = st.lists(
    st.tuples(st.text("甲乙丙", min_size=1, max_size=3), st.text("甲乙丙", max_size=9)), min_size=3, max_size=3
)


@given(PAIRS, PAIRS)
def test_sections_are_matched_as_trying_every_assignment_would(found, wanted):
    def likeness(one, other):
        return sum(SequenceMatcher(None, a, b).ratio() for a, b in zip(one, other, strict=True)) / 2

    best = max(sum(map(likeness, found, order)) for order in permutations(wanted))
    sides = ([Section(at, (heading,), body) for at, (heading, body) in enumerate(side)] for side in (found, wanted))
    assert compare(*sides).section_f1.matched == pytest.approx(best)


def test_documents_without_labels_cannot_be_scored():
    with pytest.raises(InputError, match="No document has labels"):
        evaluate_structure([LabelledDocument(read("a.txt", b"Words."), [])])


def test_the_command_scores_a_folder_and_names_what_it_cannot_read(tmp_path):
    [policy] = [path for path in write_samples(tmp_path) if "larkspur" in path.name]
    found = build_document(read(policy.name, policy.read_bytes())).sections
    headings = [{"text": s.heading, "level": s.level, "page": s.page} for s in found if s.path]
    policy.with_suffix(".json").write_text(json.dumps({"headings": headings}))
    (tmp_path / "broken.pdf").write_bytes(b"")
    result = CliRunner().invoke(app, ["structure", str(tmp_path), "--json", "--workers", "1"])
    figures = json.loads(result.stdout)
    assert (result.exit_code, figures["documents"], figures["teds"], figures["section_f1"]) == (1, 1, 100, 100)
    assert "broken.pdf" in result.stderr
