from dataclasses import replace

import pytest
from reportlab.pdfgen.canvas import Canvas

from doc2dial.core.answer import Excerpt, Message, Status
from doc2dial.core.document import Span
from doc2dial.dialogue import respond, searching
from doc2dial.extraction.pages import boxes_of
from doc2dial.extraction.pipeline import extract
from doc2dial.extraction.recipe import Recipe
from doc2dial.retrieval.query import Query
from tests.support.corpus import Talk, corpus_of, document_of, evidence_by_words, marked, policy_of, where

LARKSPUR, TIDEWELL, QINGHE = "larkspur-essential-health.pdf", "tidewell-family-health.pdf", "qinghe-anxin-life.pdf"


@pytest.mark.parametrize("follow_up", ["宽限期呢？", "寬限期呢？"])
def test_a_loose_name_and_then_a_bare_topic_stay_in_the_document(talk, follow_up):
    assert where(talk("青禾那个寿险的基本保险金额是多少？")) == (QINGHE, "2.1 基本保险金额")
    answer = talk(follow_up)
    assert (answer.status, where(answer), marked(answer)) == (Status.ANSWERED, (QINGHE, "3.2 宽限期"), "60日")
    assert answer.focus == answer.results[0].key


def test_the_reply_is_in_the_language_of_the_question(talk):
    assert "出处：" in talk("Larkspur的grace period是多久？").reply
    assert "Source: " in talk("And how long is the waiting period?").reply
    assert "出处：" in talk("grace period呢").reply


def test_five_different_sections_come_with_every_status(talk):
    questions = ["How long is the grace period?", "2", "Does it give me air miles on my birthday?"]
    answers = [talk(question) for question in questions]
    assert [answer.status for answer in answers] == [Status.CLARIFY, Status.ANSWERED, Status.NOT_FOUND]
    assert [len({(one.key, one.section) for one in answer.results}) for answer in answers] == [5, 5, 5]


@pytest.mark.parametrize("pick", ["{title}", "{number}", "tidewell"])
def test_a_choice_is_resolved_by_title_place_or_loose_name(talk, pick):
    choices = talk("How long is the waiting period?").choices
    title = "Tidewell Family Health Policy"
    assert {title, "Larkspur Essential Health Policy"} <= set(choices)
    answer = talk(pick.format(title=title, number=choices.index(title) + 1))
    assert (where(answer)[0], marked(answer)) == (TIDEWELL, "90 days")


def test_a_name_alone_asks_the_same_of_that_product(talk):
    assert marked(talk("What is the grace period of Larkspur?")) == "30 days"
    assert marked(talk("and Tidewell?")) == "45 days"


def test_another_product_never_answers_for_the_one_under_discussion(tmp_path):
    shared = "## Premiums\n\nPremiums are due monthly.\n\n## Claims\n\nSend claims by post.\n"
    loans = "## Policy loans\n\nYou may take a policy loan of up to 80% of the cash value.\n"
    texts = {
        "ash.md": f"# Ashgrove Life Policy\n\n{shared}",
        "birch.md": f"# Birchway Life Policy\n\n{shared}\n{loans}",
    }
    talk = Talk(corpus_of([document_of(text, name, "insurance") for name, text in texts.items()], tmp_path))
    talk("Under the Ashgrove policy, are premiums due monthly?")
    answer = talk("Can I take a loan?")
    assert answer.status is Status.NOT_FOUND
    assert {one.document for one in answer.results} == {"ash.md"}
    assert answer.choices == ("Birchway Life Policy",)
    assert where(talk("yes")) == ("birch.md", "Policy loans")


def test_a_new_topic_is_not_dragged_back_and_an_old_one_can_be_taken_up(talk):
    for question in ("青禾安心一生的犹豫期是多久？", "宽限期呢？", "自杀赔不赔？"):
        assert where(talk(question))[0] == QINGHE
    assert talk("老旧小区加装电梯每部补贴多少钱？").results[0].document == "yunxi-elevator-notice.pdf"
    assert where(talk("回到青禾那个保险，等待期是多久？")) == (QINGHE, "2.3 等待期")


