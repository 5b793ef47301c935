import re

import pytest
from fastapi.testclient import TestClient
from typer.testing import CliRunner

from doc2dial import Library
from doc2dial.api.server import create_api
from doc2dial.cli.main import app
from doc2dial.core.errors import AccessError, LibraryError

PASSWORD = "correct horse"


def log_in(client, name="rae", password=PASSWORD):
    return client.post("/login", data={"name": name, "password": password})


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example:7860"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:8000"},
        {"Origin": "null"},
        {"Origin": "http://["},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_is_refused(client, headers):
    assert client.get("/api/documents", headers={"Origin": "http://127.0.0.1:7860"}).status_code == 200
    assert client.get("/api/documents", headers=headers).status_code in (400, 403)


def test_another_address_needs_an_account_and_stays_shut_without_one(tmp_path):
    with Library(tmp_path, host="0.0.0.0") as library:
        with pytest.raises(AccessError, match="user add"):
            create_api(library)
        library.accounts.add("ada", PASSWORD, admin=True)
        client = TestClient(create_api(library), "http://127.0.0.1", client=("127.0.0.1", 1))
        library.accounts.remove("ada")
        assert client.get("/api/documents").status_code == 401


def test_removing_the_last_account_does_not_open_the_library(library, client):
    library.accounts.add("rae", PASSWORD)
    log_in(client)
    library.accounts.remove("rae")
    assert client.get("/api/documents").status_code == 401


def test_nothing_private_may_be_cached(library, client):
    key = library.find("tidewell-family-health.pdf").key
    for path in ("/login", "/api/documents", f"/api/documents/{key}/pages/1", f"/api/documents/{key}/file"):
        assert client.get(path).headers["cache-control"] == "no-store"


def test_login_logout_and_the_limit_on_failures(library, client):
    library.accounts.add("rae", PASSWORD, collections=["default"])
    assert client.get("/").headers["location"] == "/login"
    assert "HttpOnly" in log_in(client).headers["set-cookie"]
    assert len(client.get("/api/documents").json()) == 2
    [token] = client.cookies.values()
    client.post("/logout")
    assert library.accounts.holder(token) is None
    assert [log_in(client, password="wrong").status_code for _ in range(5)] == [401] * 5
    assert log_in(client).status_code == 429
    library.accounts.set_password("rae", PASSWORD)
    assert log_in(client).status_code == 303


def test_no_route_shows_a_stranger_or_a_reader_what_they_may_not_see(library, client):
    key, theirs = library.find("zanzibar.md").key, library.converse()
    theirs.ask("Which law governs the Zanzibar agreement?")
    library.accounts.add("rae", PASSWORD, collections=["default"])
    bearer = {"Authorization": f"Bearer {library.accounts.new_token('rae')}"}
    places = {"key": key, "section": 1, "page": 1, "conversation": theirs.id, "model": "other", "correction": 1}
    table = library.tables.create("Zanzibar", [key], ["Which law governs it?"])
    places |= {"table": table.id, "column": table.contents().columns[0].id}
    bodies = {"/name": {"name": "Mine"}, "/tables": {"title": "Mine", "filter": {}}, "/columns": {"question": "Why?"}}
    bodies |= {"/tags": {}, "{table}": {}, "{column}": {}, "/sign-off": {}}
    paths = client.app.openapi()["paths"]
    assert len(paths) > 10
    for template in paths.keys() - {"/api/health"}:
        for method in paths[template]:
            path, asked = template.format(**places), "Which law governs the merger agreement?"
            sent = {"params": {"q": asked}, "json": {"messages": [{"role": "user", "content": asked}]}}
            sent["json"] = next((body for end, body in bodies.items() if template.endswith(end)), sent["json"])
            sent["json"] = {"kind": "heading", "section": 1, "level": 2} if "corrections" in path else sent["json"]
            assert client.request(method, path, **sent).status_code == 401
            response = client.request(method, path, headers=bearer, **sent)
            for_admins = "For admins." in paths[template][method]["description"]
            expected = 403 if for_admins else 404 if "{" in template else int(min(paths[template][method]["responses"]))
            assert response.status_code == expected, path
            assert not re.search("zanzibar|delaware", response.text, re.IGNORECASE), path
    for path in ("/api/facts", "/api/facts/table", "/api/search"):
        assert client.get(path, params={"key": key, "q": "law"}, headers=bearer).status_code == 404
    library.accounts.grant("rae", ["board"])
    assert client.get(f"/api/documents/{key}", headers=bearer).status_code == 200


def test_the_user_command(tmp_path):
    def user(*words, **options):
        result = CliRunner().invoke(app, ["user", *words, "-l", str(tmp_path)], catch_exceptions=False, **options)
        return result.stdout.strip()

    with pytest.raises(LibraryError, match="There is no library"):
        user("add", "rae", "--password-stdin", input=f"{PASSWORD}\n")
    assert not list(tmp_path.iterdir())
    user(
        "add",
        "rae",
        "--collection",
        "a",
        "--new-collection",
        "--new-library",
        "--password-stdin",
        input=f"{PASSWORD}\n",
    )
    user("grant", "rae", "b", "c", "--new-collection")
    user("revoke", "rae", "a")
    token = user("token", "rae")
    assert user("list").startswith("rae  reads b, c\n  token default")
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert PASSWORD.encode() not in stored and token.encode() not in stored
    with Library(tmp_path) as library:
        user("role", "rae", "--admin")
        assert library.accounts.holder(token).admin
        user("token", "rae", "--revoke")
        assert library.accounts.holder(token) is None
