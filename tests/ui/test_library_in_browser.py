import re

import pytest
from playwright.sync_api import expect

from tests.support.page import ask, assert_accessible, confirm, select_words, text_file

MARKUP = "<img src=x onerror=window.ran=1> ${window.ran=1} {{this}}"


@pytest.mark.parametrize("library", ["empty"], indirect=True)
def test_an_empty_library_invites_an_upload_and_each_file_has_its_result(page, library, samples):
    page.goto("/")
    page.get_by_role("link", name="Add documents").click()
    policy = {"name": "larkspur.pdf", "mimeType": "application/pdf", "buffer": samples["larkspur"].read_bytes()}
    files = [policy, text_file("torn.pdf", "not a PDF"), text_file("vast.txt", "x" * 1_100_000)]
    page.get_by_label("Collection").fill("health")
    page.locator('[type="file"]').set_input_files(files)

    expect(page.locator(".uploads strong")).to_have_text("3 of 3 done, 2 failed")
    expect(page.locator(".uploads .badge")).to_have_text(["Added", "Failed", "Failed"])
    expect(page.locator(".uploads li").last).to_contain_text("limit of 1 MB")
    expect(page.locator(".failures")).to_contain_text("torn.pdf")
    expect(page.locator(".documents tbody tr")).to_contain_text(["Larkspur Essential Health Policy"])
    assert library.collections() == {"health": 1}
    page.get_by_role("link", name="Chat").click()
    ask(page, "How long is the grace period?")
    expect(page.locator("#chat .section mark")).to_contain_text("30 days")
    page.get_by_role("link", name="Library", exact=True).click()
    expect(page.locator(".uploads")).to_be_visible()


def test_a_document_is_found_reindexed_removed_and_restored(page, library):
    page.goto("/#documents")
    page.get_by_role("searchbox").fill("tidewell")
    expect(page.locator(".documents tbody tr")).to_have_count(1)
    page.get_by_label("Select Tidewell").check()
    page.get_by_role("button", name="Read again").click()
    expect(page.locator(".notice")).to_have_text("Re-indexed 1 document")
    expect(page.locator(".selection")).to_be_hidden()
    page.get_by_label("Select Tidewell").check()
    page.get_by_role("button", name="Remove", exact=True).click()
    confirm(page)
    expect(page.locator(".empty h2:visible")).to_have_text("No document matches")
    assert library.count() == 4
    page.get_by_role("button", name="Removed (1)").click()
    page.locator(".documents").get_by_role("button", name="Restore").click()
    expect(page.locator(".notice")).to_have_text("Restored 1 document")
    assert library.count() == 5


def test_documents_are_sorted_moved_together_and_filtered(page, library):
    page.goto("/#documents")
    titles = page.locator(".documents .named > :first-child")
    for direction in ("ascending", "descending"):
        page.locator("#sort-facts").click()
        expect(page.locator("[aria-sort]:has(#sort-facts)")).to_have_attribute("aria-sort", direction)
    expect(titles.first).to_have_text(max(library.documents(), key=lambda each: each.facts).title)
    for name in ("Larkspur", "Tidewell"):
        page.get_by_label(f"Select {name}").check()
    expect(page.locator(".selection")).to_contain_text("2 selected")
    assert_accessible(page)
    page.get_by_role("button", name="Move", exact=True).click()
    page.get_by_role("dialog").get_by_label("Collection").fill("health")
    page.keyboard.press("Enter")
    page.get_by_label("Filter by collection").select_option("health")
    expect(titles).to_have_count(2)
    assert library.collections() == {"default": 3, "health": 2}


@pytest.mark.parametrize("library", ["empty"], indirect=True)
def test_an_upload_whose_readers_are_unknown_waits_and_a_new_version_keeps_its_collection(page, library):
    for name in ("staff", "board"):
        library.upload(f"{name}.md", f"# The {name}\n\nThe {name} meets weekly.".encode(), name)
    page.goto("/#documents")
    page.locator('[type="file"]').set_input_files(text_file("pay.md", "# Pay\n\nPay is monthly."))
    expect(page.locator(".uploads li")).to_contain_text("Only admins can read it")
    expect(page.locator(".unassigned")).to_contain_text("1 document has no collection")
    with page.expect_file_chooser() as chooser:
        page.locator("tr", has_text="staff.md").get_by_label("Upload a new version").click()
    chooser.value.set_files(text_file("staff-2.md", "# The staff\n\nThe staff meets daily."))
    expect(page.locator(".uploads .badge")).to_have_text("New version")
    assert [each.version for each in library.documents(collection="staff")] == [2]
    assert library.count() == 3


@pytest.mark.parametrize("library", ["empty"], indirect=True)
def test_namesakes_in_a_dropped_folder_are_two_documents(page, library, tmp_path):
    for party in ("acme", "zenith"):
        (tmp_path / "deals" / party).mkdir(parents=True)
        (tmp_path / "deals" / party / "agreement.md").write_text(f"# Agreement\n\nThe buyer is {party}.")
    page.goto("/#documents")
    expect(page.locator(".drop")).to_be_visible()
    box, session = page.locator(".drop").bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(tmp_path / "deals")], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": box["x"] + 9, "y": box["y"] + 9, "data": data})
    expect(page.locator(".uploads .badge")).to_have_text(["Added", "Added"])
    assert [each.version for each in library.documents()] == [1, 1]


