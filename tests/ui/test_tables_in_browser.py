import re

import pytest
from playwright.sync_api import expect

from doc2dial.library import Filter
from doc2dial.ui.strings import COOKIE, strings
from doc2dial.ui.views import VIEWS
from tests.support.library import policy
from tests.support.page import PHONE, ask, assert_accessible, confirm, select_words

pytestmark = pytest.mark.parametrize("library", ["empty"], indirect=True)


@pytest.fixture(autouse=True)
def policies(library):
    for product, days in (("Alder", 30), ("Birch", 120), ("Cedar", 20)):
        library.upload(f"{product.lower()}.md", policy(product, days).encode())


def test_a_table_is_made_of_chosen_documents_fills_and_is_reviewed(page, library):
    page.goto("/#documents")
    for product in ("Alder", "Birch"):
        page.get_by_label(f"Select {product}").check()
    page.get_by_role("button", name="Add to a table").click()
    page.get_by_label("Title", exact=True).fill("<b>Renewals")
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_role("button", name="Add columns").click()
    page.get_by_label("Questions, one on each line").fill("What is the grace period?")
    page.get_by_label("Type of answer").select_option("Period")
    assert_accessible(page)
    page.get_by_role("button", name="Add", exact=True).click()
    cells = page.locator(".review tbody td")
    expect(cells).to_contain_text(["30 days", "120 days"])
    for direction in ("ascending", "descending"):
        page.get_by_role("button", name="What is the grace period?").click()
        expect(page.locator(f".review [aria-sort={direction}]")).to_be_visible()
    expect(cells).to_contain_text(["120 days", "30 days"])

    cells.last.get_by_role("link").click()
    expect(page.locator("#library .section mark")).to_contain_text("30 days")
    page.get_by_role("button", name="Approve").click()
    expect(page.locator(".signing")).to_contain_text("Approved")
    assert_accessible(page)
    page.get_by_role("link", name="Previous document").click()
    expect(page.locator("#library .section mark")).to_contain_text("120 days")
    page.get_by_role("treeitem", name="2.2 Refunds").click()
    expect(page.locator("#library .section")).to_contain_text("bank transfer")
    select_words(page.locator("#library .section .text"), "bank transfer")
    page.get_by_role("button", name="Correct", exact=True).click()
    expect(page.locator("dialog [name=value]")).to_have_value("bank transfer")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".signing")).to_contain_text("Corrected")

    library.upload("alder.md", policy("Alder", 60).encode())
    page.get_by_role("link", name="<b>Renewals").click()
    expect(cells).to_contain_text([re.compile("60 days.*Before: 30 days.*Changed", re.DOTALL), "bank transfer"])
    assert_accessible(page)
    page.get_by_role("button", name="To review").click()
    expect(cells).to_have_count(1)
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert "bank transfer,Corrected" in download.value.path().read_text(encoding="utf-8")
    page.get_by_role("button", name="Delete").click()
    confirm(page)
    expect(page.get_by_text("Ask many documents at once")).to_be_visible()


def test_documents_are_tagged_and_the_list_a_table_and_the_chat_are_filtered(page):
    page.goto("/#documents")
    rows = page.locator(".documents tbody tr")
    page.get_by_label("Select Cedar").check()
    page.get_by_role("button", name="Tags", exact=True).click()
    page.get_by_label("Tags to add").fill("group, <i>north")
    page.get_by_role("button", name="Save").click()
    rows.get_by_role("button", name="group").click()
    expect(rows).to_contain_text(["Cedar"])
    page.get_by_role("button", name="Filter", exact=True).click()
    page.get_by_label("Issued from").fill("2030")
    assert_accessible(page)
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_text("No document matches")).to_be_visible()
    page.get_by_role("button", name="From 2030").click()
    page.get_by_role("button", name="Table of these").click()
    page.get_by_label("Title", exact=True).fill("Group")
    page.get_by_role("button", name="Create").click()
    expect(page.locator(".review tbody tr")).to_contain_text(["Cedar"])

    page.get_by_role("link", name="Chat").click()
    page.get_by_role("button", name="Filter documents").click()
    page.get_by_label("<i>north").check()
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".composer")).to_contain_text("<i>north")
    expect(ask(page, "What is the grace period?")).to_contain_text("20 days")
    page.get_by_role("button", name="Take the filter off").click()
    expect(page.locator(".composer")).to_contain_text("All documents")


def test_every_view_is_accessible_in_chinese_on_a_phone(page, library, address):
    table = library.tables.create("续保", Filter(), ["宽限期是多久？", "What is the grace period?"])
    page.context.add_cookies([{"name": COOKIE, "value": "zh", "url": address}])
    page.set_viewport_size(PHONE)
    page.goto("/")
    ask(page, "What is the grace period of the Alder Health Policy?")
    assert_accessible(page)
    for view in VIEWS:
        page.goto(f"/#{view.name}")
        expect(page.locator(".tabs [aria-current]")).to_have_text(strings("zh")[view.name])
        assert_accessible(page)
    page.goto(f"/#tables?table={table.id}")
    page.locator(".review td a", has_text="120 days").last.click()
    page.get_by_role("button", name="更正", exact=True).click()
    expect(page.locator("dialog")).to_be_visible()
    assert_accessible(page)


def test_a_stale_tab_undoes_nothing_and_a_column_is_reworded_and_moved(page, library):
    table = library.tables.create("Renewals", ["alder.md"], ["What is the grace period?", "How are refunds sent?"])
    column = table.fill().columns[0].id
    table.approve("alder.md", column)
    page.goto(f"/#tables?table={table.id}")
    cells = page.locator(".review tbody td")
    cells.first.get_by_role("link").click()
    expect(page.locator(".signing")).to_contain_text("Approved")
    table.correct("alder.md", column, "one week")
    page.get_by_role("button", name="Undo", exact=True).click()
    expect(page.get_by_text("That cell has been changed")).to_be_visible()
    expect(page.locator(".signing")).to_contain_text("one week")

    page.get_by_role("link", name="Renewals").click()
    page.get_by_role("button", name="Edit or move the column").first.click()
    page.get_by_label("Question", exact=True).fill("How long is the grace period?")
    page.get_by_label("Position").select_option("After “How are refunds sent?”")
    page.get_by_label("Its approvals and corrections").select_option("keep")
    assert_accessible(page)
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".review thead th").last).to_contain_text("How long is the grace period?")
    expect(cells).to_contain_text(["bank transfer", "one week"])
    cells.last.get_by_role("link").click()
    expect(page.locator("#library .section mark")).to_contain_text("30 days")
