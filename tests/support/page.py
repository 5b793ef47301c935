"""Driving the page: through a browser, and by its events alone."""

import os
from pathlib import Path

from playwright.sync_api import expect

from doc2dial.ui.app import COMPONENTS

PATIENCE_MILLISECONDS = int(os.environ.get("DOC2DIAL_TEST_PATIENCE", 90)) * 1000
AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
LAPTOP = {"width": 1440, "height": 900}
PHONE = {"width": 390, "height": 800}
PASSWORD = "correct horse"
SECRET = "# Zanzibar Merger\n\n## Governing law\n\nThis Agreement is governed by the laws of Delaware.\n"

expect.set_options(timeout=PATIENCE_MILLISECONDS)


def ask(page, question):
    """Type a question, wait for its answer, and return the turn."""
    expect(page.locator(".welcome, .turn").first).to_be_visible()
    before = page.locator(".turn").count()
    page.locator("textarea").fill(question)
    page.locator("textarea").press("Enter")
    return answered(page, before + 1)


def answered(page, count):
    expect(page.locator(".turn:not(.waiting)")).to_have_count(count)
    return page.locator(".turn").nth(count - 1)


def log_in(page, name, password=PASSWORD):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password", exact=True).fill(password)
    page.get_by_role("button", name="Log in").click()


def confirm(page):
    page.get_by_role("alertdialog").locator(".danger").click()


def select_words(holder, words):
    """Select these words in an element, as with the mouse."""
    script = """(holder, words) => {
        const texts = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
        while (texts.nextNode() && !texts.currentNode.data.includes(words));
        const start = texts.currentNode.data.indexOf(words);
        getSelection().setBaseAndExtent(texts.currentNode, start, texts.currentNode, start + words.length);
    }"""
    holder.evaluate(script, words)


def assert_accessible(page):
    """Check what is on the screen against WCAG 2.1 AA in both themes, and that nothing makes it scroll sideways."""
    assert AXE.exists(), "Run `npm ci` to install the accessibility check."
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    script = """async () => {
        const check = async (runOnly) => (await axe.run({ runOnly, resultTypes: ["violations"] })).violations;
        const found = await check(["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]);
        const { style } = document.body;
        const paint = (scheme) => {
            style.colorScheme = scheme;
            const fading = () => document.getAnimations().filter((each) => each instanceof CSSTransition);
            while (fading().length) for (const each of fading()) each.finish();
        };
        paint(getComputedStyle(document.body).colorScheme === "dark" ? "light" : "dark");
        found.push(...(await check(["color-contrast"])));
        paint("");
        return found;
    }"""
    found = page.evaluate(script)
    faults = [(each["id"], node["html"][:200], node["failureSummary"]) for each in found for node in each["nodes"]]
    assert not faults, faults
    frames = page.locator("#app, .lists:visible, .thread:visible, .pager:visible")
    too_wide = frames.evaluate_all("all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.className)")
    assert not too_wide, too_wide


def text_file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


class Caller:
    """Sends events as the page's script does."""

    def __init__(self, client, headers=None):
        self.client, self.headers = client, headers
        components = client.get("/config", headers=headers).json()["components"]
        ids = {one["props"].get("elem_id"): one["id"] for one in components}
        self.events = {handler.__name__: ids[name] for name, handlers in COMPONENTS.items() for handler in handlers}

    def post(self, event, fields):
        body = {"component_id": self.events[event], "fn_name": event, "session_hash": "test", "data": fields}
        return self.client.post("/gradio_api/component_server/", json=body, headers=self.headers)

    def __call__(self, event, **fields):
        return self.post(event, fields).raise_for_status().json()
