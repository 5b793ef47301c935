TERMS = "# Terms\n\n## Premiums\n\n{}\n\n## Fees\n\nYou have 30 days to pay.\n"
EDIT = {"kind": "fact", "section": 1, "relation": "grace_period", "words": [9, 16]}


def upload(library, sentence="You have 30 days to pay."):
    return library.upload("terms.md", TERMS.format(sentence).encode(), schema="none").key


def test_a_fact_is_corrected_once_and_lapses_with_its_clause(library, client):
    seen = upload(library)
    key = client.post(f"/api/documents/{seen}/corrections", json=EDIT | {"value": "15 days"}).json()["key"]
    (fact,) = client.get("/api/facts", params={"key": key}).json()
    assert (fact["object"], fact["value"], fact["corrected"]) == ("30 days", "15 days", True)
    assert client.post(f"/api/documents/{seen}/corrections", json=EDIT | {"value": "20 days"}).status_code == 409

    key = upload(library, "You have 60 days to pay.")
    (listed,) = client.get("/api/corrections").json()
    assert (listed["lapsed"], listed["words"], listed["new"]["value"]) == (True, "30 days", "15 days")
    assert client.get("/api/facts", params={"key": key}).json() == []
    assert client.delete(f"/api/documents/{key}/corrections/{listed['id']}").status_code == 200
    assert client.get("/api/corrections", params={"key": key}).json() == []


def test_changes_show_edits_and_not_corrections(library, client):
    first, key = upload(library), upload(library, "You have 60 days to pay.")
    for edit in ({"section": 2, "remove": True}, {"section": 1, "title": "Paying"}):
        key = client.post(f"/api/documents/{key}/corrections", json={"kind": "heading"} | edit).json()["key"]
    assert [each.heading for each in library.document(key).sections] == ["", "Paying"]
    changes = client.get(f"/api/documents/{key}/changes").json()
    (clause,) = changes["clauses"]
    assert (changes["old"]["key"], clause["new"]["path"], clause["edits"]) == (
        first,
        ["Premiums"],
        [[[9, 11], [9, 11]]],
    )


def test_an_edit_that_makes_no_sense_is_refused(library, client):
    key = upload(library)
    for edit, status in [
        (EDIT | {"words": [9, 999]}, 400),
        (EDIT | {"relation": "colour"}, 400),
        (EDIT | {"remove": True}, 404),
        (EDIT | {"section": 99}, 404),
        ({"kind": "heading", "section": 1}, 422),
        ({"kind": "heading", "section": 1, "remove": True, "level": 2}, 422),
    ]:
        assert client.post(f"/api/documents/{key}/corrections", json=edit).status_code == status, edit
    assert library.corrections() == []
