import importlib
import re
from dataclasses import replace
from datetime import UTC, datetime
from threading import Event

import pytest
from playwright.sync_api import expect

from doc2dial.core.answer import Answer, Citation, Quotation, QuotedLine, Status
from doc2dial.core.document import Span
from doc2dial.library import Conversation, Library
from doc2dial.store import conversations
from tests.support.page import PATIENCE_MILLISECONDS, PHONE, answered, ask, assert_accessible, confirm

GRACE = "What is the grace period of the Larkspur policy?"


def test_a_follow_up_stays_in_the_document_and_marks_the_period(page, library):
    page.goto("/")
    ask(page, "What is the sum insured under the Larkspur policy?")
    expect(page.locator("#chat .section mark")).to_contain_text("$250,000")
    ask(page, "what about the grace period?")

    expect(page.locator(".chip")).to_contain_text("Larkspur")
    expect(page.locator("#chat .section mark")).to_contain_text("30 days")
    expect(page.locator('[aria-selected="true"]')).to_have_text("4.2 Grace period")
    expect(page.locator(".section .text")).to_contain_text("the policy lapses")
    expect(page.locator(".section .tag").first).to_have_attribute("aria-label", "Grace period")
    page.wait_for_function("document.querySelector('.sheet img').naturalWidth > 0")
    expect(page.locator(".box").first).to_be_in_viewport()
    first = library.converse(library.conversations()[0].id).turns()[-1].answer.results[0]
    wanted = library.boxes(first.key, first.section, first.highlight)[0]
    sheet, box = page.locator(".sheet img").bounding_box(), page.locator(".box").first.bounding_box()
    points = library.document(first.key).pages[wanted.page - 1].width / sheet["width"]
    drawn = [(box[axis] - sheet[axis]) * points for axis in "xy"]
    assert drawn == pytest.approx([wanted.left, wanted.top], abs=1.5)


def test_the_evidence_follows_clicks_and_keys(page):
    page.goto("/")
    turn = ask(page, GRACE)
    heading, sheet = page.locator(".section h3"), page.locator(".sheet")

    page.get_by_label("Next page").click()
    expect(sheet.locator("img")).to_have_attribute("src", re.compile("/pages/3"))
    expect(sheet.locator(".box:visible")).to_have_count(0)
    width = sheet.bounding_box()["width"]
    page.get_by_label("Zoom in").click()
    assert sheet.bounding_box()["width"] == pytest.approx(1.25 * width, abs=2)
    page.get_by_title("Fit to width").click()
    page.get_by_role("button", name="Text", exact=True).click()
    expect(sheet).to_be_hidden()

    page.locator('[aria-selected="true"]').press("ArrowDown")
    page.keyboard.press("Enter")
    expect(heading).to_contain_text("4.3 Reinstatement")

    turn.get_by_text("Other candidates").click()
    other = turn.locator(".candidates .source").first
    other.click()
    expect(heading).to_contain_text(other.locator(".clip").first.inner_text())

    turn.locator(".quotation").click()
    expect(heading).to_contain_text("4.2 Grace period")

    page.locator(".contents").get_by_text("2 Your cover").click()
    page.locator(".contents").get_by_text("2.5").click()
    expect(page.locator(".section tr", has_text="Intensive care").locator("td").nth(1)).to_contain_text("$1,200")


def test_a_closest_clause_opens_at_its_place_in_a_long_section(page, library, monkeypatch):
    terms = "\n\n".join(f"Term {number} has its usual meaning." for number in range(80))
    key = library.upload("terms.md", f"# Terms\n\n## Definitions\n\n{terms}".encode()).key
    section, words = library.document(key).sections[-1], "Term 70 has its usual meaning."
    line = QuotedLine("paragraph", words, Span(start := section.text.index(words), start + len(words)), ())
    cited = Citation(key, section.index, "terms.md", "Terms", section.path, 1, section.text, None)
    quoted = Quotation(key, section.index, "Terms", section.path, 1, (line,))
    answer = Answer(Status.NOT_FOUND, "", (cited,), quotations=(quoted,))
    stream = Conversation.stream
    monkeypatch.setattr(
        Conversation, "stream", lambda *given: (replace(turn, answer=answer) for turn in stream(*given))
    )
    page.goto("/")
    turn = ask(page, "Hello")
    clause = page.locator(".section").get_by_text(words)

    expect(clause).to_be_in_viewport()
    page.locator(".section").evaluate("section => section.scrollTo(0, 0)")
    turn.locator(".source").click()
    expect(clause).to_be_in_viewport()
    expect(page.locator(".section mark")).to_have_count(0)


