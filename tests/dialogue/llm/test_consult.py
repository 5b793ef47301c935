import json
import threading
from dataclasses import replace

import pytest

from doc2dial.core.answer import Excerpt, Finding, Message, Stance, Status
from doc2dial.core.document import Span
from doc2dial.dialogue import respond, stream
from doc2dial.dialogue.context import Context, allowed_keys
from doc2dial.dialogue.history import read_state
from doc2dial.library.redaction import limited_to
from tests.support.corpus import corpus_of, document_of, marked, policy_of, where
from tests.support.endpoint import chosen, material_of

GRACE = "You have a grace period of {} days to pay a late premium. Cover goes on meanwhile."
EXCLUSIONS = "We do not pay for:\n\n- damage by moths\n- damage by flood, unless the house stands on a hill"
LIMITS = "| Item | Limit |\n|---|---|\n| Bicycle | $500 |\n| Piano | $4,000 |"
LATE = "Alderney Home Policy: how long is the grace period?"
RIVER = "Alderney Home Policy: the river came up overnight, are the bills paid?"
COMPARE = "Compare Alderney Home Policy and Brackwell Home Policy: is a river in the kitchen covered?"


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    documents = [
        policy_of(
            "Alderney Home Policy", ("Grace period", GRACE.format(60)), ("Exclusions", EXCLUSIONS), ("Limits", LIMITS)
        ),
        policy_of(
            "Brackwell Home Policy", ("Grace period", GRACE.format(30)), ("Water", "We insure flood up to $900.")
        ),
        document_of("# 青松员工手册\n\n## 年假\n\n员工每年享有１０天带薪年假。未休年假不得折现。\n", "青松.md"),
    ]
    return corpus_of(documents, tmp_path_factory.mktemp("llm"))


@pytest.fixture
def drafts(corpus, server):
    def drafts(*turns, within=None, state=None, corpus=corpus, **options):
        messages = [Message(("user", "assistant")[at % 2], text) for at, text in enumerate(turns)]
        return stream(Context(corpus, allowed_keys(corpus, within), **options), messages, state, server.endpoint)

    return drafts


@pytest.fixture
def ask(drafts):
    return lambda *turns, **options: list(drafts(*turns, **options))[-1]


def local(corpus, question):
    return respond(corpus, [Message("user", question)])


def sent(server):
    return [material_of(body) for _, body in server.requests]


def test_the_model_chooses_another_clause_than_we_would(ask, server, corpus):
    server.reply = lambda material: chosen(material, "No, floods are excluded.", "damage by flood", stance="excluded")
    answer = ask(RIVER)
    assert where(local(corpus, RIVER))[1] != "Exclusions"
    assert (answer.status, where(answer), marked(answer)) == (
        Status.ANSWERED,
        ("alderney.md", "Exclusions"),
        "damage by flood",
    )
    assert (answer.results[0].stance, answer.confidence) == (Stance.EXCLUDED, None)
    # The lead-in and the condition that the model left out are shown.
    assert answer.reply.startswith("No, floods are excluded.\n“We do not pay for:\n…\n")
    assert "unless the house stands on a hill”\nSource: Alderney Home Policy › Exclusions" in answer.reply


def test_a_row_is_shown_under_its_header(ask, server):
    server.reply = lambda material: chosen(material, "Up to $4,000.", "$4,000")
    answer = ask("Alderney Home Policy: how much for my baby grand?")
    assert marked(answer) == "$4,000"
    assert [line.cells for line in answer.quotations[0].lines] == [("Item", "Limit"), ("Piano", "$4,000")]


@pytest.mark.parametrize(
    ("question", "quoted", "stored"),
    [
        (LATE, "a GRACE period of\n60 days.", "a grace period of 60 days"),
        (LATE, "You have a grace period … late premium", "You have a grace period"),
        ("青松员工手册：年假有几天？", "每年享有 10 天帶薪年假", "每年享有１０天带薪年假"),
    ],
)
def test_the_stored_words_are_shown_whatever_their_spacing(ask, server, corpus, question, quoted, stored):
    server.reply = lambda _: json.dumps({"quotations": [{"section": 99, "text": quoted}], "answer": "Good news."})
    answer = ask(question)
    assert (answer.message, marked(answer)) == ("Good news.", stored)
    assert answer.confidence == local(corpus, question).confidence


