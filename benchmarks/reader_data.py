"""Write the reader's training and test files that DATA/reader lacks.

    python -m benchmarks.reader_data DATA OUT

`reader_clauses.jsonl` holds model-labelled questions about policies, laws and contracts, as offsets into their files.
"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random

import pypdfium2

from doc2dial.training.reader.labels import Asked, Labelled, Marked, write_labelled
from doc2dial.training.reader.turns import fold_of, labelled_turns

CLAUSES = Path(__file__).with_name("reader_clauses.jsonl")
HELD_OUT_FOLD = 0
_UNRELATED_HISTORY_SHARE = 0.4


@cache
def _text(path: Path) -> str:
    if path.suffix != ".pdf":
        return path.read_text("utf-8")
    return "\n".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path))


def _unwrapped(text: str) -> str:
    """The labels' offsets depend on exactly this, so it is not the product's own joining of lines."""
    lines = "\n".join(" ".join(line.split()) for line in text.splitlines() if line.strip())
    joined = re.sub(r"(?<![。：；.:;])\n(?![（(]?\w{1,3}[）).、])", " ", lines)
    return re.sub(r"(?<=[^\x00-\u2fff]) | (?=[^\x00-\u2fff])", "", joined)


def clauses(data: Path) -> Iterator[Labelled]:
    """A question that follows another has it as its history; some others get one about another clause."""
    random = Random(0)
    exchanges: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for row in map(json.loads, CLAUSES.read_text("utf-8").splitlines()):
        text, kind = _text(data / row["file"]), re.sub(r"-\d+\.pdf|/[^/]*\.txt", "", row["file"])
        context, earlier, questions = _unwrapped(text[row["start"] : row["end"]]), exchanges[kind], []
        for label in row["questions"]:
            history = earlier[-1] if label.get("follows") else ()
            if earlier and not history and random.random() < _UNRELATED_HISTORY_SHARE:
                history = random.choice(earlier)
            answers = [Marked(context[start:end], start) for start, end in filter(None, [label.get("answer")])]
            questions.append(Asked(label["question"], tuple(answers), history))
            earlier += [(label["question"], answer.text) for answer in answers]
        yield Labelled(context, tuple(questions), kind, _unwrapped(text[row["heading_start"] : row["start"]]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    files = {"clauses": list(clauses(options.data))}
    for turns in sorted(options.data.glob("dialogue/*/*.jsonl")):
        name = turns.stem
        for passage in labelled_turns(turns, turns.with_name("documents")):
            held_out = name.startswith("xquad") or fold_of(passage.title) == HELD_OUT_FOLD
            files.setdefault(f"{name}-test" if held_out else name, []).append(passage)
    policies = options.data / "policies"
    files["policies-test"] = list(labelled_turns(policies / "questions.jsonl", policies / "documents"))
    options.out.mkdir(parents=True, exist_ok=True)
    for name, passages in files.items():
        write_labelled(options.out / f"{name}.jsonl", passages)
        print(json.dumps({"file": name, "questions": sum(len(passage.questions) for passage in passages)}))


if __name__ == "__main__":
    main()
