"""Store a small library for test_releases.py: `python store_library.py OUT.zip`, with the release that is to be kept.

The archive holds the library's folder, the files that it was made from, and what that release showed of it.
"""

import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

from doc2dial import Library

ROOT = Path("/tmp/stored")
PASSWORD = "correct horse"
POLICY = """# Alder Health Policy

The insurer covers the insured person.

## 1 Cover

We will pay hospital bills.

## 2 Grace period

You have a grace period of {} days to pay a late premium.

## 3 Waiting period

There is a waiting period of 90 days, or 10 days after an accident.
"""


def write(name, text):
    path = ROOT / "files" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def write_pdf(name):
    canvas = Canvas(str(ROOT / "files" / name))
    lines = [
        (18, "Cedar Boat Policy"),
        (13, "1 Mooring"),
        (10, "The boat must lie at a licensed mooring from November to March."),
        (13, "2 Claims"),
        (10, "You must report a collision within 14 days."),
    ]
    for number, (size, line) in enumerate(lines):
        canvas.setFont("Helvetica-Bold" if size > 10 else "Helvetica", size)
        canvas.drawString(72, 760 - 30 * number, line)
    canvas.save()


def fill(library):
    write("public/alder.md", POLICY.format(30))
    write("public/oak.md", "# Oak Notice\n\n## Parking\n\nBicycles are kept in the yard.\n")
    write("public/broken.pdf", "%PDF-1.7 and nothing more")
    write_pdf("public/cedar.pdf")
    write("hr/2023/leave.md", "# 员工休假办法\n\n## 第一条 年假\n\n员工每年享有十五天带薪年假。\n")
    library.ingest(ROOT / "files/public")
    library.ingest(ROOT / "files/hr", "staff")
    library.upload("elm.md", b"# Elm Guide\n\n## Returns\n\nGoods may be returned within 28 days.\n")
    library.converse().ask("Where are bicycles kept?")
    library.remove("oak.md")

    library.accounts.add("ada", PASSWORD, admin=True)
    library.accounts.add("bob", PASSWORD, collections=["default"])
    chat = library.seen_by(library.accounts.user("bob")).converse()
    chat.pin(library.find("alder.md").key)
    library.seen_by(library.accounts.user("bob")).vote(chat.take_turn("What is the grace period?").id, -1)
    admin = library.seen_by(library.accounts.user("ada"))
    admin.converse().ask("员工有几天年假？")

    key = admin.correct_heading(library.find("alder.md").key, 1, title="Hospitals")
    wrong = next(fact for fact in library.document(key).facts if fact.relation == "waiting_period")
    admin.correct_fact(key, wrong, replace(wrong, value="three months"))
    write("public/alder.md", POLICY.format(60))
    shutil.copy(ROOT / "files/public/cedar.pdf", ROOT / "files/public/cedar-copy.pdf")
    library.ingest(ROOT / "files/public")
    return library.accounts.new_token("bob")


def shown(library):
    keys = [version.key for edition in library.documents() for version in library.versions(edition.key)]
    viewers = [library.seen_by(user) for user in library.accounts.users()]
    return {
        "documents": [[each.key, each.name, each.collection, each.version] for each in library.documents()],
        "sections": {key: [[each.path, each.text] for each in library.document(key).sections] for key in keys},
        "facts": [[each.key, each.fact.relation, each.text] for each in library.facts()],
        "conversations": {
            viewer.viewer.name: [viewer.converse(each.id).as_json() for each in viewer.conversations()]
            for viewer in viewers
        },
    }


if __name__ == "__main__":
    ROOT.mkdir()
    with Library(ROOT / "library", workers=0) as opened:
        token = fill(opened)
        (ROOT / "shown.json").write_text(json.dumps({"root": str(ROOT), "token": token} | shown(opened)))
    shutil.make_archive(sys.argv[1].removesuffix(".zip"), "zip", ROOT)
    shutil.rmtree(ROOT)