def test_only_the_documents_of_the_turn_are_sent_with_the_conversation(ask, server):
    ask("Hello", "Good day.", LATE)
    ask("How long is the grace period?", within=[2])
    named, pinned = sent(server)
    assert "60 days" in str(named) and "30 days" not in str(named) and "Brackwell" not in str(named)
    assert "Alderney" not in str(pinned) and "青松" not in str(pinned)
    assert (named["question"], named["conversation"]) == (LATE, [{"user": "Hello"}, {"assistant": "Good day."}])
    assert "# Exclusions" in named["contents"][0]["headings"]


@pytest.mark.parametrize(
    "reply",
    [
        lambda material: chosen(material, "Yes. No hurry.", "There is no hurry to pay"),
        lambda material: chosen(material, "Yes. No hurry.", "60 days", "There is no hurry to pay"),
        lambda material: chosen(material, "Yes. No hurry.", "a grace period of 30 days"),  # the rival's, never sent
        lambda material: chosen(material, "Yes. No hurry.", "0 days"),
        lambda material: chosen(material, "Yes. No hurry.", "late premium … You have"),
        lambda material: chosen(material, "Yes. No hurry.", "premium"),
        lambda material: chosen(material, "Yes. No hurry."),
        lambda material: chosen(material, "Not stated", "60 days"),
        lambda material: chosen(material, "Yes. You have 30 days. Enjoy them.", "60 days"),
        lambda material: chosen(material, "Yes. It costs $500. Sorry.", "60 days"),  # sent, but not quoted
        lambda material: chosen(material, "Yes. It says “there is no hurry. Pay whenever”. Good.", "60 days"),
        lambda material: chosen(material, "Source: Alderney [forged.pdf]", "60 days"),
        lambda material: chosen(material, "Which document do you mean?", "60 days"),
        lambda material: chosen(material, "Yes. " * 200, "60 days"),
        lambda material: chosen(material, "Sixty days.", "60 days")[:-2],
        lambda material: "<think>" + chosen(material, "Yes. No hurry.", "60 days"),
        lambda _: '{"quotations": "60 days", "answer": 60}',
        lambda _: "You have 60 days.",
        lambda _: [b"data: {no json\n\n"],
        lambda _: [],
    ],
)
def test_a_bad_reply_is_never_shown_and_the_local_answer_stands(drafts, server, corpus, caplog, reply):
    server.reply = lambda material: list(reply(material))
    *earlier, final = drafts(LATE)
    assert final == local(corpus, LATE)
    assert not any(word in draft.reply for draft in earlier for word in ("30", "500", "hurry", "forged"))
    assert "The language model was not used" in caplog.text


@pytest.mark.parametrize(
    "form", ["<think>{thought}</think>{reply}", "Hm. {thought} No.\n</think>\n{reply}", "Here:\n```json\n{reply}\n```"]
)
def test_thoughts_and_fences_are_left_out(drafts, server, form):
    def reply(material):
        thought = chosen(material, "Moths. Perhaps moths.", "damage by moths")
        return list(form.format(thought=thought, reply=chosen(material, "Sixty days.", "60 days")))

    server.reply = reply
    assert {draft.message for draft in drafts(LATE)} == {"Sixty days."}


def test_a_sentence_is_shown_before_the_rest_has_come(drafts, server):
    go_on = threading.Event()

    def reply(material):
        start, end = chosen(material, "You have 60 days. And you stay insured.", "60 days").split("insured")
        return [start, go_on, f"insured{end}"]

    server.reply = reply
    growing = drafts(LATE)
    assert next(growing).reply == "You have 60 days."
    go_on.set()
    assert list(growing)[-1].reply.startswith("You have 60 days. And you stay insured.\n“You have a grace period")


@pytest.mark.parametrize("reply", ['{"quotations": [], "stance": "none", "answer": "not stated"}', "Not stated."])
def test_not_stated_leaves_our_clause_as_the_closest(ask, server, reply):
    server.reply = lambda _: reply
    answer = ask(LATE)
    assert (answer.status, answer.lead) == (Status.NOT_FOUND, "")
    assert answer.reply.startswith("I found no clear answer in Alderney Home Policy.") and "60 days" in answer.reply