def test_a_search_opens_a_clause_and_finds_others_like_it(page):
    page.goto("/#search")
    page.get_by_role("searchbox").fill("grace period")
    larkspur = page.locator(".results a", has_text=re.compile(r"4.2 Grace period\s+Larkspur"))
    larkspur.click()
    expect(page.locator("#library .section h3")).to_contain_text("4.2 Grace period")
    page.get_by_role("link", name="Clauses like this").click()
    expect(page.locator(".toolbar").first).to_contain_text("Clauses like “4.2 Grace period”")
    expect(page.locator(".results")).to_contain_text("45 days")
    expect(larkspur).to_have_count(0)
    assert_accessible(page)


def test_an_admin_corrects_a_heading_and_facts_and_undoes_it(page, library):
    name = "larkspur-essential-health.pdf"
    page.goto("/#documents")
    page.get_by_text(name).click()
    page.locator(".details .option", has_text="Grace period").click()
    expect(page.locator("#library mark")).to_have_text("30 days")
    expect(page.locator(".box")).to_be_in_viewport()

    page.get_by_role("button", name="Correct heading").click()
    page.get_by_label("Heading", exact=True).fill("4.2 Paying late")
    page.get_by_role("button", name="Save").click()
    expect(page.locator('[aria-selected="true"]')).to_have_text("4.2 Paying late")

    select_words(page.locator(".section .text"), "the policy lapses")
    page.get_by_role("button", name="Add fact").click()
    expect(page.get_by_label("Words in the section")).to_have_value("the policy lapses")
    page.get_by_label("Kind of fact").select_option("exclusion")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".details li", has_text="the policy lapses")).to_contain_text("Exclusion")

    page.locator(".details li", has_text="Grace period").get_by_label("Correct fact").click()
    expect(page.get_by_label("Kind of fact")).to_have_value("grace_period")
    page.get_by_label("Value").fill("1 month")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".details li", has_text="Grace period")).to_contain_text("1 month")
    assert [one.fact.value for one in library.facts(["grace_period"], [name])] == ["1 month"]

    page.locator(".corrections summary").click()
    page.locator(".corrections > .row", has_text="→ 4.2 Paying late").get_by_label("Undo").click()
    expect(page.locator('[aria-selected="true"]')).to_have_text("4.2 Grace period")
    page.get_by_role("button", name="Correct heading").click()
    expect(page.get_by_label("Level")).to_have_value("2")


def test_facts_stand_side_by_side_and_are_filtered_and_downloaded(page):
    page.goto("/#facts")
    page.get_by_role("combobox", name="Add a fact").select_option("grace_period")
    expect(page.locator(".facts thead th")).to_have_text(["Document", "Grace period"])
    page.get_by_role("searchbox").fill("health")
    expect(page.locator(".facts tbody td")).to_have_text(["30 days", "45 days"])
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    rows = download.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert (len(rows), rows[0].split(",")[2]) == (3, "grace_period")
    page.get_by_role("link", name="45 days").click()
    expect(page.locator("#library mark")).to_have_text("45 days")
    page.go_back()
    expect(page.locator(".facts tbody td")).to_have_text(["30 days", "45 days"])


@pytest.mark.parametrize("library", ["empty"], indirect=True)
def test_markup_shows_as_text_and_versions_show_their_changes(page, library):
    name, escaped = f"{MARKUP}.md", MARKUP.replace("<", "\\<")
    for days in (10, 20):
        text = f"# {escaped}\n\n## Refunds {escaped}\n\nRefunds are paid within {days} days {escaped}.\n"
        library.upload(name, text.encode())
    page.goto("/")
    turn = ask(page, f"When are refunds paid? {MARKUP}")
    for part in (turn.locator(".question"), page.locator(".section h3"), page.locator(".section .text")):
        expect(part).to_contain_text(MARKUP)
    page.get_by_role("link", name="Library", exact=True).click()
    page.locator(".documents").get_by_text(name).click()
    page.locator(".versions summary").click()
    page.get_by_role("button", name="Changes").click()
    expect(page.locator(".changes mark")).to_have_text(["10", "20"])
    assert page.evaluate("[window.ran, document.querySelectorAll('#app img').length]") == [None, 0]


@pytest.mark.parametrize("library", ["empty"], indirect=True)
def test_long_contents_come_a_part_at_a_time(page, library):
    text = "# Register\n\n" + "".join(f"## Entry {number}\n\nBody {number}.\n\n" for number in range(400))
    key = library.upload("register.md", text.encode(), schema="none").key
    section = next(one.index for one in library.document(key).sections if one.heading == "Entry 200")
    page.goto(f"/#document?key={key}&section={section}")
    expect(page.locator('[aria-selected="true"]')).to_be_in_viewport()
    labels = page.locator(".contents .label")
    expect(labels).to_have_count(120)
    for count in (240, 261, 381, 401):
        page.locator(".contents .more").first.click()
        expect(labels).to_have_count(count)
    assert labels.all_inner_texts()[1:] == [f"Entry {number}" for number in range(400)]


def test_an_admin_renames_a_document_and_its_alias_finds_it(page, library):
    page.goto("/#documents")
    row = page.locator("tr", has_text="tidewell-family-health.pdf")
    row.get_by_label("Name and aliases").click()
    page.get_by_label("Name", exact=True).fill("Tidewell Family Plan")
    page.get_by_label("Other names").fill("Seabright\nTFP")
    page.get_by_label("Date of issue").fill("last year")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("is not a date")
    page.get_by_label("Date of issue").fill("2024")
    page.get_by_role("button", name="Save").click()
    expect(row).to_contain_text("Tidewell Family Plan")
    assert library.ask("What is the grace period of Seabright?").results[0].title == "Tidewell Family Plan"
    row.get_by_label("Name and aliases").click()
    page.get_by_role("button", name="Use the names found in the file").click()
    expect(row).to_contain_text("Tidewell Family Health Policy")