def test_a_clarification_is_answered_with_a_button(page):
    page.goto("/")
    turn = ask(page, "How long is the grace period?")
    expect(turn).to_have_attribute("data-status", "clarify")
    expect(turn.locator(".reply")).not_to_contain_text("Tidewell")
    turn.get_by_role("button", name="Tidewell Family Health Policy", exact=True).click()
    answered(page, 2)
    expect(page.locator("#chat .section mark")).to_contain_text("45 days")


def test_a_comparison_is_a_table_whose_cells_open_their_clause(page):
    page.goto("/")
    turn = ask(page, "Compare the waiting periods of Larkspur and Tidewell")
    expect(turn.locator(".comparison thead th")).to_contain_text(["Larkspur", "Tidewell"])
    expect(turn.locator("td[data-title]")).to_contain_text(["30 days", "90 days"])
    assert page.locator(".talk").bounding_box()["width"] > 600
    assert_accessible(page)
    turn.locator("td[data-title*=Tidewell]").get_by_role("button").first.click()
    expect(page.locator(".evidence h2")).to_contain_text("Tidewell")
    expect(page.locator("#chat .section mark")).to_contain_text("90 days")


def test_the_chip_is_changed_unpinned_and_cleared(page):
    page.goto("/")
    page.get_by_title("Choose a document").click()
    page.get_by_role("searchbox").fill("tidew")
    expect(page.locator("dialog .option")).to_have_count(1)
    page.locator("dialog .option").click()
    pin = page.locator('.chip [data-do="pin"]')
    expect(pin).to_have_attribute("aria-pressed", "true")
    ask(page, "How long is the grace period?")
    expect(page.locator("#chat .section mark")).to_contain_text("45 days")

    pin.click()
    expect(pin).to_have_attribute("aria-pressed", "false")
    page.get_by_label("Leave this document").click()
    expect(page.locator(".chip")).to_contain_text("All documents")
    expect(ask(page, "How long is the waiting period?")).to_have_attribute("data-status", "clarify")


def test_a_conversation_is_copied_voted_on_reopened_exported_and_deleted(page, library):
    page.context.grant_permissions(["clipboard-read"])
    page.goto("/")
    turn = ask(page, GRACE)
    turn.get_by_label("Copy with citation").click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert all(part in copied for part in ("30 days", "4.2 Grace period", "Larkspur Essential"))
    turn.get_by_label("Not helpful").click()
    expect(turn.get_by_label("Not helpful")).to_have_attribute("aria-pressed", "true")

    page.get_by_role("link", name="Library", exact=True).click()
    page.get_by_role("link", name="Unanswered").click()
    expect(page.locator(".gaps li")).to_contain_text([GRACE])
    page.get_by_role("link", name="Chat").click()
    page.get_by_label("New conversation").click()
    expect(page.locator(".welcome")).to_be_visible()
    page.get_by_label("Conversations", exact=True).click()
    page.locator("dialog").get_by_text(GRACE).click()
    expect(page.locator("#chat .section mark")).to_contain_text("30 days")
    expect(page.get_by_label("Not helpful")).to_have_attribute("aria-pressed", "true")

    with page.expect_download() as download:
        page.get_by_label("Export this conversation").click()
    assert re.fullmatch(rf"[\d-]{{10}} {GRACE[:-1]}\.txt", download.value.suggested_filename)
    assert f"CST] > {GRACE}" in download.value.path().read_text(encoding="utf-8")
    page.get_by_label("Delete").click()
    confirm(page)
    expect(page.locator(".welcome")).to_be_visible()
    assert library.conversations() == []


@pytest.mark.parametrize("settings", [{"phrasing_url": "http://127.0.0.1/v1", "phrasing_model": "stand-in"}])
def test_a_phrased_reply_shows_while_it_is_written(page, monkeypatch):
    seen = Event()

    def consult(endpoint, context, request, messages, local):
        yield Answer(Status.ANSWERED, "You have", message="You have")
        seen.wait(PATIENCE_MILLISECONDS / 1000)
        return replace(local, message="You have 30 days.", lead="")

    monkeypatch.setattr(importlib.import_module("doc2dial.dialogue.respond"), "consult", consult)
    page.goto("/")
    expect(page.locator(".welcome")).to_be_visible()
    page.locator("textarea").fill(GRACE)
    page.get_by_label("Send").click()
    expect(page.locator(".waiting .reply")).to_have_text("You have")
    seen.set()
    expect(answered(page, 1).locator(".reply")).to_have_text("You have 30 days.")


def test_a_question_that_is_refused_or_not_delivered_stays_in_the_box(page):
    page.goto("/")
    expect(page.locator(".welcome")).to_be_visible()
    page.context.set_offline(True)
    for question, notice in (("x" * 4001, "up to 4000 characters"), (GRACE, "did not answer")):
        page.locator("textarea").fill(question)
        page.get_by_label("Send").click()
        expect(page.get_by_role("alert")).to_contain_text(notice)
        expect(page.locator("textarea")).to_have_value(question)
    page.context.set_offline(False)
    page.get_by_label("Send").click()
    expect(answered(page, 1)).to_contain_text("30 days")


