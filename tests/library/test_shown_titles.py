"""Telling namesakes apart, and finding editions among them."""

from datetime import UTC, datetime
from pathlib import Path, PurePath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from doc2dial.core.document import Identity
from doc2dial.core.records import Edition
from doc2dial.core.text import letters
from doc2dial.extraction.identity.words import kind_of
from doc2dial.library.shown_titles import titled


def library(*documents):
    """From (path, name, other fields of the identity)."""
    editions = [
        Edition(
            key, PurePath(path).name, name, identity=Identity(name, kind=kind_of(name), **fields), document=key,
            version=1, added_at=datetime.now(UTC), file="", sections=1, facts=0, origin=Path("/srv", path),
            duplicate=False, current_key=key,
        )
        for key, (path, name, fields) in enumerate(documents, 1)
    ]  # fmt: skip
    return list(titled(editions).values())


def test_namesakes_are_told_apart_by_the_first_thing_that_differs():
    found = library(
        ("a.pdf", "Home Policy", {"publisher": "Acme Ltd", "date": "2023"}),
        ("b.pdf", "Home Policy", {"publisher": "Acme Ltd", "date": "2024"}),
        ("c.pdf", "HOME POLICY", {"publisher": "Zenith plc"}),
        *(
            ("acme/terms.md", "Terms", {}),
            ("zenith/terms.md", "Terms", {}),
            ("x.md", "渔港条例", {}),
            ("y.md", "渔港条例", {}),
        ),
    )
    assert [each.title for each in found] == [
        *("Home Policy (Acme Ltd, 2023)", "Home Policy (Acme Ltd, 2024)", "HOME POLICY (Zenith plc)"),
        *("Terms (acme)", "Terms (zenith)", "渔港条例（x.md）", "渔港条例（y.md）"),
    ]


EDITIONS = {
    "a law": [("a.pdf", "Harbour Act 2006", {"date": "2006"}), ("b.pdf", "The Harbour Act, 2024", {"date": "2024"})],
    "a Chinese law": [("a.md", "渔港法", {"date": "2005-10-27"}), ("b.md", "渔港法（2023年修订）", {"date": "2023"})],
    "a product": [(f"{month}.pdf", "Zorvath Boat Policy", {"date": f"2023-0{month}"}) for month in (1, 9)],
    "folders": [("2023/policy.md", "Policy", {}), ("2024/policy.md", "Policy", {})],
    "folders, with a date left over": [(f"{year}/policy.md", "Policy", {"date": "2019"}) for year in (2023, 2024)],
    "versions": [("guide_v2.9.pdf", "Guide", {"edition": "v2.9"}), ("guide_v2.10.pdf", "Guide", {"edition": "v2.10"})],
    "a renewed contract": [(f"{n}.pdf", "Lease", {"date": f"202{n}", "parties": ("Ann", "Bo")}) for n in (1, 2)],
}  # fmt: skip
OTHERS = {
    "no order": [("a.pdf", "Harbour Act", {}), ("b.pdf", "Harbour Act", {})],
    "a common name": [("a.pdf", "Home Policy", {"date": "2023"}), ("b.pdf", "Home Policy", {"date": "2024"})],
    "two insurers": [("2023/p.pdf", "Policy", {"publisher": "Acme"}), ("2024/p.pdf", "Policy", {"publisher": "Zen"})],
    "one landlord's leases": [(f"lease-{n}.pdf", "Lease", {"date": f"202{n}", "publisher": "Acme"}) for n in (1, 2)],
    "other parties": [(f"202{n}/l.pdf", "Lease", {"parties": ("Ann", f"Tenant {n}")}) for n in (1, 2)],
    "two plans": [("a.pdf", "Zorvath Plan 1", {"date": "2023"}), ("b.pdf", "Zorvath Plan 2", {"date": "2024"})],
}  # fmt: skip


@pytest.mark.parametrize("documents", EDITIONS.values(), ids=EDITIONS)
def test_editions_of_one_document_are_a_series_in_order(documents):
    assert [(each.series, each.newer_editions) for each in library(*documents)] == [(1, 1), (1, 0)]


@pytest.mark.parametrize("documents", OTHERS.values(), ids=OTHERS)
def test_other_namesakes_are_no_series(documents):
    assert [each.series for each in library(*documents)] == [None, None]


PATHS = st.sampled_from(["a.md", "b.md", "2023/a.md", "2024/a.md", "x/2024/a.md", "x/a.md"])
NAMES = st.sampled_from(["Policy", "POLICY", "Policy (2024)", "Policy (a.md)", "Policy #2", "Harbour Act", "Lease"])
FIELDS = st.fixed_dictionaries({}, optional={"date": st.sampled_from(["2023", "2024"]), "publisher": st.just("Acme")})


@given(st.lists(st.tuples(PATHS, NAMES, FIELDS), max_size=8))
def test_no_two_titles_look_alike_and_each_series_has_one_newest(documents):
    found = library(*documents)
    assert len({letters(each.title) for each in found}) == len(found)
    for series in {each.series for each in found} - {None}:
        newer = sorted(each.newer_editions for each in found if each.series == series)
        assert newer == list(range(max(len(newer), 2)))
