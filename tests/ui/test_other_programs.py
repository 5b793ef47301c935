"""The server and its exports with the programs that people use them with. Each test is skipped without its program."""

import re
import shutil
import socket
import ssl
import subprocess
import time
from pathlib import Path

import httpx
import lxml.etree
import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from doc2dial.library import Filter, WantedColumn
from tests.support.page import LAPTOP, PASSWORD, PATIENCE_MILLISECONDS

NGINX = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {{ listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem; {location} }}
}}
"""


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"install {names[0]} to run this test")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def proxy(address, tmp_path):
    """nginx with TLS, set up as docs/api.md says. Gives a function that makes a client at a loopback address."""
    nginx = program("nginx", "/usr/sbin/nginx")
    certificate = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out cert.pem"
    names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([program("openssl"), *certificate.split(), *names], cwd=tmp_path, check=True, capture_output=True)
    docs = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    location = re.search(r" +location / \{.*?\}", docs, re.DOTALL)[0]
    port = free_port()
    location = location.replace("http://127.0.0.1:7860", address)
    (tmp_path / "nginx.conf").write_text(NGINX.format(port=port, location=location))
    trusted = ssl.create_default_context(cafile=tmp_path / "cert.pem")

    def client(source):
        origin = f"https://127.0.0.1:{port}"
        transport = httpx.HTTPTransport(verify=trusted, local_address=source)
        return httpx.Client(base_url=origin, transport=transport, headers={"Origin": origin}, timeout=90)

    with subprocess.Popen([nginx, "-p", tmp_path, "-c", tmp_path / "nginx.conf", "-e", "stderr"]) as process:
        while process.poll() is None and not (tmp_path / "nginx.pid").exists():
            time.sleep(0.02)
        yield client
        process.terminate()


@pytest.mark.parametrize("library", ["empty"], indirect=True)
def test_behind_a_tls_proxy_the_cookie_is_secure_and_a_lockout_holds_for_one_address(library, proxy):
    library.accounts.add("rae", PASSWORD)
    with proxy("127.0.0.2") as forgetful, proxy("127.0.0.3") as other:
        for _ in range(5):
            assert forgetful.post("/login", data={"name": "rae", "password": "forgotten"}).status_code == 401
        right = {"name": "rae", "password": PASSWORD}
        assert forgetful.post("/login", data=right, headers={"X-Forwarded-For": "127.0.0.3"}).status_code == 429
        assert "Secure" in other.post("/login", data=right).headers["set-cookie"]
        assert other.get("/api/documents").json() == []
        assert other.get("/config").json()["root"].startswith("https://")


@pytest.fixture
def firefox(tmp_path):
    """Driven by Mozilla's own client, since Playwright needs a Firefox of its own build."""
    path = program("firefox-esr", "firefox")
    browser = Marionette(bin=path, headless=True, port=free_port(), gecko_log=str(tmp_path / "firefox.log"))
    browser.start_session()
    browser.timeout.implicit = PATIENCE_MILLISECONDS / 1000
    browser.set_window_rect(**LAPTOP)
    yield browser
    browser.cleanup()


def test_the_main_flow_in_firefox(address, library, firefox):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    library.accounts.add("rita", PASSWORD, collections=["default"])
    firefox.navigate(f"{address}/#facts")
    find("[name=name]").send_keys("rita")
    find("[name=password]").send_keys(PASSWORD + Keys.ENTER)
    assert "$250,000" in find(".facts").get_property("textContent")
    find('.bar [data-view="chat"]').click()
    find("#chat textarea").send_keys("What is the grace period of the Larkspur policy?" + Keys.ENTER)
    assert "30 days" in find("#chat .section mark").text
    Wait(firefox, PATIENCE_MILLISECONDS / 1000).until(lambda _: find(".sheet img").get_property("naturalWidth"))
    assert find(".box").is_displayed()
    find('[data-do="log_out"]').click()
    assert find("[name=password]").is_displayed()


def test_libreoffice_opens_fact_tables_and_review_tables_with_their_text_as_text(library, client, tmp_path):
    soffice = program("soffice")
    library.upload("=1+1.md", b"# Sums\n\nNothing.\n")
    table = library.tables.create("Grace", Filter(), [WantedColumn(relation="grace_period")])
    table.correct("=1+1.md", table.fill().columns[0].id, "=2+2")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    # Without its import dialog, LibreOffice must be told that a CSV file has commas, double quotes and UTF-8.
    for format, options in (("csv", ["--infilter=CSV:44,34,76"]), ("xlsx", [])):
        paths = [tmp_path / f"{name}-{format}.{format}" for name in ("facts", "review")]
        for path, route in zip(paths, ("/api/facts/table", f"/api/tables/{table.id}/export"), strict=True):
            path.write_bytes(client.get(route, params={"format": format}).content)
        command = [soffice, profile, "--headless", *options, "--convert-to", "fods", *paths]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
        for path in paths:
            sheet = lxml.etree.parse(path.with_suffix(".fods"))
            text = "".join(sheet.getroot().itertext())
            assert all(words in text for words in ("=1+1.md", "45 days", "安心一生"))
            assert sheet.xpath("//@*[local-name()='formula']") == []
