"""Search alone, at up to a million passages: time, and recall@10 against exact search.

python -m benchmarks.search QUESTIONS TEXT... [--passages 1000000]

Each passage is three sentences drawn from one of the .md and .txt files under TEXT. Its vector is the normalised sum
of theirs. The queries are the last turns of real QUESTIONS.
"""

import argparse
import json
import resource
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import faiss
import numpy as np

from doc2dial.core.document import Document, Section
from doc2dial.core.text import is_chinese, sentences
from doc2dial.evaluation.questions import read_questions, spaced
from doc2dial.retrieval.index import SearchIndex
from doc2dial.retrieval.models.embedding import Embedder
from doc2dial.retrieval.passages import STORED, Embedding, Passage, Passages
from doc2dial.retrieval.terms import terms

_PER_DOCUMENT = 200
_SENTENCES = 3
_SENTENCES_A_FILE = 60
_QUERIES = 200
_DEPTH = 10
_SHORTEST, _LONGEST = 20, 200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("questions", type=Path)
    parser.add_argument("text", type=Path, nargs="+")
    parser.add_argument("--passages", type=int, default=1_000_000)
    options = parser.parse_args()
    paths = sorted(path for folder in options.text for path in folder.rglob("*") if path.suffix in (".md", ".txt"))
    texts = (path.read_text() for path in paths)
    pools = [[s.of(text) for s in sentences(text) if _SHORTEST < s.end - s.start < _LONGEST] for text in texts]
    pools, embedder = [pool for pool in pools if len(pool) > _SHORTEST], Embedder()
    pools = [pool[:_SENTENCES_A_FILE] for pool in pools]
    encoded = [Passages((Passage(0, 0, 0),) * len(pool), embedder.embed(pool)).vectors for pool in pools]
    keys = frozenset(range(options.passages // _PER_DOCUMENT))

    def drawn(key: int) -> np.ndarray:
        return np.random.default_rng(key).integers(len(pools[key % len(pools)]), size=(_PER_DOCUMENT, _SENTENCES))

    def document(key: int) -> Document:
        bodies = (" ".join(pools[key % len(pools)][at] for at in row) for row in drawn(key))
        return Document("", "", tuple(Section(number, (), body) for number, body in enumerate(bodies)))

    def passages(key: int) -> Passages:
        vectors = encoded[key % len(pools)][drawn(key)].sum(axis=1)
        faiss.normalize_L2(vectors)
        spans = tuple(Passage(number, 0, _SENTENCES * _LONGEST + 2) for number in range(_PER_DOCUMENT))
        return Passages(spans, [Embedding(vector.astype(STORED).tobytes()) for vector in vectors])

    queries = [each.messages[-1].content for each in spaced(read_questions(options.questions), _QUERIES)]
    vectors = np.array([embedder.encode_question(query, "", is_chinese(query)).vector for query in queries])
    with TemporaryDirectory() as folder:
        index, started = SearchIndex(Path(folder)), time.process_time()
        index.sync(lambda: keys, document, passages)
        figures = {"passages": options.passages, "build_cpu_s": round(time.process_time() - started)}
        figures["peak_mb"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        searches: dict[str, Callable[[int], object]] = {
            "words": lambda at: index.by_words(dict.fromkeys(terms(queries[at]), 1.0), _DEPTH, keys),
            "vectors": lambda at: index.by_vector(vectors[at], _DEPTH, keys),
            "vectors_within": lambda at: index.by_vector(vectors[at], _DEPTH, [at % len(keys)]),
        }
        for name, search in searches.items():
            clock = [time.process_time(), *(time.process_time() for _ in map(search, range(len(queries))))]
            figures[f"{name}_cpu_ms_p50_p95"] = np.percentile(1000 * np.diff(clock), [50, 95]).round(1).tolist()
        every = np.concatenate([passages(key).vectors for key in sorted(keys)])
        least = faiss.knn(vectors, every, _DEPTH, faiss.METRIC_INNER_PRODUCT)[0][:, -1] - 1e-6  # ties count as found
        right = [
            every[hit.key * _PER_DOCUMENT + hit.passage] @ vector >= bar
            for vector, bar in zip(vectors, least, strict=True)
            for hit in index.by_vector(vector, _DEPTH, keys)
        ]
    print(json.dumps(figures | {"recall_at_10": round(int(sum(right)) / (_DEPTH * len(queries)), 3)}))


if __name__ == "__main__":
    main()
