import shutil
import socket
import time
from threading import Thread

import pytest
import uvicorn
from fastapi.testclient import TestClient
from playwright.sync_api import sync_playwright

from doc2dial import Library
from doc2dial.api.server import create_server
from doc2dial.samples import write_samples
from tests.support.page import LAPTOP, PATIENCE_MILLISECONDS


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    return {path.name.split("-")[0]: path for path in write_samples(tmp_path_factory.mktemp("samples"))}


@pytest.fixture(scope="session")
def sample_library(samples, tmp_path_factory):
    folder = tmp_path_factory.mktemp("page") / "library"
    with Library(folder, workers=0) as library:
        library.ingest(samples.values())
    return folder


@pytest.fixture
def settings():
    return {}


@pytest.fixture
def library(request, sample_library, tmp_path, settings):
    """The samples, or with the parameter "empty" nothing."""
    if getattr(request, "param", None) != "empty":
        shutil.copytree(sample_library, tmp_path / "library")
    with Library(tmp_path / "library", workers=0, limits={"file_megabytes": 1}, **settings) as opened:
        yield opened


@pytest.fixture(scope="session")
def shared_app(tmp_path_factory):
    """Building the Gradio app is slow, so all tests share one."""
    with Library(tmp_path_factory.mktemp("served"), workers=0, limits={"file_megabytes": 1}) as served:
        yield create_server(served)


@pytest.fixture
def app(request, shared_app, library, monkeypatch):
    """The shared app, serving this test's library. Finding starter questions is slow, so a test must ask for them."""
    if "starters" not in request.fixturenames:
        monkeypatch.setattr(Library, "starters", lambda *_: [])
    monkeypatch.setattr(shared_app.state.library, "_access", library._access)
    return shared_app


@pytest.fixture
def starters():
    """Leaves the starter questions on."""


@pytest.fixture
def client(app):
    return TestClient(app, "http://127.0.0.1:7860", client=("127.0.0.1", 1))


@pytest.fixture(scope="session")
def shared_address(shared_app):
    server = uvicorn.Server(uvicorn.Config(shared_app, log_level="warning", timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        while thread.is_alive() and not server.started:
            time.sleep(0.02)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


@pytest.fixture
def address(shared_address, app):
    return shared_address


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    """With the back/forward cache that people's browsers have."""
    if not shutil.which("chromium"):
        pytest.skip("install chromium to run the browser tests")
    return playwright.chromium.launch(
        executable_path=shutil.which("chromium"), ignore_default_args=["--disable-back-forward-cache"]
    )


@pytest.fixture
def page(browser, address):
    """A laptop's window. A script's error, or a request to another host, fails the test."""
    context = browser.new_context(base_url=address, viewport=LAPTOP, locale="en-GB", timezone_id="Asia/Shanghai")
    context.set_default_timeout(PATIENCE_MILLISECONDS)
    opened, faults = context.new_page(), []
    opened.on("pageerror", faults.append)
    opened.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    opened.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
    yield opened
    context.close()
    assert faults == []
