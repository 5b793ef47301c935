import pytest
from hypothesis import given
from hypothesis import strategies as st

from doc2dial.dialogue.llm.grounding import Source

SOURCE = Source(
    "4.2 Grace period\nYou may pay within sixty (60) days of the due date. We charge $1,200 or 5% a year, whichever is "
    "less. The insured's claims go to help@example.com.\n犹豫期为十五日，每年限赔三次。"
)


@pytest.mark.parametrize(
    "reply",
    [
        "You have 60 days, under clause 4.2.",
        "宽限期是六十天。",
        "The cooling-off period is 15 days, and no one can shorten it.",
        'It says "you may pay … of the due date".',
        "It's $1200 or 5%, and the insured's claims go to help@example.com.",
        "条款写明「猶豫期為十五日」，一般每年赔3次。",
    ],
)
def test_what_the_source_says_is_supported(reply):
    assert SOURCE.supports(reply)


@pytest.mark.parametrize(
    "reply",
    [
        "You have 30 days.",
        "You have sixty months.",
        "You have one month.",
        "宽限期是九十日。",
        "每年限赔一次。",
        "每年限赔四次。",
        "We charge $1,200 million.",
        "We charge 60%.",
        "See clause 4.3.",
        "Call 12345678901234567890.",
        "It says “pay whenever you like”.",
        "It says 'pay whenever you like'.",
        'It says "pay whenever you like',
        "> pay whenever you like",
        "Write to help@example.org.",
    ],
)
def test_what_it_does_not_say_is_not(reply):
    assert not SOURCE.supports(reply)


@given(st.text("0123456789.,% 一二十万日年-$abdys"))
def test_a_text_supports_itself(text):
    assert Source(text).supports(text)
