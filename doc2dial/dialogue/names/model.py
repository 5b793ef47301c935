"""The trained part of naming: how everyday each word is, and a weight for each feature of a match."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

SHIPPED = Path(__file__).with_name("weights")
FEWEST_DOCUMENTS = 3
_WEIGHTS_FILE = "weights.json"
_WORDS_FILE = "everyday.json"


@dataclass(frozen=True)
class NamingModel:
    """`everyday` counts the training documents that use each word in lower case, or each pair of Chinese characters.

    Words that fewer than `FEWEST_DOCUMENTS` use are left out.
    """

    everyday: Mapping[str, int]
    weights: Mapping[str, float]

    @cached_property
    def _commonest(self) -> int:
        return max(self.everyday.values(), default=FEWEST_DOCUMENTS)

    def novelty(self, form: str) -> float:
        """1 for a word that is not in everyday use, down to 0 for the commonest."""
        count = self.everyday.get(form)
        return 1 - math.log(count, self._commonest) if count else 1.0

    def logit(self, features: Mapping[str, float]) -> float:
        """The log-odds that a document with these features is named, against none being named."""
        return sum(self.weights.get(name, 0.0) * value for name, value in features.items())

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        by_count: dict[int, list[str]] = {}
        for word, count in sorted(self.everyday.items()):
            by_count.setdefault(count, []).append(word)
        words = {count: " ".join(by_count[count]) for count in sorted(by_count)}
        for name, table in ((_WORDS_FILE, words), (_WEIGHTS_FILE, dict(self.weights))):
            (folder / name).write_text(json.dumps(table, ensure_ascii=False, indent=0) + "\n", encoding="utf-8")


@cache
def load_model(folder: Path = SHIPPED) -> NamingModel:
    words, weights = (json.loads((folder / name).read_text("utf-8")) for name in (_WORDS_FILE, _WEIGHTS_FILE))
    return NamingModel({word: int(count) for count, line in words.items() for word in line.split()}, weights)
