from hypothesis import given
from hypothesis import strategies as st

from doc2dial.extraction.models.tagging import HIERARCHY, SECTIONS, Tagged, relation_scheme


def test_the_schemes_have_the_papers_tags():
    assert HIERARCHY.tags == ("O", "B-L0", "E-L0", "B-L1", "E-L1", "B-L2", "E-L2", "B-L3", "E-L3")
    assert set(SECTIONS.tags) == {"B-H", "B-B", "E-H", "E-B", "O"}
    assert len(relation_scheme(["term", "party"]).tags) == 2 * 2 + 3


def test_a_beginning_takes_the_nearest_end_of_its_own_label():
    tags = [HIERARCHY.tags.index(tag) for tag in ["E-L1", "B-L1", "E-L2", "E-L1", "E-L1", "B-L2", "B-L2", "E-L2"]]
    assert HIERARCHY.decode(tags) == [Tagged("L1", 1, 3), Tagged("L2", 5, 5), Tagged("L2", 6, 7)]


@given(st.lists(st.tuples(st.sampled_from(HIERARCHY.labels), st.integers(0, 3), st.integers(1, 4))))
def test_spans_survive_tagging(pieces):
    spans, position = [], 0
    for label, gap, length in pieces:
        spans.append(Tagged(label, position + gap, position + gap + length - 1))
        position += gap + length
    assert HIERARCHY.decode(HIERARCHY.encode(spans, position)) == spans
