import re

import pytest
from playwright.sync_api import expect

from tests.support.page import PASSWORD, SECRET, ask, assert_accessible, confirm, log_in

LAW = "What is the governing law of the Zanzibar Merger?"
pytestmark = pytest.mark.parametrize("library", ["empty"], indirect=True)


@pytest.fixture
def key(library):
    """A document that Rita may read and Sam may not."""
    library.upload("hours.md", b"# Office Hours\n\n## Opening\n\nThe office opens at nine.\n", "default")
    secret = library.upload("zanzibar.md", SECRET.encode(), "board").key
    library.accounts.add("rita", PASSWORD, collections=["default", "board"])
    library.accounts.add("sam", PASSWORD, collections=["default"])
    return secret


def open_secret(page, key):
    page.goto(f"/#document?key={key}&section=1")
    log_in(page, "rita")
    expect(page.locator(".section")).to_contain_text("Delaware")


def test_logging_in_keeps_the_name_and_the_link(page, key):
    page.goto(f"/#document?key={key}&section=1")
    log_in(page, "rita", "a wrong guess")
    expect(page.get_by_role("alert")).to_contain_text("wrong")
    expect(page.get_by_label("Name")).to_have_value("rita")
    assert_accessible(page)
    log_in(page, "rita")
    expect(page.locator(".section")).to_contain_text("Delaware")
    page.get_by_label("Back to the list").click()
    expect(page.locator(".tabs a")).to_have_text(["Documents", "Search", "Facts", "Tables"])
    expect(page.locator("#library")).not_to_contain_text("Choose files")


def test_back_after_a_logout_shows_nothing_even_to_the_next_reader(page, key):
    shown = []  # what the browser's back/forward cache put on the screen, before any script could react
    page.expose_function("report", shown.append)
    page.add_init_script("addEventListener('pageshow', () => report(document.body.textContent), true)")
    open_secret(page, key)
    page.get_by_label("Change your password").click()  # leaves the page in the history
    page.get_by_role("link", name="Back to the chat").click()
    page.get_by_label("Log out").click()
    log_in(page, "sam")
    expect(page.locator(".bar")).to_contain_text("sam")
    page.evaluate("history.go(-3)")
    expect(page.locator(".documents tbody tr")).to_have_count(1)
    assert not re.search("Zanzibar|Delaware", page.content() + "".join(shown))


def test_a_second_tab_is_cleared_by_a_logout(page, key):
    open_secret(page, key)
    other = page.context.new_page()
    other.goto("/")
    other.get_by_label("Log out").click()
    expect(page.get_by_role("button", name="Log in")).to_be_visible()
    assert "Delaware" not in page.content()


def test_an_open_page_loses_what_is_moved_or_revoked_and_never_becomes_admin(page, library, key):
    page.goto("/")
    log_in(page, "rita")
    expect(ask(page, LAW)).to_contain_text("Delaware")
    page.locator("textarea").fill("half a question")
    library.move(key, collection="vault")
    expect(page.locator(".turn")).to_contain_text("no longer available")
    expect(page.locator("textarea")).to_have_value("half a question")
    assert "Delaware" not in page.content()

    page.get_by_role("link", name="Library", exact=True).click()
    expect(page.locator(".documents")).to_contain_text("Office Hours")
    library.accounts.revoke("rita", ["default"])
    expect(page.locator(".lists .empty")).to_contain_text("No collection has been shared")

    for name in ("sam", "rita"):
        library.accounts.remove(name)
    expect(page.get_by_role("button", name="Log in")).to_be_visible()


def test_a_user_changes_their_own_password(page, library, key):
    token = library.accounts.new_token("sam")
    page.goto("/")
    log_in(page, "sam")
    page.get_by_label("Change your password").click()
    for old, notice in (("a wrong guess", "wrong"), (PASSWORD, "has been changed")):
        page.get_by_label("Current password").fill(old)
        for label in ("New password", "New password again"):
            page.get_by_label(label, exact=True).fill("battery staple")
        page.get_by_role("button", name="Save").click()
        expect(page.locator("[role=alert], [role=status]")).to_contain_text(notice)
    page.get_by_role("link", name="Back to the chat").click()
    expect(page.locator(".bar")).to_contain_text("sam")
    assert library.accounts.holder(token) is None
    assert library.accounts.log_in("sam", "battery staple", "here")


def test_an_admin_manages_accounts_and_reads_who_did_what(page, library):
    library.upload("zanzibar.md", SECRET.encode(), "board")
    page.goto("/#people")

    def add(name):
        page.get_by_role("button", name="Add an account").click()
        page.get_by_label("Name", exact=True).fill(name)
        page.get_by_label("Password", exact=True).fill(PASSWORD)

    add("ada")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("button", name="Log in")).to_be_visible()
    log_in(page, "ada")
    add("rita")
    page.get_by_label("board").check()
    assert_accessible(page)
    page.get_by_role("button", name="Save").click()
    rita = page.locator(".people li", has_text="rita")
    expect(rita.locator(".badge")).to_have_text(["board"])

    rita.get_by_label("New API token").click()
    page.get_by_label("What it is for").fill("helpdesk")
    page.get_by_role("button", name="Create").click()
    token = page.locator("dialog code").inner_text()
    assert library.accounts.holder(token).collections == {"board"}
    page.keyboard.press("Escape")
    rita.get_by_role("button", name="Revoke").click()
    confirm(page)
    expect(rita).not_to_contain_text("helpdesk")
    rita.get_by_label("Edit account").click()
    page.get_by_label("board").uncheck()
    page.get_by_role("button", name="Save").click()
    expect(rita).to_contain_text("Sees nothing yet")
    assert library.accounts.holder(token) is None

    page.get_by_role("link", name="Activity").click()
    rows = page.locator(".activity tbody tr")
    expect(rows.first).to_contain_text(re.compile(r"ada\s+Took a collection from\s+rita\s+board"))
    expect(rows.last).to_contain_text(re.compile(r"owner\s+Added\s+zanzibar.md"))
    assert_accessible(page)
