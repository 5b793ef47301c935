"""Span F1 of the reader when it is given the right section, and how well the vectors alone find that section.

python -m benchmarks.reader FOLDER [--model READER] [--embedding NAME] [--limit N]

FOLDER is what `benchmarks.reader_data` wrote.
"""

import argparse
import json
import time
from pathlib import Path
from statistics import mean

import numpy as np

from doc2dial.core.answer import Answer, Citation, Message, Status
from doc2dial.evaluation.dialogue import Gold, Question, score
from doc2dial.retrieval import reader
from doc2dial.retrieval.embedding import Embedder
from doc2dial.training.reader.labels import Asked, Labelled, read_labelled

Turn = tuple[Labelled, Asked]


def reading(turns: list[Turn], model: Path | None) -> dict[str, float]:
    questions, answers, answerable, started = [], [], [], time.process_time()
    for passage, asked in turns:
        text, heading = passage.context, passage.heading or ""
        finding = reader.read(asked.question, text, heading=heading, history=asked.messages, model=model)
        gold = Gold((passage.title,), tuple(answer.text for answer in asked.answers))
        questions.append(Question((Message("user", asked.question),), gold))
        answers.append(Answer(Status.ANSWERED, "", (Citation(0, 0, passage.title, "", (), 1, text, finding.span),)))
        answerable.append(finding.answerable > 0)
    return {
        "span_f1": score(questions, answers)["span_f1"],
        "thought_answerable": round(100 * mean(answerable), 1),
        "cpu_ms_per_read": round(1000 * (time.process_time() - started) / len(turns)),
    }


def searching(passages: list[Labelled], turns: list[Turn], embedder: Embedder) -> dict[str, float]:
    """By the last turn alone, among the sections of the documents that are asked about."""
    started = time.process_time()
    sections = embedder.encode([passage.context for passage in passages])
    milliseconds = 1000 * (time.process_time() - started) / len(passages)
    scores = embedder.encode([asked.question for _, asked in turns]) @ sections.T
    right = scores[np.arange(len(turns)), [passages.index(passage) for passage, _ in turns]]
    ranks = (scores > right[:, None]).sum(1)
    found = {f"vectors_at_{depth}": round(100 * float(np.mean(ranks < depth)), 1) for depth in (1, 5)}
    return found | {"cpu_ms_per_section": round(milliseconds, 2)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--embedding")
    parser.add_argument("--limit", type=int, default=1000, help="use at most this many evenly spaced turns of a set")
    parser.add_argument("--only", choices=["reading", "searching"])
    options = parser.parse_args()
    embedder = Embedder(options.embedding)
    embedder.encode([""])
    reader.prepare(options.model)
    for path in sorted(options.folder.glob("*-test.jsonl")):
        passages = [each for each in read_labelled(path) if each.heading or each.questions]  # no bare titles
        turns = [(passage, asked) for passage in passages for asked in passage.questions]
        count = min(options.limit, len(turns))
        turns = [turns[at * len(turns) // count] for at in range(count)]
        figures = reading(turns, options.model) if options.only != "searching" else {}
        figures |= searching(passages, turns, embedder) if options.only != "reading" else {}
        print(json.dumps({"set": path.stem.removesuffix("-test"), "turns": count, **figures}), flush=True)


if __name__ == "__main__":
    main()
