import pytest
from reportlab.pdfgen.canvas import Canvas

from doc2dial.core.answer import Message, Status
from doc2dial.dialogue import respond
from doc2dial.extraction.pages import boxes_of
from doc2dial.extraction.pipeline import extract
from doc2dial.extraction.recipe import Recipe
from tests.support.corpus import Talk, corpus_of, document_of, marked, where

LARKSPUR, TIDEWELL, QINGHE = "larkspur-essential-health.pdf", "tidewell-family-health.pdf", "qinghe-anxin-life.pdf"


@pytest.mark.parametrize("follow_up", ["宽限期呢？", "寬限期呢？", "what about the grace period?"])
def test_a_loose_name_and_then_a_bare_topic_stay_in_the_document(talk, follow_up):
    assert where(talk("青禾那个寿险的保额是多少？")) == (QINGHE, "2.1 基本保险金额")
    answer = talk(follow_up)
    assert (answer.status, where(answer), marked(answer)) == (Status.ANSWERED, (QINGHE, "3.2 宽限期"), "60日")
    assert answer.focus == answer.results[0].key


def test_the_reply_is_in_the_language_of_the_question(talk):
    assert "出处：" in talk("Larkspur的宽限期是多久？").reply
    assert "Source: " in talk("And how long is the waiting period?").reply


@pytest.mark.parametrize(
    ("question", "heading"),
    [
        ("what if I pay late on the tidewell plan", "4.2 Grace period"),
        ("I changed my mind about my Larkspur policy, can I get a full refund?", "6.1 Free look period"),
        ("Kestrel agreement: can they look at our books?", "Section 2.3 Audit"),
        ("安心一生能借钱吗", "5.1 保单贷款"),
    ],
)
def test_everyday_words_find_the_clause(talk, question, heading):
    answer = talk(question)
    assert (answer.status, where(answer)[1]) == (Status.ANSWERED, heading)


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
    talk("When are premiums due under the Ashgrove policy?")
    answer = talk("Can I take a policy loan?")
    assert answer.status is Status.NOT_FOUND
    assert {one.document for one in answer.results} == {"ash.md"}
    assert answer.choices == ("Birchway Life Policy",)
    assert where(talk("yes")) == ("birch.md", "Policy loans")


def test_a_question_about_something_else_is_declined_with_the_nearest_sections(talk):
    answer = talk("Who won the football world cup in 1998?")
    assert answer.status is Status.NOT_FOUND
    assert "The nearest sections" in answer.reply


def test_a_new_topic_is_not_dragged_back_and_an_old_one_can_be_taken_up(talk):
    for question in ("青禾安心一生的犹豫期是多久？", "宽限期呢？", "自杀赔不赔？"):
        assert where(talk(question))[0] == QINGHE
    assert where(talk("老旧小区加装电梯每部补贴多少钱？"))[0] == "yunxi-elevator-notice.pdf"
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


def test_yes_answers_the_assistants_question(tmp_path):
    text = """# Parking permits

## Fees

A permit costs 40 euros a year.

## Lost permits

If you have lost your permit, bring your passport to the town hall and ask for a replacement.

## Visitors

Guests may park for two hours on Sundays."""
    messages = [
        Message("user", "I need help with my parking permit"),
        Message("assistant", "Have you lost your permit?"),
        Message("user", "yes"),
    ]
    answer = respond(corpus_of([document_of(text)], tmp_path), messages)
    assert (answer.status, where(answer)[1]) == (Status.ANSWERED, "Lost permits")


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


def test_a_citation_of_an_old_edition_leads_to_the_current_one(tmp_path):
    def edition(days, folder):
        texts = {
            "fir.md": f"# Fir Health Policy\n\n## Claims\n\nClaim by post.\n\n## Grace period\n\nIt lasts {days} days.",
            "oak.md": "# Oak Health Policy\n\n## Claims\n\nClaim by phone.\n\n## Grace period\n\nIt lasts 10 days.",
        }
        documents = [document_of(text, name, "insurance") for name, text in texts.items()]
        return corpus_of(documents if days == 30 else documents[::-1], tmp_path / folder)

    talk = Talk(edition(30, "old"))
    talk("How do I claim under the Fir Health Policy?")
    talk.corpus = edition(60, "new")
    assert "60 days" in talk("and the grace period?").results[0].text


def test_a_long_document_is_searched_in_parts_and_a_long_section_shown_whole(tmp_path):
    filler = "".join(f"## Valve {number}\n\nTighten valve {number} by hand.\n\n" for number in range(400))
    long = "Wipe the casing with a dry cloth. " * 80 + "The desiccant cartridge must be replaced every 18 months."
    corpus = corpus_of([document_of(f"# Pump Manual\n\n{filler}## Care\n\n{long}")], tmp_path)
    answer = Talk(corpus)("How often must the desiccant cartridge be replaced?")
    assert answer.results[0].text == long
    assert "18 months" in marked(answer)


def test_a_question_for_a_list_marks_all_of_it(talk):
    words = marked(talk("What is not covered by the Larkspur policy?"))
    assert "cosmetic surgery" in words
    assert "nuclear contamination" in words


def test_small_talk_after_an_answer_is_declined(talk):
    talk("青禾安心一生的犹豫期是多久？")
    assert talk("下周末会下雪吗").status is Status.NOT_FOUND


def test_documents_of_one_title_are_told_apart_by_their_files(tmp_path):
    text = "# Policy\n\n## Claims\n\nClaim by post.\n\n## Grace period\n\nThe grace period is {} days."
    talk = Talk(corpus_of([document_of(text.format(days), f"{days}.md", "insurance") for days in (20, 40)], tmp_path))
    assert set(talk("How long is the grace period?").choices) == {"Policy (20.md)", "Policy (40.md)"}
    assert marked(talk("Policy (40.md)")) == "40 days"


def test_a_turn_without_words_is_declined(talk):
    assert talk("what?").status is Status.NOT_FOUND
    talk("How long is the grace period of Larkspur?")
    assert talk("???").status is Status.NOT_FOUND
