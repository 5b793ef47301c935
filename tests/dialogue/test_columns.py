from dataclasses import replace

import pytest

from doc2dial.core.answer import AnswerType, Finding
from doc2dial.dialogue import searching
from doc2dial.dialogue.columns import fill_cell
from doc2dial.dialogue.context import Context
from doc2dial.retrieval.query import Query
from tests.support.corpus import corpus_of, evidence_by_words, policy_of


@pytest.fixture(scope="module")
def context(tmp_path_factory):
    policy = policy_of(
        "Ashgrove Policy",
        ("Kites", "Report a lost kite within 14 days, and we pay up to $250 for it."),
        ("What we do not cover", "Damage to sails."),
        ("Ferries", "Ferry cover ends on 30 June 2031."),
    )
    return Context(corpus_of([policy], tmp_path_factory.mktemp("columns")), frozenset([1]))


@pytest.mark.parametrize(
    ("question", "wanted", "value", "normal"),
    [
        ("lost kite", AnswerType.AMOUNT, "$250", "250 USD"),
        ("lost kite", AnswerType.PERIOD, "14 days", "14 days"),
        ("ferry cover", AnswerType.DATE, "30 June 2031", "2031-06-30"),
        ("lost kite", AnswerType.YES_NO, "yes", "yes"),
        ("damage to sails", AnswerType.YES_NO, "no", "no"),
    ],
)
def test_a_cell_has_a_value_of_the_columns_type(context, question, wanted, value, normal):
    cell = fill_cell(context, 1, question, wanted)
    assert (cell.finding, cell.value, cell.normals) == (Finding.STATED, value, (normal,))


def test_a_clause_without_such_a_value_is_unsure(context):
    cell = fill_cell(context, 1, "damage to sails", AnswerType.AMOUNT)
    assert (cell.finding, cell.value, context.text(cell.excerpts[0])) == (Finding.UNSURE, "", "Damage to sails.")


def test_a_silent_document_states_nothing(context):
    assert fill_cell(context, 1, "balloon repairs").finding is Finding.NOT_STATED


def test_a_relations_column_takes_the_stored_facts(samples):
    key = next(key for key, one in samples.listings.items() if one.title.startswith("Tidewell"))
    cell = fill_cell(Context(samples, frozenset([key])), key, "Grace period", relation="grace_period")
    assert (cell.value, cell.normals) == ("45 days", ("45 days",))


@pytest.mark.parametrize(
    ("clause", "question", "answer"),
    [
        ("The Supplier shall not compete with the Buyer.", "Is there a clause not to compete?", "yes"),
        ("There is no waiting period.", "Is there a waiting period?", "no"),
        ("You must not fly kites.", "Are kites prohibited?", "yes"),
        ("You must not fly kites.", "Can I fly kites?", "no"),
        ("This policy does not renew automatically.", "Does it renew automatically?", "no"),
        ("You must sign the form.", "Do I have to sign the form?", "yes"),
    ],
)
def test_yes_or_no_follows_the_way_the_question_is_put(tmp_path, clause, question, answer):
    context = Context(corpus_of([policy_of("Ashgrove Policy", ("Terms", clause))], tmp_path), frozenset([1]))
    assert fill_cell(context, 1, question, AnswerType.YES_NO).value == answer


def test_asking_how_long_narrows_nothing(samples):
    key = next(key for key, one in samples.listings.items() if one.title.startswith("Tidewell"))
    cell = fill_cell(Context(samples, frozenset([key])), key, "How long is the cooling-off period?", AnswerType.PERIOD)
    assert cell.normals == ("21 days",)


@pytest.mark.parametrize(
    ("question", "wanted", "words", "finding"),
    [
        ("Are balloons covered?", AnswerType.YES_NO, "sails", Finding.UNSURE),
        ("Are sails covered?", AnswerType.YES_NO, "sails", Finding.STATED),
        ("grace period", AnswerType.PERIOD, "lost kite", Finding.UNSURE),
        ("lost kite", AnswerType.PERIOD, "lost kite", Finding.STATED),
    ],
)
def test_a_fairly_likely_clause_must_name_what_was_asked_about(context, monkeypatch, question, wanted, words, finding):
    evidence = evidence_by_words(context.corpus, Query(words), [1], None)
    monkeypatch.setattr(searching, "find_evidence", lambda *_: replace(evidence, confidence=0.65))
    assert fill_cell(context, 1, question, wanted).finding is finding
