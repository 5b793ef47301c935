"""One job for one peer. `benchmarks.peers` runs this file in the peers' own environment, without doc2dial.

`ingest` and `ask` are the hybrid stack, with the arguments of doc2dial's commands, so that one scorer runs both.
The CPU seconds of the job itself, less imports and model loading, are added to the file that `PEER_SECONDS` names.
"""

import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from unicodedata import normalize

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CROSS_ENCODER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
CANDIDATES = 20
FUSION = 60
ENGLISH_CHUNK = 900  # characters: a chunk fits a reply, and about fits the cross-encoder
CHINESE_CHUNK = 300
CONTEXT_CHARACTERS = 40
SENTENCES = 30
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


def ingest(folder: str, _: str, library: str) -> Job:
    """PyMuPDF4LLM's Markdown, cut at headings and by length, into MiniLM vectors."""
    import numpy as np
    from sentence_transformers import SentenceTransformer

    files = sorted(Path(folder).rglob("*.pdf"))
    read, encoder = pymupdf4llm(*map(str, files)), SentenceTransformer(ENCODER)

    def job() -> None:
        chunks = [chunk for file, markdown in zip(files, read(), strict=True) for chunk in _chunks(file, markdown)]
        Path(library).mkdir(exist_ok=True)
        Path(library, "chunks.json").write_text(json.dumps(chunks))
        vectors = encoder.encode([chunk["searched"] for chunk in chunks], normalize_embeddings=True)
        np.save(Path(library, "vectors.npy"), vectors)

    return job


def ask(_: str, batch: str, __: str, library: str) -> Job:
    """BM25 and vectors fused by rank, then a cross-encoder over the best chunks and the winner's sentences."""
    import bm25s
    import numpy as np
    import Stemmer
    from sentence_transformers import CrossEncoder, SentenceTransformer

    def tokens(text: str) -> list[str]:
        pairs = re.findall(r"(?=([\u3400-\u9fff]{2}))", text)
        return [*stemmer.stemWords(re.findall(r"[a-z0-9]+|[\u3400-\u9fff]", text.lower())), *pairs] or [""]

    stemmer, encoder = Stemmer.Stemmer("english"), SentenceTransformer(ENCODER)
    cross_encoder, words = CrossEncoder(CROSS_ENCODER, max_length=256), bm25s.BM25()
    chunks, vectors = json.loads(Path(library, "chunks.json").read_text()), np.load(Path(library, "vectors.npy"))
    words.index([tokens(chunk["searched"]) for chunk in chunks], show_progress=False)

    def order(query: str, texts: list[str]) -> list[int]:
        scores = cross_encoder.predict([(query, text) for text in texts], batch_size=5)
        return sorted(range(len(texts)), key=lambda at: -scores[at])

    def answer(row: dict[str, Any]) -> dict[str, Any]:
        asked = [message["content"] for message in row["messages"] if message["role"] == "user"]
        query = " ".join(reversed(asked))[:QUERY_CHARACTERS]
        scores = np.stack([words.get_scores(tokens(query)), vectors @ encoder.encode(query)])
        fused = (1 / (FUSION + (-scores).argsort().argsort())).sum(axis=0)
        found = [chunks[at] for at in (-fused).argsort()[:CANDIDATES]]
        results = [found[at] | {"highlight": None} for at in order(query, [chunk["searched"] for chunk in found])[:5]]
        sentences = re.split(r"(?<=[.。\n])", results[0]["text"])[:SENTENCES]
        results[0]["highlight"] = {"text": sentences[order(query, sentences)[0]]}
        return {"id": row["id"], "status": "answered", "reply": results[0]["text"], "results": results}

    return lambda: [print(json.dumps(answer(json.loads(line)))) for line in Path(batch).read_text().splitlines()]


def _chunks(file: Path, markdown: str) -> Iterator[dict[str, str]]:
    """Each is searched with its file's name, the document's first line and its own heading."""
    markdown = normalize("NFKC", markdown)
    size = CHINESE_CHUNK if len(markdown.encode()) > 1.5 * len(markdown) else ENGLISH_CHUNK
    title = " ".join(name[:CONTEXT_CHARACTERS] for name in (file.stem, markdown.strip().partition("\n")[0]))
    for part in re.split(r"\n(?=#)", markdown):
        heading = part.partition("\n")[0][:CONTEXT_CHARACTERS]
        for text in (part[at : at + size] for at in range(0, len(part), size)):
            yield {"document": file.name, "text": text, "searched": f"{title} {heading} {text}"}


if __name__ == "__main__":
    job = globals()[sys.argv[1]](*sys.argv[2:])
    started = time.process_time()
    job()
    with Path(os.environ["PEER_SECONDS"]).open("a") as log:
        print(time.process_time() - started, file=log)
