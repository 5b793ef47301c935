import os
import re
import sys
from urllib.parse import unquote

import lxml.html
import openai
import pytest
from sqlalchemy.exc import OperationalError

QUESTION = "What is the grace period of the Tidewell plan?"


def test_ask_then_follow_the_citation(client):
    answer = client.post("/api/ask", json={"id": 7, "question": QUESTION}).json()
    first = answer["results"][0]
    assert (answer["id"], answer["status"], first["document"]) == (7, "answered", "tidewell-family-health.pdf")
    assert "45" in first["text"][first["highlight"]["start"] : first["highlight"]["end"]]
    document = f"/api/documents/{first['key']}"
    assert client.get(f"{document}/sections/{first['section']}").json()["text"] == first["text"]
    assert client.get(f"{document}/tree").json()["headings"][first["section"]]["text"] == first["path"][-1]
    assert client.get(f"{document}/file").content.startswith(b"%PDF")
    image = client.get(f"{document}/pages/{first['page']}")
    assert image.content.startswith(b"\xff\xd8")
    assert client.get(image.url, headers={"If-None-Match": image.headers["etag"]}).status_code == 304
    assert client.get(f"{document}/pages/99").status_code == 404


def test_search_facts_and_schema(client):
    assert client.get("/api/search", params={"q": "Delaware"}).json()[0]["document"] == "zanzibar.md"
    values = {fact["value"] for fact in client.get("/api/facts", params={"relation": "grace_period"}).json()}
    assert values == {"30 days", "45 days"}
    assert "45 days" in client.get("/api/facts/table", params={"relation": "grace_period"}).text
    assert {"/api/ask", "/api/documents", "/v1/chat/completions"} <= client.get("/openapi.json").json()["paths"].keys()


def test_upload_and_its_refusals(client):
    def upload(name, data):
        return client.post("/api/documents", files={"file": (name, data)}, data={"collection": "new"})

    key = upload("<b>页.html", b"<h1>Fees</h1><p>None.</p><script>1</script>").json()["key"]
    assert client.get(f"/api/documents/{key}").json()["collection"] == "new"
    assert client.get(f"/api/documents/{key}/file").headers["content-disposition"].startswith("attachment")
    assert upload("a.pdf", b"x" * 2_500_000).status_code == 422
    assert "3 MB" in upload("a.pdf", b"x" * 5_000_000).json()["detail"]
    assert "2 MB" in client.post("/api/ask", content=b" " * 3_000_000).json()["detail"]
    assert client.post("/api/ask", content=iter([b" " * 3_000_000])).status_code == 413  # with no declared length


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({}, 422),
        ({"question": " "}, 400),
        ({"question": "a" * 5000}, 413),
        ({"question": "a", "documents": [999]}, 404),
    ],
)
def test_bad_questions(client, body, status):
    assert client.post("/api/ask", json=body).status_code == status


def test_what_json_cannot_hold_is_refused_in_each_apis_own_shape(client):
    def post(path, content, kind="application/json"):
        return client.post(path, content=content, headers={"Content-Type": kind})

    for content in ('{"question": NaN}', r'{"question": "a", "id": "\ud800"}', r'{"\ud800": "\ud800"}'):
        assert post("/api/ask", content).json()["detail"][0]["loc"][0] == "body"
    assert post("/api/ask", b"\xff\xfe{", "text/plain").status_code == 422
    assert post("/api/ask", r'{"question": "a", "documents": ["\ud800"]}').status_code == 404
    assert "body.messages" in post("/v1/chat/completions", '{"messages": 3}').json()["error"]["message"]
    assert client.get("/api/documents", params={"offset": 2**70}).status_code == 422


def test_the_openai_client(client):
    api = openai.OpenAI(base_url="http://127.0.0.1:7860/v1", api_key="none", http_client=client)
    [model] = api.models.list()
    messages = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": [{"type": "text", "text": QUESTION}]},
    ]
    whole = api.chat.completions.create(model=model.id, messages=messages)
    chunks = list(api.chat.completions.create(model=model.id, messages=messages, stream=True))
    assert "45" in whole.choices[0].message.content
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == whole.choices[0].message.content
    assert chunks[-1].choices[0].finish_reason == "stop"
    assert chunks[-1].doc2dial == whole.doc2dial
    with pytest.raises(openai.BadRequestError, match="last message"):
        api.chat.completions.create(model=model.id, messages=messages[:1], stream=True)


