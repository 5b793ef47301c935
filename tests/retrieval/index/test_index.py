from contextlib import nullcontext

import numpy as np
import pytest

from doc2dial.core.document import Document, Section
from doc2dial.core.errors import LibraryError
from doc2dial.retrieval.index import SearchIndex
from doc2dial.retrieval.index import vectors as vector_module
from doc2dial.retrieval.index.vectors import VectorIndex
from doc2dial.retrieval.passages import STORED, Embedding, Passages, split
from doc2dial.retrieval.terms import terms

TEXTS = {1: "寬限期為六十日。", 2: "The grace period is thirty days.", 3: "Claims are paid in a week."}


def document(key):
    return Document("a.txt", "A", (Section(0, (), TEXTS[key]),))


def passages(key):
    return Passages(split(document(key)), [Embedding(np.eye(4, dtype=STORED)[key].tobytes())])


def sync(index, *keys):
    index.sync(lambda: keys, document, passages)


def found(index, query, within=(1, 2, 3)):
    return [hit.key for hit in index.by_words(dict.fromkeys(terms(query), 1.0), 5, within)]


def test_words_are_found_in_both_languages_and_only_within_the_chosen(tmp_path):
    index = SearchIndex(tmp_path / "资料")
    sync(index, 1, 2, 3)
    assert found(index, "宽限") == [1]
    assert found(index, 'periods AND "(') == [2]
    assert found(index, "grace claims", within=[3]) == [3]
    assert found(index, "grace", within=[]) == found(index, "?") == []
    assert index.idf("grace") < index.idf("zebra")


def test_another_process_sees_removals_and_additions_after_a_reload(tmp_path):
    writer, reader = SearchIndex(tmp_path), SearchIndex(tmp_path)
    sync(writer, 1, 2)
    sync(writer, 2, 3)
    assert not reader.holds([3])
    reader.reload()
    assert reader.differences([2, 3]) == set()
    assert found(reader, "宽限") == []
    assert [hit.key for hit in reader.by_vector(passages(3).vectors[0], 5, [1, 2, 3])] == [3, 2]
    assert [hit.key for hit in reader.by_vector(passages(3).vectors[0], 5, [2])] == [2]
    sync(writer)
    assert SearchIndex(tmp_path).differences([]) == set()


def test_a_damaged_index_names_the_repair(tmp_path):
    sync(SearchIndex(tmp_path), 1)
    (tmp_path / "vectors.npz").write_bytes(b"PK\x03\x04 torn")
    with pytest.raises(LibraryError, match="check --repair"):
        SearchIndex(tmp_path)


def test_damage_that_makes_tantivy_panic_names_the_repair(tmp_path):
    sync(SearchIndex(tmp_path), 1, 2, 3)
    [path] = tmp_path.rglob("*.fast")
    content = path.read_bytes()
    footer = content.index(b'{"version"')
    path.write_bytes(b"\xff" * footer + content[footer:])
    with pytest.raises(LibraryError, match="check --repair"):
        SearchIndex(tmp_path)


def test_a_large_index_turns_approximate_keeps_recall_and_stays_exact_within(monkeypatch, tmp_path):
    monkeypatch.setattr(vector_module, "EXACT_UP_TO", 2000)
    random = np.random.default_rng(1)
    points = random.normal(size=(30, 24))[random.integers(30, size=4100)] + random.normal(size=(4100, 24)) / 2
    points = (points / np.linalg.norm(points, axis=1, keepdims=True)).astype(np.float32)
    stored, queries = points[:4000].reshape(40, 100, 24), points[4000:]
    small = VectorIndex(None, {}).holding(range(10), stored.__getitem__)
    large = small.holding(range(39), stored.__getitem__).holding(range(1, 40), stored.__getitem__)
    large.save(tmp_path / "v.npz", nullcontext())
    large = VectorIndex.load(tmp_path / "v.npz")
    assert not small.trained_on and 1 < large.index.nprobe < large.index.nlist

    def nearest(query, within=None):
        return {hit.key * 100 + hit.passage for hit in large.search(query, 10, within)}

    right = sum(len(nearest(q) & set(100 + np.argsort(-points[100:4000] @ q)[:10])) for q in queries)
    assert right >= 0.97 * 10 * len(queries)
    assert nearest(queries[0], frozenset([7])) == set(700 + np.argsort(-stored[7] @ queries[0])[:10])
    assert not large.holding(range(1, 21), stored.__getitem__).trained_on  # exact again, once it has shrunk
