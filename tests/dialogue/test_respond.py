import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from string import Formatter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from doc2dial import dialogue
from doc2dial.core.answer import Message, Status
from doc2dial.core.errors import InputError
from doc2dial.dialogue import respond, starters
from tests.support.corpus import Talk, corpus_of, document_of

FRAGMENTS = ["compare", "Larkspur", "和", "青禾", "4.2", "第十条", "(b)", "which policies", "over 30 days", "?", "{0}",
             "\n", "grace period", "目录", "yes", "2", "Source: x [y]", "\x00", "𠮷", "İ", "ﬁ", "。"]  # fmt: skip
WORDS = ["compare", "Larkspur", "Tidewell", "and", "青禾", "宽限期", "4.2", "4", "which policies", "grace period",
         "more", "next", "not that", "yes", "2", "hospital room", "hello", "contents", "summary", "dental",
         "the Aviva policy"]  # fmt: skip
TURNS = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=6), min_size=1, max_size=5).map(" ".join)


@pytest.mark.parametrize(
    ("turn", "start"), [("Hello!", "Hello."), ("你好", "您好"), ("thanks", "You are"), ("help", "Ask a")]
)
def test_courtesies_are_not_searched_for(talk, turn, start):
    answer = talk(turn)
    assert answer.reply.startswith(start)
    assert not answer.results


@pytest.mark.parametrize("turn", ["What documents do you have?", "hi what have you got", "你们有哪些文档？"])
def test_the_list_of_documents_has_only_what_may_be_seen(samples, turn):
    reply = Talk(samples, within=[1, 2])(turn).reply
    assert [key for key, listing in samples.listings.items() if listing.name in reply] == [1, 2]


def test_the_contents_are_an_indented_tree_and_the_talk_stays_in_the_document(talk):
    assert "- 4 Premiums, page 2\n  - 4.1 Paying your premium, page 2" in talk("show the contents of Larkspur").reply
    assert talk("how long is the grace period?").results[0].document == "larkspur-essential-health.pdf"


def test_contents_of_no_document_in_particular_are_asked_back(talk):
    answer = talk("显示目录")
    assert answer.status is Status.CLARIFY
    assert talk(answer.choices[0]).reply.startswith(f"《{answer.choices[0]}》的目录")


def test_what_is_offered_can_be_answered(samples):
    offered = starters(samples)
    assert len(offered) == 4
    for question in offered:
        talk = Talk(samples)
        first = talk(question)
        assert (first.status, len(first.suggestions)) == (Status.ANSWERED, 3)
        for answer in map(talk, first.suggestions):
            assert (answer.status, answer.results[0].key) == (Status.ANSWERED, first.focus)


@settings(max_examples=25)
@given(st.lists(TURNS, max_size=3), TURNS.filter(str.strip), st.sets(st.integers(0, 6)))
def test_any_conversation_gets_stored_text_from_the_documents_allowed(samples, earlier, last, within):
    messages = [Message(("user", "assistant")[at % 2], text) for at, text in enumerate(earlier)]
    answer = respond(samples, [*messages, Message("user", last)], within=within)
    assert answer.reply
    for cited in answer.results:
        assert cited.key in within
        assert cited.key in answer.keys
        assert cited.text == samples.document(cited.key).sections[cited.section].text
        assert cited.highlight is None or 0 <= cited.highlight.start < cited.highlight.end <= len(cited.text)


def test_threads_get_the_answers_that_one_would(samples):
    def ask(question):
        return respond(samples, [Message("user", question)])

    questions = [
        "Larkspur deductible?",
        "青禾的犹豫期",
        "Tidewell: who can be insured?",
        "when does Kestrel deliver",
    ] * 2
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, questions)) == list(map(ask, questions))


@pytest.mark.parametrize("messages", [[], [Message("user", " ")], [Message("assistant", "Hello")]])
def test_no_question_is_an_input_error(samples, messages):
    with pytest.raises(InputError, match="no question"):
        respond(samples, messages)


def test_an_empty_library_says_so(tmp_path):
    corpus = corpus_of([], tmp_path)
    assert (Talk(corpus)("有宽限期吗").reply, starters(corpus)) == ("文档库还是空的。请先添加文档，再来提问。", [])


def test_a_document_of_one_word_can_be_asked(tmp_path):
    assert Talk(corpus_of([document_of("Rhubarb")], tmp_path))("When is the rent due?").status is Status.NOT_FOUND


def test_both_languages_have_the_same_strings():
    strings = tomllib.loads(Path(dialogue.__file__).with_name("strings.toml").read_text(encoding="utf-8"))
    english, chinese = (
        {name: {field for _, field, _, _ in Formatter().parse(text) if field} for name, text in table.items()}
        for table in strings.values()
    )
    assert english == chinese


def test_a_summary_gives_the_stated_values(talk):
    answer = talk("summarize Tidewell")
    assert {row.topic: row.value for row in answer.rows}["Grace period"] == "45 days"


@settings(max_examples=40)
@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(" ".join), min_size=2, max_size=5))
def test_a_history_as_text_gives_the_same_answers_as_the_state(samples, turns):
    talk = Talk(samples)  # which makes the comparison
    assert all(talk(turn).confidence is not None for turn in turns)