def test_usage_and_the_one_model(client):
    api = openai.OpenAI(base_url="http://127.0.0.1:7860/v1", api_key="none", http_client=client)
    assert api.models.retrieve("doc2dial").id == "doc2dial"
    with pytest.raises(openai.NotFoundError, match="no model"):
        api.models.retrieve("other")
    asked = {"model": "doc2dial", "messages": [{"role": "user", "content": "thank you"}]}
    usage = api.chat.completions.create(**asked).usage
    *_, last = api.chat.completions.create(**asked, stream=True, stream_options={"include_usage": True})
    assert (usage.prompt_tokens, usage.total_tokens - usage.completion_tokens) == (2, 2)
    assert (last.choices, last.usage) == ([], usage)


def test_the_published_limits_hold_and_vast_numbers_are_refused(client):
    parameters = client.get("/openapi.json").json()["paths"]["/api/search"]["get"]["parameters"]
    most = next(each["schema"]["maximum"] for each in parameters if each["name"] == "limit")
    statuses = [client.get("/api/search", params={"q": "law", "limit": most + by}).status_code for by in (0, 1)]
    assert statuses == [200, 422]
    assert client.post("/api/ask", json={"question": "a", "documents": ["9" * 5000]}).status_code == 404
    assert client.get(f"/api/documents/{'9' * 5000}").status_code == 422


def test_the_reference_types_every_reply_and_needs_nothing_from_outside(client):
    openapi, page = client.get("/openapi.json").json(), lxml.html.fromstring(client.get("/api/docs").text)
    for path, methods in openapi["paths"].items():
        for method, route in methods.items():
            assert f"{method.upper()} {path}" in page.xpath("//h3/text()") and route["description"]
            assert {"401", "422", "503"} <= route["responses"].keys() and min(route["responses"]) < "300"
            assert all(
                body["schema"]
                for status, reply in route["responses"].items()
                if status != "204"
                for body in reply["content"].values()
            )
    assert "confidence" in openapi["components"]["schemas"]["Reply"]["required"]
    assert '"answered" | "clarify" | "not_found"' in page.get_element_by_id("Status").text_content()
    targets = {f"#{name}" for name in page.xpath("//@id")} | {"/openapi.json", "data:,"}
    assert set(page.xpath("//@href | //@src")) <= targets


def test_a_document_is_renamed_and_given_a_new_version(client, library):
    key = library.find("zanzibar.md").key
    renamed = client.patch(f"/api/documents/{key}/name", json={"name": "Spice Deal", "aliases": ["SD"]}).json()
    assert (renamed["title"], renamed["identity"]["aliases"]) == ("Spice Deal", ["SD"])
    assert client.patch(f"/api/documents/{key}/name", json={"date": "soon"}).status_code == 400
    sent = {"files": {"file": ("other.md", b"# Zanzibar Merger\n\nNew terms.")}, "data": {"replaces": key}}
    new = client.post("/api/documents", **sent).json()
    assert (new["change"], new["collection"]) == ("changed", "board")
    assert client.get(f"/api/documents/{new['key']}/tree").json()["title"] == "Spice Deal"
    assert "Zanzibar" in client.delete(f"/api/documents/{new['key']}/name").json()["title"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_name_that_is_not_utf8_is_listed_and_downloaded(client, library, tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.md")
    path.write_text("# Menu\n\nCoffee.")
    library.ingest(path)
    [listed] = client.get("/api/documents", params={"search": "menu"}).json()
    assert client.get(f"/api/documents/{listed['key']}/file").text == "# Menu\n\nCoffee."


def test_an_export_is_named_by_its_conversation_and_holds_no_control_characters(client, library):
    chat = library.converse()
    chat.ask("你好 ../\x1b[2J\x9b")
    for format in ("txt", "json"):
        reply = client.get(f"/api/conversations/{chat.id}/export", params={"format": format})
        assert not re.search("[\x1b\x9b]", reply.text)
        assert unquote(reply.headers["content-disposition"]).endswith(f" 你好 2J.{format}")


def test_a_database_that_is_down_gives_an_explained_503(client, library, monkeypatch):
    def refuse():
        raise OperationalError("", None, Exception("connection to db.internal refused"))

    monkeypatch.setattr(library._access.storage.database.engine, "begin", refuse)
    replies = [client.get(path) for path in ("/api/documents", "/api/health", "/v1/models", "/")]
    assert [each.status_code for each in replies] == [503] * 4
    assert "database cannot be used" in replies[0].json()["detail"]
    assert replies[2].json()["error"]["type"] == "server_error"
    assert "not available" in replies[3].text
    assert not any("db.internal" in each.text for each in replies)