def test_a_quotation_by_somebody_else_sets_the_document(samples):
    messages = [
        Message("user", "how long have I got to pay?"),
        Message("assistant", "You have a grace period of 45 days from the due date to pay a renewal premium."),
        Message("user", "do I get a gym membership?"),
        Message("assistant", "Sorry, I could not find that."),
        Message("user", "and the waiting period?"),
    ]
    assert where(respond(samples, messages)) == (TIDEWELL, "3.1 Waiting period")


def test_the_occurrence_that_answers_is_the_one_marked(tmp_path):
    body = "We send a reminder 30 days before the due date. After it, you have a grace period of 30 days to pay."
    document = document_of(f"# Elm Life Policy\n\n## Grace period\n\n{body}", schema="insurance")
    answer = Talk(corpus_of([document], tmp_path))("How long is the grace period?")
    assert answer.results[0].highlight.start == body.rindex("30 days")


def test_an_answer_over_a_page_break_has_boxes_on_both_pages(tmp_path):
    path = tmp_path / "lease.pdf"
    canvas = Canvas(str(path))
    canvas.setFont("Helvetica-Bold", 14)
    canvas.drawString(72, 160, "7. Repairs")
    canvas.setFont("Helvetica", 11)
    canvas.drawString(72, 135, "The landlord keeps the roof, the gutters, the outer walls and the boiler in good")
    canvas.drawString(72, 121, "order, and mends any fault in them that the tenant has reported in writing within")
    canvas.showPage()
    canvas.setFont("Helvetica", 11)
    canvas.drawString(72, 760, "ten working days of the report.")
    canvas.save()
    document = extract(path.name, path.read_bytes(), Recipe(schema="none"))
    cited = Talk(corpus_of([document], tmp_path))("what does clause 7 say?").results[0]
    section = document.sections[cited.section]
    assert {box.page for box in boxes_of(path, section.text, section.runs, cited.highlight)} == {1, 2}
    assert cited.page == 1


def test_small_talk_after_an_answer_is_declined(talk):
    talk("青禾安心一生的犹豫期是多久？")
    assert talk("下周末会下雪吗").status is Status.NOT_FOUND


def test_a_turn_without_words_is_declined(talk):
    assert talk("what?").status is Status.NOT_FOUND
    talk("How long is the grace period of Larkspur?")
    assert talk("???").status is Status.NOT_FOUND


def test_an_unsure_answer_says_so_and_quotes_the_closest_clause(talk):
    answer = talk("Larkspur: does the deductible double for skiing abroad?")
    assert (answer.status, answer.lead, answer.confidence) == (Status.NOT_FOUND, "", 0.25)
    assert answer.reply.startswith("I found no clear answer in Larkspur Essential Health Policy.")
    assert "You pay the first $500" in answer.reply


def test_nothing_is_quoted_when_nothing_is_close(talk):
    answer = talk("Who won the football world cup?")
    assert (answer.status, answer.reply) == (Status.NOT_FOUND, "I found no answer to that in these documents.")


def test_a_question_that_repeats_a_fact_is_still_weighed(talk, monkeypatch):
    def unsure(*arguments):
        return replace(evidence_by_words(*arguments), sure=False, confidence=0.2)

    monkeypatch.setattr(searching, "find_evidence", unsure)
    answer = talk("What is the Larkspur grace period?")
    assert (answer.status, answer.lead, answer.confidence) == (Status.NOT_FOUND, "", 0.2)


@pytest.mark.parametrize(
    ("question", "lead"),
    [
        ("Larkspur: how long is the grace period?", "30 days"),
        ("Larkspur: what is the limit for a hospital room?", "$400 a day"),
        ("Larkspur: which state's laws govern it?", ""),
        ("Larkspur: is cataract surgery paid for?", ""),
    ],
)
def test_only_a_value_that_was_asked_for_leads(talk, question, lead):
    answer = talk(question)
    assert (answer.status, answer.lead) == (Status.ANSWERED, lead)


def test_a_value_that_the_reader_doubts_does_not_lead(talk, monkeypatch):
    monkeypatch.setattr(
        searching, "find_evidence", lambda *all: replace(evidence_by_words(*all), highlight_confidence=0.1)
    )
    assert talk("Larkspur: what is the limit for a hospital room?").lead == ""


