import pytest
from hypothesis import given
from hypothesis import strategies as st

from doc2dial.retrieval.evidence import find_evidence
from doc2dial.retrieval.options import Options
from doc2dial.retrieval.query import Query
from doc2dial.retrieval.search import search
from doc2dial.training.dialogue.corpus import MemoryCorpus
from tests.support.corpus import Talk, document_of

HOME = """# Alder Home Insurance

## Flood

We pay for damage to your home and contents caused by flood, up to $40,000.

## Theft

We pay for belongings stolen from your home after forced entry, up to $9,000.

## Excess

The excess for subsidence is $1,000. The excess for any other claim is $150.

## Complaints

Write to the complaints manager. We answer within 15 working days.
"""
LEASE = (
    "# 房屋租赁合同\n\n## 押金\n\n租期届满后十日内，出租人退还押金。\n\n## 维修\n\n房屋及设施的维修费用由出租人承担。"
)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return MemoryCorpus(
        [document_of(HOME, "home.md"), document_of(LEASE, "lease.md")], tmp_path_factory.mktemp("x"), {}
    )


def headings(corpus, query, within=None):
    return [corpus.document(one.key).sections[one.section].heading for one in search(corpus, query, within, Options())]


@pytest.mark.parametrize(
    ("question", "heading"),
    [
        ("the river came up overnight and ruined the carpets", "Flood"),
        ("someone broke in and took the television", "Theft"),
        ("搬走以后钱什么时候还我", "押金"),
        pytest.param(
            "热水器坏了谁掏钱",
            "维修",
            marks=pytest.mark.xfail(reason="a loose match in English outranks a weak one in Chinese"),
        ),
        ("when is the rent deposit returned?", "押金"),
        ("怎么投诉", "Complaints"),
    ],
)
def test_everyday_words_find_the_clause_in_either_language(corpus, question, heading):
    assert headings(corpus, Query(question))[0] == heading


def test_a_follow_up_is_read_after_the_question_before(corpus):
    assert headings(corpus, Query("up to how much?", ("is theft covered?",)), [1])[0] == "Theft"
    assert headings(corpus, Query("up to how much?", ("is flood covered?",)), [1])[0] == "Flood"


def test_other_documents_and_rejected_sections_are_left_out(corpus):
    assert set(headings(corpus, Query("flood"), [2])) == {"押金", "维修"}
    assert "Flood" not in headings(corpus, Query("flood", rejected=frozenset({(1, 1)})), [1])
    assert headings(corpus, Query("flood"), []) == headings(corpus, Query("flood"), [7]) == []


def test_a_clear_answer_is_sure_and_marked(corpus):
    evidence = find_evidence(corpus, Query("What is the excess for subsidence?"), [1], Options())
    text = corpus.document(1).sections[evidence.matches[0].section].text
    assert evidence.sure and evidence.confidence > 0.8 and "$1,000" in evidence.highlight.of(text)


def test_a_question_on_another_subject_is_unsure_and_quotes_nothing(corpus):
    evidence = find_evidence(corpus, Query("Which planet has the most moons?"), None, Options())
    assert not evidence.sure and not evidence.quotations and evidence.matches


def test_without_vectors_words_still_find_the_clause(corpus, monkeypatch):
    monkeypatch.setattr(corpus, "embedder", None)
    assert headings(corpus, Query("What is the excess for subsidence?"))[0] == "Excess"


@given(st.text(max_size=30), st.lists(st.text(max_size=30), max_size=2).map(tuple))
def test_any_turn_gets_probabilities_and_a_confidence(corpus, text, earlier):
    evidence = find_evidence(corpus, Query(text, earlier, earlier), None, Options())
    assert sum(one.probability for one in evidence.matches) == pytest.approx(1, abs=1e-3)
    assert 0 <= evidence.confidence <= 1


def test_a_heading_with_nothing_under_it_answers_and_is_quoted(tmp_path):
    perils = "# Alder Home\n\n## We insure\n\n### Lightning or earthquake\n\n### Storm\n\nWe do not cover fences.\n"
    corpus = MemoryCorpus([document_of(perils, "home.md")], tmp_path, {})
    talk = Talk(corpus)
    answer = talk("Am I insured for lightning?")
    assert answer.results[0].path[-1] == answer.quotations[0].lines[0].text == "Lightning or earthquake"
    assert "fences" in talk("tell me more").reply