def test_in_chinese_on_a_phone_the_evidence_opens_over_the_chat(page):
    page.set_viewport_size(PHONE)
    page.goto("/")
    page.get_by_role("button", name="中文").click()
    expect(page.locator(".welcome h2")).to_have_text("您想了解什么？")
    page.get_by_label("切换浅色或深色").click()
    expect(page.locator("body")).to_have_css("color-scheme", "dark")
    ask(page, "安心一生的保额是多少？")
    turn = ask(page, "宽限期呢？")
    expect(page.locator(".evidence")).to_be_hidden()

    turn.locator(".source").first.click()
    expect(page.locator("#chat .section mark")).to_contain_text("60日")
    expect(page.locator(".box").first).to_be_in_viewport()
    assert page.evaluate("document.querySelector('#app').scrollWidth") <= PHONE["width"]
    page.get_by_label("返回对话").click()
    expect(turn).to_be_visible()


def hold(monkeypatch, owner, method):
    """Make a method of the library wait until the returned event is set."""
    released, real = Event(), getattr(owner, method)

    def held(*arguments, **options):
        released.wait(PATIENCE_MILLISECONDS / 1000)
        return real(*arguments, **options)

    monkeypatch.setattr(owner, method, held)
    return released


def test_an_answer_arrives_though_it_was_asked_early_and_the_view_was_changed(page, monkeypatch):
    welcomed, answering = hold(monkeypatch, Library, "count"), hold(monkeypatch, Conversation, "stream")
    page.goto("/")
    page.locator("textarea").fill(GRACE)
    page.locator("textarea").press("Enter")
    expect(page.locator(".waiting")).to_contain_text(GRACE)
    welcomed.set()
    page.get_by_role("link", name="Library", exact=True).click()
    expect(page.locator(".documents")).to_be_visible()
    page.get_by_role("link", name="Chat").click()
    expect(page.locator(".waiting")).to_be_visible()
    answering.set()
    expect(answered(page, 1)).to_contain_text("30 days")
    expect(page.locator(".welcome")).to_have_count(0)


def test_a_starter_is_answered(page, starters):
    page.goto("/")
    page.locator(".starter").first.click()
    expect(answered(page, 1)).to_have_attribute("data-status", "answered")
    assert_accessible(page)


def test_the_history_is_grouped_searched_and_renamed(page, library):
    for question in ("hello", "thank you"):
        library.converse().ask(question)
    old = library.conversations()[-1]
    with library._access.storage.database.write() as connection:
        conversations.keep(connection, replace(old, updated_at=datetime(2020, 3, 9, tzinfo=UTC)))
    page.goto("/")
    page.get_by_label("Conversations", exact=True).click()
    expect(page.locator("dialog h3")).to_have_text(["Today", "March 2020"])
    assert_accessible(page)
    page.get_by_role("searchbox").fill("HELLO")
    expect(page.locator("dialog li")).to_have_count(1)
    page.locator("dialog li a").click()
    page.get_by_label("Rename this conversation").click()
    page.get_by_label("Title").fill("Mrs Okafor")
    page.keyboard.press("Enter")
    expect(page.locator(".talk h1")).to_have_text("Mrs Okafor")
    assert [each.id for each in library.conversations(search="okafor")] == [old.id]


def test_switching_language_keeps_the_question_and_errors_are_in_that_language(page):
    page.goto("/")
    page.locator("textarea").fill("half a question")
    page.get_by_role("button", name="中文").click()
    expect(page.get_by_label("您的问题")).to_have_value("half a question")
    page.goto("/#document?key=9999")
    expect(page.get_by_role("alert")).to_have_text("没有这份文档，它可能已被移除。")


def test_a_failed_page_is_tried_again_and_the_controls_fit_narrow_windows(page, library):
    page.route("**/pages/*", lambda route: route.abort(), times=1)
    key = library.find("larkspur-essential-health.pdf").key
    page.goto(f"/#document?key={key}&section=4")
    page.get_by_role("button", name="Try again").click()
    page.wait_for_function("document.querySelector('.sheet img').naturalWidth > 0")
    for width in (920, 320):
        page.set_viewport_size({"width": width, "height": 700})
        expect(page.locator(".pager .switch")).to_be_in_viewport(ratio=1)
        assert_accessible(page)
    page.get_by_role("button", name="Contents").click()
    crumbs = page.locator(".crumbs").bounding_box()
    on_top = "([x, y]) => Boolean(document.elementFromPoint(x + 5, y + 5).closest('.contents'))"
    assert page.evaluate(on_top, [crumbs["x"], crumbs["y"]])
