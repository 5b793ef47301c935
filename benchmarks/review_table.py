"""The time to fill a review table of 50 documents by 10 questions.

python -m benchmarks.review_table LIBRARY [--documents 50]

The rows are the library's longest documents. `doc2dial table fill` runs as a cold process, so the time includes loading
the models. The table is deleted afterwards.
"""

import argparse
import json
import os
from collections import Counter
from pathlib import Path

from benchmarks.processes import DOC2DIAL, timed
from doc2dial.library import AnswerType, Library, WantedColumn

_COLUMNS = (
    WantedColumn("How much notice is needed to cancel?", AnswerType.PERIOD),
    WantedColumn("How soon must a problem be reported?", AnswerType.PERIOD),
    WantedColumn("What is the most that will be paid?", AnswerType.AMOUNT),
    WantedColumn("What fee is charged for paying late?", AnswerType.AMOUNT),
    WantedColumn("From what day does it apply?", AnswerType.DATE),
    WantedColumn("Can it be transferred to someone else?", AnswerType.YES_NO),
    WantedColumn("Is personal information shared with third parties?", AnswerType.YES_NO),
    WantedColumn("Where do I send a complaint?"),
    WantedColumn("发生争议怎么处理？"),
    WantedColumn("需要提交哪些材料？"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("library", type=Path)
    parser.add_argument("--documents", type=int, default=50)
    arguments = parser.parse_args()
    with Library(arguments.library, create=False) as library:
        editions = library.documents(order="pages", descending=True, limit=arguments.documents)
        table = library.tables.create("Benchmark", [each.key for each in editions], _COLUMNS)
        try:
            cost = timed(*DOC2DIAL, "table", "fill", table.id, "--library", arguments.library)
            cells = [cell for row in table.contents().rows for cell in row.cells.values()]
        finally:
            table.delete()
    figures = {
        "documents": len(editions),
        "pages": sum(each.pages for each in editions),
        "cells": len(cells),
        "cores": len(os.sched_getaffinity(0)),
        "seconds": cost.wall,
        "cpu_seconds": cost.cpu,
        "mb": cost.megabytes,
        "findings": Counter(cell.found.finding for cell in cells),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
