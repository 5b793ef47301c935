"""One job for one peer. `benchmarks.peers` runs this file in the peers' own environment, without doc2dial.

It prints the CPU seconds of the job itself, with imports and model loading left out.
"""

import json
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CROSS_ENCODER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
CANDIDATES = 20
FUSION = 60
CHUNK_CHARACTERS = 1000
QUERY_CHARACTERS = 300

Job = Callable[[], object]


def liteparse(*files: str) -> Job:
    from liteparse import LiteParse

    parser = LiteParse(ocr_enabled=False, output_format="markdown", quiet=True)
    return lambda: [parser.parse(file) for file in files]


def pageindex(*files: str) -> Job:
    from pageindex.flash import page_index_flash

    return lambda: [page_index_flash(file, summary=False, optimize=False, use_embedded_toc=False) for file in files]


def pymupdf4llm(*files: str) -> Callable[[], list[str]]:
    from pymupdf4llm import to_markdown

    return lambda: [to_markdown(file, use_ocr=False) for file in files]


def hybrid_ingest(*files: str) -> Job:
    """PyMuPDF4LLM's Markdown, cut at headings and by length, into MiniLM vectors."""
    from sentence_transformers import SentenceTransformer

    read, encoder = pymupdf4llm(*files), SentenceTransformer(ENCODER)

    def ingest() -> object:
        parts = [part for text in read() for part in re.split(r"\n(?=#)", text)]
        return encoder.encode(
            [p[at : at + CHUNK_CHARACTERS] for p in parts for at in range(0, len(p), CHUNK_CHARACTERS)]
        )

    return ingest


def hybrid_answers(work: str) -> Job:
    """BM25 and vectors fused by rank, then a cross-encoder over the best sections and the winner's sentences."""
    import bm25s
    import numpy as np
    from sentence_transformers import CrossEncoder, SentenceTransformer

    def tokens(text: str) -> list[str]:
        return re.findall(r"[a-z0-9]+|[\u3400-\u9fff]", text.lower()) or [""]

    given: dict[str, Any] = json.loads(Path(work).read_text())
    sections, encoder, cross_encoder = (
        given["sections"],
        SentenceTransformer(ENCODER),
        CrossEncoder(CROSS_ENCODER, max_length=256),
    )
    vectors, words = encoder.encode(sections, normalize_embeddings=True), bm25s.BM25()
    words.index(list(map(tokens, sections)), show_progress=False)

    def best(query: str, texts: list[str]) -> str:
        return texts[int(cross_encoder.predict([(query, text) for text in texts], batch_size=5).argmax())]

    def answer(messages: list[str]) -> str:
        query = " ".join(reversed(messages))[:QUERY_CHARACTERS]
        scores = np.stack([words.get_scores(tokens(query)), vectors @ encoder.encode(query)])
        fused = (1 / (FUSION + (-scores).argsort().argsort())).sum(axis=0)
        section = best(query, [sections[at] for at in (-fused).argsort()[:CANDIDATES]])
        return best(query, re.split(r"(?<=[.。\n])", section)[:30])

    return lambda: list(map(answer, given["turns"]))


if __name__ == "__main__":
    job = globals()[sys.argv[1]](*sys.argv[2:])
    started = time.process_time()
    job()
    print(f"\n{time.process_time() - started}")
