"""How often the answer is among the sections that a language model would be sent.

python -m benchmarks.candidates FOLDER

FOLDER holds PDFs with labelled conversations, as varied/dev does. The endpoint is a stand-in on loopback that notes
each request and refuses it, so the conversation goes on with the local answers.
"""

import argparse
import json
import logging
import shutil
from difflib import SequenceMatcher
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from doc2dial import Library
from doc2dial.core.text import letters

_UNBROKEN = 0.8  # of an answer's letters, as the scorer wants

_sent: list[str] = []


class _StandIn(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        _sent.extend(section["text"] for section in json.loads(request["messages"][-1]["content"])["sections"])
        self.send_response_only(404)
        self.end_headers()


def _holds(text: str, answer: str) -> bool:
    match = SequenceMatcher(None, letters(answer), letters(text), autojunk=False).find_longest_match()
    return match.size >= _UNBROKEN * len(letters(answer))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    labels = {path: json.loads(path.read_bytes()) for path in sorted(parser.parse_args().folder.glob("*.json"))}
    logging.disable(logging.WARNING)
    server = HTTPServer(("127.0.0.1", 0), _StandIn)
    Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/v1"
    counts = dict.fromkeys(("turns_with_an_answer", "consulted", "answer_sent"), 0)
    with TemporaryDirectory() as work, Library(Path(work, "library"), phrasing_url=url, phrasing_model="x") as library:
        (documents := Path(work, "documents")).mkdir()
        for path, label in labels.items():
            shutil.copy(path.with_suffix(".pdf"), documents / label["file"])
        library.ingest(documents)
        for turns in (turns for label in labels.values() for turns in label["dialogues"]):
            chat = library.converse()
            for turn in turns:
                _sent.clear()
                chat.ask(turn["ask"])
                if turn["span"]:
                    answers = [turn["span"], *turn.get("also", [])]
                    counts["turns_with_an_answer"] += 1
                    counts["consulted"] += bool(_sent)
                    counts["answer_sent"] += any(_holds(" ".join(_sent), answer) for answer in answers)
    print(json.dumps(counts))


if __name__ == "__main__":
    main()
