"""Store a library with every kind of correction: `python store_corrections.py OUT.zip`, with release 0.1.0."""

import shutil
import sys
from dataclasses import replace
from tempfile import TemporaryDirectory

from doc2dial import Library
from doc2dial.core.document import Fact, Span

GRACE = "You have a grace period of 30 days to pay a late premium."
POLICY = """# Alder Health Policy

## Notes

Read this first.

## Premiums

{}

## Riders

You have a grace period of 30 days to pay a late premium.

## Waiting period

There is a waiting period of 90 days.

## Notes

Write to the Alder desk. Write to the Alder desk.

Complaints. They are answered by post.

## Stray line

It belongs to the section above.
"""


def correct(library):
    def fact(relation):
        return next(each for each in library.document(key).facts if each.relation == relation)

    def span(section, words):
        start = library.document(key).sections[section].text.rindex(words)
        return Span(start, start + len(words))

    key = library.upload("alder.md", POLICY.format(GRACE).encode(), schema="insurance").key
    key = library.correct_fact(key, fact("grace_period"), replace(fact("grace_period"), value="15 days"))
    key = library.correct_fact(key, fact("waiting_period"), None)
    key = library.correct_fact(key, None, Fact("", "insurer", 5, span(5, "Alder desk"), span(5, "Alder desk")))
    key = library.correct_heading(key, 5, title="Contact")
    key = library.correct_heading(key, 5, title="Contact us")
    key = library.add_heading(key, 5, span(5, "Complaints"), 2)
    key = library.remove_heading(key, 7)
    key = library.correct_heading(key, 3, level=2)

    # In this document's second version, the release moved the correction to the wrong section.
    key = library.upload("birch.md", POLICY.format(GRACE).replace("Alder", "Birch").encode(), schema="insurance").key
    library.correct_fact(key, fact("grace_period"), replace(fact("grace_period"), value="20 days"))
    library.upload("birch.md", POLICY.format("Pay on time.").replace("Alder", "Birch").encode())


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        with Library(f"{folder}/library", workers=0) as opened:
            correct(opened)
        shutil.make_archive(sys.argv[1].removesuffix(".zip"), "zip", folder)