def test_a_corrected_value_is_shown_beside_the_printed_words(tmp_path):
    document = policy_of("Elmhurst Life Policy", ("Grace period", "You have a grace period of 30 days to pay."))
    document = replace(document, facts=tuple(replace(one, value="15 days", corrected=True) for one in document.facts))
    talk = Talk(corpus_of([document], tmp_path))
    answer = talk("How long is the grace period?")
    assert answer.lead == "15 days (corrected by an admin)"
    assert "30 days to pay" in answer.reply
    assert "15 days (corrected by an admin)" in talk("Is there a grace period to pay in?").reply


def test_many_choices_are_counted_and_can_be_compared(tmp_path):
    names = ["Ashgrove", "Birchway", "Cedarholm", "Dunmoor", "Elmhurst", "Firdale", "Gorsely", "Hazelby"]
    clause = "You have a grace period of {} days."
    documents = [
        policy_of(f"{name} Health Policy", ("Grace period", clause.format(10 + at))) for at, name in enumerate(names)
    ]
    talk = Talk(corpus_of(documents, tmp_path))
    answer = talk("What is the grace period?")
    assert (len(answer.choices), answer.reply.split("\n")[-1]) == (6, "2 more fit as well. Name one to ask about it.")
    assert [row.value for row in talk(answer.suggestions[0]).rows] == [f"{10 + at} days" for at in range(8)]


def test_two_files_of_one_name_are_two_choices(tmp_path):
    clause = "The grace period is {} days."
    corpus = corpus_of([policy_of("Policy", ("Grace period", clause.format(days))) for days in (20, 40)], tmp_path)
    for key, year in ((1, 2023), (2, 2024)):
        corpus.relist(key, title=f"Policy ({year}/policy.md)")
    talk = Talk(corpus)
    assert talk("How long is the grace period?").choices == ("Policy (2023/policy.md)", "Policy (2024/policy.md)")
    assert talk("Policy (2024/policy.md)").lead == "40 days"


def test_a_clause_that_an_admin_chose_answers_without_a_search(samples):
    section = next(one for one in samples.document(2).sections if "\n" in one.text and one.path)
    second_line = section.text.index("\n") + 1
    chosen = Excerpt(2, section.index, Span(second_line + 2, second_line + 6))
    answer = Talk(samples, checked=lambda question, keys: chosen if 2 in keys else None)(
        "How long is the grace period?"
    )
    assert (answer.checked, answer.confidence, answer.results[0].highlight) == (True, 1.0, chosen.span)
    assert [line.text for line in answer.quotations[0].lines] == section.text.split("\n")[1:2]


def test_a_brand_with_two_products_is_asked_back_and_then_kept(tmp_path):
    def product(kind, days):
        clause = ("Grace period", f"You have a grace period of {days} days.")
        return policy_of(f"Brightmoor {kind} Policy", clause, name=f"{days}.md")

    documents = [product("Term Life", 20), product("Whole Life Savings", 40), policy_of("Ashgrove Policy")]
    talk = Talk(corpus_of(documents, tmp_path))
    assert len(talk("What is the Brightmoor grace period?").choices) == 2
    assert talk("whole life").lead == "40 days"
    assert where(talk("does Brightmoor pay bills?"))[0] == "40.md"


@pytest.mark.parametrize(("turn", "status"), [("泰康的呢", "not_found"), ("复效的呢", "answered")])
def test_a_word_that_may_be_a_rivals_brand_does_not_get_the_last_answer_again(samples, talk, monkeypatch, turn, status):
    first = talk("青禾的等待期是多久")
    evidence = evidence_by_words(samples, Query("等待期"), [first.focus], None)
    monkeypatch.setattr(searching, "find_evidence", lambda *_: evidence)
    assert talk(turn).status == status


def test_a_new_subject_in_another_language_is_not_answered_from_the_old_document(samples, talk, monkeypatch):
    first = talk("Kestrel agreement: when are invoices paid?")
    by_meaning = evidence_by_words(samples, Query("invoice"), [first.focus], None)

    def find(corpus, query, within, options):
        return by_meaning if first.focus in within else evidence_by_words(corpus, query, within, options)

    monkeypatch.setattr(searching, "find_evidence", find)
    answer = talk("管线迁移补贴多少")
    assert answer.status is Status.NOT_FOUND
    assert "电梯" in answer.choices[0]
