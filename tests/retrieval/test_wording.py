import pytest
from hypothesis import given
from hypothesis import strategies as st

from doc2dial.core.text import fold_aligned
from doc2dial.retrieval.terms import phrase, words
from doc2dial.retrieval.wording import content_terms, shapes_of, topics_of, wording


@pytest.mark.parametrize(
    ("question", "formal"),
    [("I forgot to pay last month", "宽限期"), ("忘記交錢了", "grace period"), ("can they walk away?", "termination")],
)
def test_everyday_words_lead_to_formal_ones_in_both_languages(question, formal):
    assert formal in {name for topic in topics_of(question) for name in topic.formal}


def test_a_part_of_a_word_is_no_match():
    assert topics_of("a warm toward") == ()


def test_empty_words_are_dropped():
    assert content_terms("What about the grace period?") == ("grace", "period")
    assert set(content_terms("那宽限期呢？")) == {"宽", "限", "期", "宽限", "限期"}


def test_a_shape_is_asked_for_and_recognised():
    (duration,) = shapes_of("how long is it")
    assert duration.pattern.search("within thirty (30) days")
    assert not duration.pattern.search("within reason")


def test_no_pattern_is_empty_and_so_fits_everything():
    cues = [one.everyday for one in (*wording().topics, *wording().shapes)]
    assert all(one.strip() for cue in cues for pattern in cue.patterns for part in pattern for one in part)


@given(st.text("abc 4.2，寬限期Ｘ-", max_size=30))
def test_words_keep_their_places_and_agree_with_the_phrase(text):
    assert [word.term for word in words(text)] == phrase(text).split()
    assert all(fold_aligned(text)[word.start] == word.term[0] for word in words(text))
