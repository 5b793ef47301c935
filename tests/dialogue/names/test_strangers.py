"""A question about a document that is not here must not be answered from its rival."""

import pytest

from doc2dial.core.answer import Status
from doc2dial.retrieval.evidence import SURE
from tests.support.corpus import Talk, corpus_of, document_of, policy_of, where

ENGLISH, CHINESE = "Ashgrove: what is the grace period?", "云杉安康医疗保险C款的等待期是多久"


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    clauses = ("Grace period", "The grace period is 20 days."), ("Teeth", "We cover dental care after Medishield.")
    waiting = "等待期", "等待期为30日。孩子的等待期相同。"
    documents = [
        policy_of("Ashgrove Health Policy", *clauses),
        policy_of("Birchway Health Policy", *clauses),
        policy_of("云杉人寿安康医疗保险C款", waiting, name="c.md"),
        document_of("# 中华人民共和国园林绿化法\n\n## 第一条\n\n砍树罚款，另见《古树保护法》。", "law.md", "official"),
        document_of("# 松溪市养犬管理办法\n\n## 第一条\n\n养犬登记费每年三百元。", "dogs.md", "official"),
    ]
    return corpus_of(documents, tmp_path_factory.mktemp("strangers"))


@pytest.mark.parametrize(
    ("first", "then", "name"),
    [
        (ENGLISH, "does Quorvex cover dental care?", "Quorvex"),
        (ENGLISH, "does quorvex cover dental care?", "quorvex"),
        (ENGLISH, "will Green Shield pay for dental care?", "Green Shield"),
        (ENGLISH, "Quorvex: is dental care covered?", "Quorvex"),
        (ENGLISH, "I'm with Quorvex, is dental care covered?", "Quorvex"),
        (ENGLISH, "what is the grace period for Quorvex Gold Saver?", "Quorvex Gold Saver"),
        (ENGLISH, "what about Green Health?", "Green Health"),
        (CHINESE, "鼎岳的等待期是多久", "鼎岳"),
        (CHINESE, "我买了鼎岳的医疗险，等待期是多久", "鼎岳"),
        (CHINESE, "F款等待期是多久", "F款"),
        ("松溪市养犬登记费多少", "梅川市养犬登记费每年多少", "梅川市"),
        ("园林绿化法里砍树罚款吗", "根据森林法，砍树罚款吗", "森林法"),
    ],
)
def test_a_rival_that_is_not_here_makes_the_answer_unsure(corpus, first, then, name):
    talk = Talk(corpus)
    assert talk(first).status is Status.ANSWERED
    answer = talk(then)
    assert (answer.status, answer.lead) == (Status.NOT_FOUND, "")
    assert f"“{name}”" in answer.message
    assert answer.confidence < SURE


@pytest.mark.parametrize(
    ("first", "then"),
    [
        (ENGLISH, "does Medishield cover dental care?"),
        (ENGLISH, "does insurance cover dental care?"),
        (ENGLISH, "Question: is dental care covered?"),
        (CHINESE, "孩子的等待期是多久"),
        ("园林绿化法里砍树罚款吗", "园绿法里砍树罚款吗"),
        ("松溪市养犬登记费多少", "松溪市养犬条例里登记费每年多少"),
    ],
)
def test_everyday_words_and_the_document_s_own_are_no_strangers(corpus, first, then):
    talk = Talk(corpus)
    talk(first)
    assert talk(then).status is Status.ANSWERED


def test_a_law_that_is_only_cited_does_not_get_another_law_s_article(corpus):
    talk = Talk(corpus)
    talk("园林绿化法第一条")
    assert talk("古树保护法第一条").reply == "这里没有名为“古树保护法”的文档。"


def test_the_question_can_then_be_asked_of_a_document_that_is_here(corpus):
    talk = Talk(corpus)
    talk(ENGLISH)
    talk("does Quorvex cover dental care?")
    answer = talk("and Birchway?")
    assert (answer.status, where(answer)) == (Status.ANSWERED, ("birchway.md", "Teeth"))


def test_a_stranger_alone_leaves_the_last_question_standing(corpus):
    talk = Talk(corpus)
    asked = talk(CHINESE).state.exchanges
    answer = talk("鼎岳的呢")
    assert "“鼎岳”" in answer.message
    assert answer.state.exchanges == asked
