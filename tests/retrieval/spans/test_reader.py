from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from doc2dial.core.answer import Message
from doc2dial.retrieval.models.backbone import backbone
from doc2dial.retrieval.spans.prompts import WINDOW_TOKENS, ReaderMark, ReaderQuestion, prompt, windows
from doc2dial.retrieval.spans.reader import read

BICYCLE = (
    "You must report a stolen bicycle to the police within 48 hours. We pay up to $800 for each bicycle, less an "
    "excess of $50. Racing and courier work are not covered. Either party may cancel by giving 14 days' notice."
)
PET = "宠物生病的，您应当在就诊后7日内通知我们。每次门诊最多赔付500元。疫苗和美容费用不在保障范围内。"
FILLER = "".join(f"Shed number {number} is painted every spring by the caretaker. " for number in range(150))


@pytest.mark.parametrize(
    ("question", "text", "wanted", "unwanted"),
    [
        ("How soon must I tell the police?", BICYCLE, "48 hours", "$800"),
        ("How much will I get if my bike is stolen?", BICYCLE, "$800", "48 hours"),
        pytest.param(
            "What is the most you pay for a bicycle?",
            BICYCLE,
            "$800",
            "48 hours",
            marks=pytest.mark.xfail(reason="of two amounts in one sentence, the reader takes the wrong one"),
        ),
        ("How much notice is needed to cancel?", BICYCLE, "14 days", "Racing"),
        ("看一次门诊最多报多少？", PET, "500元", "7日"),
        ("打疫苗管不管？", PET, "不在保障范围内", "500元"),
        ("门诊最多赔多少？", "寵物生病的，應當在7日內通知。每次門診最多賠付500元。", "500元", "7日"),
    ],
)
def test_the_words_that_answer_are_marked(question, text, wanted, unwanted):
    words = read(question, text).span.of(text)
    assert wanted in words and unwanted not in words


def test_a_plain_fact_gets_a_few_words():
    text = "The bridge over the Wend was built in 1872 by Ada Thorne, a mason who later became the town's mayor."
    assert read("Who built the bridge?", text).span.of(text) == "Ada Thorne"


def test_of_the_same_words_twice_the_occurrence_that_answers_is_marked():
    text = "Claims are settled within 30 days. A complaint is answered within 30 days."
    assert read("How long does a complaint take to be answered?", text).span.start > text.index(". A")


def test_a_text_that_does_not_say_is_less_answerable():
    answered = read("What is the excess for a bicycle?", BICYCLE).answerable
    assert answered > 0 > read("What is your office's telephone number?", BICYCLE).answerable


@given(st.text(max_size=20), st.text(st.characters(exclude_categories=()), max_size=30) | st.sampled_from(["", " \n"]))
def test_any_span_lies_in_the_text(question, text):
    finding = read(question, text, heading=question, history=[Message("assistant", text)])
    assert 0 <= finding.confidence <= 1.0001
    assert 0 <= finding.span.start < finding.span.end <= len(text) if finding.span else not any(map(str.isalnum, text))


def test_long_questions_headings_and_histories_fit():
    history = [Message("user", FILLER), Message("assistant", FILLER)] * 20
    assert read(FILLER, FILLER, heading=FILLER, history=history).span


@pytest.mark.parametrize("text", [FILLER, PET * 40, "word " * 2000, "字" * 2000])
def test_windows_cover_the_text_and_fit(text):
    parts = windows(text)
    assert parts[0].start == 0 and parts[-1].end == len(text.rstrip())
    assert all(not text[one.end : other.start].strip() for one, other in pairwise(parts))
    assert all(len(backbone().tokenise(part.of(text))) <= WINDOW_TOKENS + 2 for part in parts)


def test_what_was_said_and_what_was_asked_are_marked():
    history = [Message("assistant", "Racing and courier work are not covered.")]
    shown = prompt(ReaderQuestion("cancelling", history), "", BICYCLE)

    def words(mark):
        offsets = shown.offsets[shown.marks[shown.first : -1, mark] > 0]
        return BICYCLE[offsets[0, 0] : offsets[-1, 1]]

    assert words(ReaderMark.SAID_LAST) == history[0].content
    assert words(ReaderMark.MATCHES) == "cancel"
