import openai
import pytest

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
