"""How many paraphrases of a checked question get its answer, and how many near misses wrongly do.

python -m benchmarks.paraphrases

The questions in paraphrases.jsonl are model-written and model-labelled. The matcher's thresholds were chosen on them.
"""

import json
from pathlib import Path

from doc2dial.library.paraphrases import similarity
from doc2dial.retrieval.models.embedding import Embedder


def main() -> None:
    embedder = Embedder()
    groups = list(map(json.loads, Path(__file__).with_suffix(".jsonl").read_text(encoding="utf-8").splitlines()))
    for kind in ("paraphrases", "near_misses"):
        asked = [(question, group["checked"], group["clause"]) for group in groups for question in group[kind]]
        matched = [each[0] for each in asked if similarity(embedder, *each)]
        figures = {"kind": kind, "questions": len(asked), "matched": len(matched)}
        print(json.dumps(figures | ({"wrongly": matched} if kind == "near_misses" else {}), ensure_ascii=False))


if __name__ == "__main__":
    main()
