import time

TIDEWELL = "tidewell-family-health.pdf"


def test_a_table_is_made_filled_by_the_server_signed_off_and_exported(client, library):
    columns = [{"question": "What is the grace period?", "type": "period"}]
    with client:
        made = client.post(
            "/api/tables", json={"title": "Grace", "filter": {"collection": "default"}, "columns": columns}
        )
        assert (made.status_code, made.json()["cells"]) == (201, 2)
        path = f"/api/tables/{made.json()['id']}"
        while (table := client.get(path).json())["filled"] < table["cells"]:
            time.sleep(0.05)
    assert [row["cells"][0]["answer"]["normals"] for row in table["rows"]] == [["30 days"], ["45 days"]]
    column = table["columns"][0]["id"]
    cell = f"{path}/rows/{table['rows'][0]['key']}/cells/{column}/sign-off"
    seen = {"etag": table["rows"][0]["cells"][0]["etag"]}
    assert client.put(cell, json=seen).json()["status"] == "approved"
    assert client.put(cell, json=seen).status_code == client.delete(cell, params=seen).status_code == 409
    assert client.put(cell, json={"value": "31 days", "section": 1}).json()["answer"]["value"] == "31 days"
    assert "31 days,Corrected" in client.get(f"{path}/export", params={"format": "csv"}).text
    assert client.delete(cell).json()["status"] == "open"
    assert client.put(cell, json={"words": [0, 1]}).status_code == 422

    assert client.patch(path, json={"title": "Lost", "add_documents": ["absent.md"]}).status_code == 404
    assert client.patch(f"{path}/columns/{column}", json={"type": "text"}).json()["type"] == "text"
    assert client.get(path).json()["title"] == "Grace"
    changed = client.patch(path, json={"title": "Law", "filter": None, "add_documents": ["zanzibar.md"]}).json()
    assert (changed["title"], changed["documents"], changed["filled"]) == ("Law", 1, 0)
    assert client.post(f"{path}/columns", json={"relation": "governing_law"}).json()["question"] == "Governing law"
    assert client.post(f"{path}/columns", json={}).status_code == 400
    assert client.delete(f"{path}/columns/{column}").status_code == client.delete(path).status_code == 204
    assert client.get("/api/tables").json() == [] and client.get(path).status_code == 404


def test_tags_are_set_and_every_list_takes_a_filter(client, library):
    tagged = client.patch(f"/api/documents/{library.find(TIDEWELL).key}/tags", json={"add": ["family"]}).json()
    assert tagged["tags"] == ["family"] and client.get("/api/facets").json()["tags"] == {"family": 1}
    for path in ("/api/documents", "/api/facts", "/api/search"):
        assert {each["document"] for each in client.get(path, params={"tag": "family", "q": "grace"}).json()} == {
            TIDEWELL
        }
    assert "Larkspur" not in client.get("/api/facts/table", params={"tag": "family"}).text

    def ask(**filter):
        return client.post("/api/ask", json={"question": "What is the grace period?", "filter": filter})

    assert "45 days" in ask(tags=["family"]).json()["reply"]
    assert [ask(**each).status_code for each in ({"tags": ["none"]}, {"since": "May"}, {"tag": "family"})] == [
        404,
        400,
        422,
    ]
    chat = {"messages": [{"role": "user", "content": "What is the grace period?"}]}
    narrowed = client.post("/v1/chat/completions", json=chat | {"filter": {"tags": ["family"]}}).json()
    assert {each["document"] for each in narrowed["doc2dial"]["results"]} == {TIDEWELL}
    assert client.post("/v1/chat/completions", json=chat | {"filter": {"tag": "family"}}).status_code == 422
    sent = {"files": {"file": ("acme/a.md", b"# Fees\n\nNone.")}, "data": {"tag": ["new"], "tag_folders": True}}
    assert library.edition(client.post("/api/documents", **sent).json()["key"]).tags == ("acme", "new")
