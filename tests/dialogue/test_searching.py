from doc2dial.core.answer import Message
from doc2dial.dialogue import query_for
from tests.support.corpus import Talk, where


def searched(corpus, *turns):
    return query_for(corpus, [Message("user", turn) for turn in turns])[0]


def test_a_schema_s_way_of_asking_brings_its_label(samples):
    assert searched(samples, "Larkspur: what is the excess?").text == "what is the excess? (Deductible)"


def test_a_negated_way_of_asking_differs_from_the_plain_one(samples):
    assert searched(samples, "Larkspur: when will you not pay?").text.endswith("(Exclusion)")
    assert searched(samples, "Larkspur: what do you not pay for?").text.startswith("what do you not pay for?")
    assert "Exclusion" not in searched(samples, "Larkspur: when will you pay?").text


def test_a_user_s_synonym_brings_the_document_s_term(samples):
    talk = Talk(samples, synonyms={"reinstatement": ["revival"]})
    assert where(talk("Larkspur: revival?"))[1] == "4.3 Reinstatement"


def test_earlier_questions_come_newest_first_without_their_names(samples):
    query = searched(samples, "Larkspur: who can be insured?", "and children?", "pets too?")
    assert query.questions == ("and children?", "who can be insured?")