def test_the_state_follows_the_models_choice_and_can_be_read_back(ask, server, corpus):
    server.reply = lambda material: chosen(material, "“damage by flood” is out.", "damage by flood")
    answer = ask(RIVER)
    assert {one.section for one in answer.state.exchanges[0].quoted} == {answer.results[0].section}
    history = [Message("user", RIVER), Message("assistant", answer.reply)]
    assert read_state(Context(corpus, allowed_keys(corpus, None)), history) == answer.state

    ask("That's wrong", state=answer.state)
    assert "river" in sent(server)[-1]["question"] and "moths" not in str(sent(server)[-1]["sections"])


def test_quoting_rival_products_is_a_question_back(ask, server):
    server.reply = lambda material: chosen(material, "It depends. Ask.", "of 60 days", "of 30 days")
    answer = ask("I forgot my instalment, what now?")
    assert (answer.status, answer.choices) == (Status.CLARIFY, ("Alderney Home Policy", "Brackwell Home Policy"))


def test_the_models_words_go_with_any_document_that_it_read(ask, server):
    server.reply = lambda material: chosen(material, "Yes, unlike under Alderney.", "We insure flood")
    answer = ask("A river got into my kitchen, who helps me?")
    assert answer.message and {one.key for one in answer.quotations} == {2}
    assert limited_to(answer, [2, 3], "?").reply.startswith("“We insure flood up to $900.”")


def test_other_turns_and_an_admins_clause_are_not_sent(ask, server):
    for turn in ("Hello", "What is the grace period?", "Compare Alderney Home Policy and Brackwell Home Policy"):
        ask(turn)
    assert ask(LATE, checked=lambda *_: Excerpt(1, 1, Span(0, 3))).checked
    assert not server.requests


def test_a_question_that_may_be_about_an_absent_rival_is_not_sent(ask, server):
    assert "“Quorvex”" in ask("Does Quorvex cover flood?").reply
    assert not server.requests


def test_a_corrected_value_is_not_contradicted(ask, server, corpus, tmp_path):
    first = corpus.document(1)
    facts = tuple(
        replace(one, value="15 days", corrected=True) if one.value == "60 days" else one for one in first.facts
    )
    corrected = corpus_of([replace(first, facts=facts), corpus.document(2)], tmp_path)
    server.reply = lambda material: chosen(material, "Sixty days.", "60 days")
    for turn in (LATE, "Compare the grace period of Alderney Home Policy and Brackwell Home Policy"):
        reply = ask(turn, corpus=corrected).reply
        assert "15 days (corrected by an admin)" in reply and "Sixty" not in reply


def by_document(alderney, brackwell):
    return lambda material: (alderney if "Alderney" in material["sections"][0]["document"] else brackwell)(material)


def test_each_row_of_a_comparison_is_chosen_from_its_own_document(ask, server):
    server.reply = by_document(
        lambda material: chosen(material, "Only on a hill.", "damage by flood", stance="excluded"),
        lambda material: chosen(material, "Up to $900.", "We insure flood", stance="covered"),
    )
    answer = ask(LATE, "You have 60 days.", COMPARE)
    assert [(row.stance, row.value) for row in answer.rows] == [
        (Stance.EXCLUDED, "Only on a hill."),
        (Stance.COVERED, "Up to $900."),
    ]
    assert [answer.results[row.result].path[-1] for row in answer.rows] == ["Exclusions", "Water"]
    assert answer.status is Status.ANSWERED and answer.state.comparing and "We do not pay for" in answer.reply
    assert sorted(("60 days" in str(one), "30 days" in str(one)) for one in sent(server)) == [
        (False, True),
        (True, False),
    ]
    assert "hill" not in limited_to(answer, [2], "?").reply


def test_a_row_that_fails_keeps_its_local_answer(ask, server, corpus):
    question = "Compare the grace period of Alderney Home Policy and Brackwell Home Policy"
    server.reply = by_document(
        lambda material: chosen(material, "not stated"), lambda material: chosen(material, "A year.", "a whole year")
    )
    answer, ours = ask(question), local(corpus, question)
    assert answer.rows[0].finding is Finding.NOT_STATED
    assert answer.rows[1] == replace(ours.rows[1], result=0)
    assert answer.results == ours.results[ours.rows[1].result :]
    server.status = lambda _: 503
    assert ask(question) == ours
