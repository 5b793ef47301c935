"""Driving the page: through a browser, and by its events alone."""

from playwright.sync_api import expect

from doc2dial.ui.app import COMPONENTS

PATIENCE_MILLISECONDS = 90_000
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
