from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.support.library import policy
from tests.support.page import ask, assert_accessible

pytestmark = pytest.mark.parametrize("library", ["empty"], indirect=True)


def open_changes(page, key):
    page.goto(f"/#document?key={key}")
    page.locator(".versions summary").click()
    page.get_by_role("button", name="Changes").click()


def set_grace_period(page, value):
    page.locator(".details li", has_text="Grace period").get_by_label("Correct fact").click()
    page.get_by_label("Value").fill(value)
    page.get_by_role("button", name="Save").click()


def test_changes_show_every_edit_with_labels_old_headings_and_links(page, library):
    middle = "\n\n".join(f"Paragraph {number} says nothing new about the lease." for number in range(200))
    text = "# Lease\n\n## {}\n\nPay within {} days.\n\n{}\n\nThe fee is ${}.\n".format
    library.upload("lease.md", text("Fees", 7, middle, 100).encode(), schema="none")
    open_changes(page, library.upload("lease.md", text("Charges", 9, middle, 950).encode(), schema="none").key)

    expect(page.locator(".changes mark")).to_have_text(["7", "9", "100", "950"])
    expect(page.locator(".changes .eyebrow")).to_have_text(["Old", "New"] * 2)
    expect(page.locator(".changes h3 a")).to_have_text(["Fees", "Charges"])
    assert len(page.locator(".changes").inner_text()) < 800
    assert_accessible(page)
    page.get_by_role("link", name="Open in version 1").last.click()
    expect(page.locator("#library .section mark")).to_have_text("100")
    expect(page.locator("#library .section mark")).to_be_in_viewport()
    expect(page.locator(".changes")).to_have_count(0)


def test_changes_past_the_first_hundred_can_be_reached(page, library):
    for days in (7, 9):
        text = "# Register\n\n" + "".join(f"## Entry {number}\n\nKept {days} days.\n\n" for number in range(103))
        key = library.upload("register.md", text.encode(), schema="none").key
    open_changes(page, key)
    page.get_by_role("button", name="3 more changed clauses").click()
    expect(page.locator(".changes h3 a")).to_have_text(["Entry 100", "Entry 101", "Entry 102"])


def test_a_second_tab_is_shown_the_correction_that_it_would_overwrite(page, library):
    key = library.upload("alder.md", policy("Alder", 30).encode()).key
    page.goto(f"/#document?key={key}")
    expect(page.locator(".details li", has_text="Grace period")).to_contain_text("30 days")
    (stated,) = library.facts(["grace_period"])
    library.correct_fact(key, stated.fact, replace(stated.fact, value="15 days"))

    set_grace_period(page, "20 days")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    expect(page.locator(".details li", has_text="Grace period")).to_contain_text("15 days")
    set_grace_period(page, "20 days")
    expect(page.locator(".details li", has_text="Corrected")).to_contain_text("20 days")
    page.get_by_role("link", name="Chat", exact=True).click()
    expect(ask(page, "What is the grace period?")).to_contain_text("20 days (corrected")


def test_a_lapsed_correction_is_marked_opens_its_old_text_and_is_dismissed(page, library):
    key = library.upload("alder.md", policy("Alder", 30).encode()).key
    (stated,) = library.facts(["grace_period"])
    library.correct_fact(key, stated.fact, replace(stated.fact, value="15 days"))
    page.goto(f"/#document?key={library.upload('alder.md', policy('Alder', 60).encode()).key}")

    row = page.locator(".corrections > .row", has_text="30 days → 15 days")
    expect(row.locator(".badge")).to_have_text("Lapsed")
    assert_accessible(page)
    row.get_by_role("link").click()
    expect(page.locator("#library .section mark")).to_have_text("30 days")
    page.go_back()
    row.get_by_label("Dismiss").click()
    expect(page.locator(".corrections")).to_have_count(0)
    assert library.corrections() == []
