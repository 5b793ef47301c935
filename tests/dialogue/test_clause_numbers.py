import pytest

from doc2dial.core.answer import Status
from doc2dial.dialogue.clause_numbers import find_clause, reference_in
from tests.support.corpus import Talk, corpus_of, document_of, marked, where

ENGLISH = """# Terms

## Part A Cover

### 1. Fire

We cover fire.

### 2. Flood

We cover floods of these kinds:

(a) rivers;

(b) the sea.

## Part B Conditions

### 1. Premiums

1.1 Pay monthly.

1.2 Pay by card.

### 2. Notices

Write to us.

## ARTICLE IV Law

### J. Courts

The courts of Ruritania decide.
"""
CHINESE = """# 办法\n\n## 第一章 总则\n\n总则说明。\n\n### 第一条\n\n为了安全。

### 第十二条\n\n应当登记：\n\n（一）姓名；\n\n（二）住址。\n\n逾期不补。"""


@pytest.mark.parametrize(
    ("text", "question", "words"),
    [
        (ENGLISH, "what does 1.2 say?", "Pay by card."),
        (ENGLISH, "Part B clause 2", "Write to us."),
        (ENGLISH, "clause 1 of part A", "We cover fire."),
        (ENGLISH, "what's in 2(b)?", "the sea."),
        (ENGLISH, "B.2", "Write to us."),
        (ENGLISH, "condition J in Article 4", "The courts of Ruritania decide."),
        (CHINESE, "第十二条写的什么", "应当登记：\n（一）姓名；\n（二）住址。\n逾期不补。"),
        (CHINESE, "第１條", "为了安全。"),
        (CHINESE, "第十二条第二款", "逾期不补。"),
        (CHINESE, "第一章", "总则说明。"),
        (CHINESE, "第12条第一款第二项", "住址。"),
    ],
)
def test_a_number_finds_its_clause(text, question, words):
    clause = find_clause(document_of(text), reference_in(question))
    assert clause.span.of(clause.section.text) == words


@pytest.mark.parametrize(
    "question",
    [
        "is 9.5% the rate?",
        "I paid $4.20",
        "after 1.5 years",
        "赔2.5倍吗",
        "the part I lost",
        "I am 2.5 weeks late",
        "my score is 3.2 this term",
    ],
)
def test_a_quantity_is_no_clause(question):
    assert reference_in(question) is None


def test_the_clause_comes_from_the_document_under_discussion(talk):
    talk("Tell me about the deductible of the Tidewell policy")
    answer = talk("what does 4.2 say")
    assert where(answer) == ("tidewell-family-health.pdf", "4.2 Grace period")
    assert marked(answer) == answer.results[0].text
    assert talk("what does 19.7 say").status is Status.NOT_FOUND


def test_a_number_that_several_documents_have_is_asked_back(talk):
    assert talk("what does 4.2 say").status is Status.CLARIFY
    assert where(talk("Larkspur")) == ("larkspur-essential-health.pdf", "4.2 Grace period")


def test_a_paragraph_of_this_article_is_not_the_article_of_that_number(tmp_path):
    talk = Talk(corpus_of([document_of(CHINESE)], tmp_path))
    talk("第十二条")
    assert marked(talk("本条第二款")) == "逾期不补。"


def test_a_heading_without_text_lists_its_parts(talk):
    answer = talk("Larkspur: what does section 4 say?")
    assert "4 Premiums has these parts:\n- 4.1 Paying your premium\n- 4.2 Grace period" in answer.reply
