"""Span F1 of the reader when it is given the right section.

python -m benchmarks.reader FOLDER [--model READER] [--limit N]

FOLDER is what `benchmarks.reader_data` wrote.
"""

import argparse
import json
import time
from pathlib import Path
from statistics import mean

from doc2dial.core.answer import Answer, Citation, Message, Status
from doc2dial.evaluation.dialogue import score
from doc2dial.evaluation.questions import Gold, Question
from doc2dial.retrieval.spans import reader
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--limit", type=int, default=1000, help="use at most this many evenly spaced turns of a set")
    options = parser.parse_args()
    reader.read("", "Loads the model.", model=options.model)
    for path in sorted(options.folder.glob("*-test.jsonl")):
        passages = [each for each in read_labelled(path) if each.heading or each.questions]  # no bare titles
        turns = [(passage, asked) for passage in passages for asked in passage.questions]
        count = min(options.limit, len(turns))
        turns = [turns[at * len(turns) // count] for at in range(count)]
        figures = reading(turns, options.model)
        print(json.dumps({"set": path.stem.removesuffix("-test"), "turns": count, **figures}), flush=True)


if __name__ == "__main__":
    main()
