import zipfile

import pytest
from playwright.sync_api import expect

from tests.support.page import ask, assert_accessible, select_words

RULES = """# Harbour Club Rules

## Guests

Members sign guests in at the desk. Guests under sixteen leave by 21:00.

## Lockers

Lockers are emptied on the last day of each month.
"""
QUESTION = "Can my nephew stay late?"


@pytest.mark.parametrize("library", ["empty"], indirect=True)
def test_an_admin_works_through_the_queue_and_the_answer_is_given_as_checked(page, library):
    library.upload("rules.md", RULES.encode())
    for question in (QUESTION, "can my nephew stay late", "Is there a sauna?"):
        library.vote(library.converse().take_turn(question).id, -1)
    page.goto("/#gaps")
    rows = page.locator(".gaps li")
    expect(rows).to_contain_text(["Asked 2 times", "sauna"])
    assert_accessible(page)
    rows.last.get_by_label("Dismiss").click()
    expect(rows).to_have_count(1)

    rows.get_by_role("button", name="Answer").click()
    page.get_by_role("searchbox").fill("guests")
    page.locator(".results a", has_text="Members sign").click()
    select_words(page.locator("#library .section .text"), "Guests under sixteen leave by 21:00.")
    page.get_by_role("button", name="Use as the answer").click()
    expect(page.locator("dialog .chosen")).to_have_text("Guests under sixteen leave by 21:00.")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".lists .empty")).to_contain_text("Nothing is missing")

    page.get_by_role("button", name="By week").click()
    expect(page.locator(".weeks tbody tr").first.locator(".number").first).to_have_text("3")
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Training data").click()
    assert "under sixteen" in zipfile.ZipFile(download.value.path()).read("questions.jsonl").decode()

    page.get_by_role("link", name="Chat").click()
    expect(ask(page, QUESTION)).to_contain_text("Checked by an admin")
    expect(page.locator("#chat .section mark")).to_have_text("Guests under sixteen leave by 21:00.")
    library.upload("rules.md", RULES.replace("21:00", "20:00").encode())
    page.goto("/#gaps?show=checked")
    expect(rows).to_contain_text(["Lapsed"])
