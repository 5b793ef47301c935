"""A stand-in for an OpenAI-compatible server, on loopback. Import the `server` fixture where you need it."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from doc2dial.dialogue.llm.endpoint import Endpoint


class Handler(BaseHTTPRequestHandler):
    """Sends the parts of `server.reply(material)`: text as chunks, and bytes as they are. It waits for events."""

    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append((self.headers, body))
        self.send_response(server.status(body))
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        parts = server.reply(material_of(body))
        with suppress(ConnectionError):
            for part in [parts] if isinstance(parts, str) else parts:
                if isinstance(part, threading.Event):
                    part.wait(20)
                else:
                    self.wfile.write(part if isinstance(part, bytes) else chunk(part))
            self.wfile.write(chunk(None, server.ending) + b"data: [DONE]\n\n")

    def log_message(self, *_):
        pass


def chunk(content, ending=None):
    choice = {"index": 0, "delta": {"content": content}, "finish_reason": ending}
    return f"data: {json.dumps({'choices': [choice]})}\n\n".encode()


def material_of(body):
    return json.loads(body["messages"][-1]["content"])


def chosen(material, answer, *quotations, stance="none"):
    """A model's reply that quotes these words, each from the first section that has them, or else from section 1."""
    sections = material["sections"]
    quoted = [
        {"section": next((one["section"] for one in sections if text in one["text"]), 1), "text": text}
        for text in quotations
    ]
    return json.dumps({"quotations": quoted, "stance": stance, "answer": answer})


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        server.reply = lambda material: chosen(material, "not stated")
        server.status = lambda body: 200
        server.ending = "stop"
        server.endpoint = Endpoint(f"http://127.0.0.1:{server.server_port}/v1", "tiny", None, 20, 28_000)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
