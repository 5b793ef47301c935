import json
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from doc2dial.core.answer import Answer, Citation, Line, Message, Quotation, Status
from doc2dial.core.document import Span
from doc2dial.dialogue.language import Speech
from doc2dial.dialogue.llm.phrasing import Endpoint, phrase
from doc2dial.dialogue.reply import rendered

TEXT = "You may pay within 60 days of the due date. Cover goes on meanwhile."
QUOTED = Quotation(1, 4, "Acorn Life", ("4.2 Grace period",), 3, (Line("paragraph", TEXT, Span(0, len(TEXT))),))
CITED = Citation(1, 4, "acorn.pdf", "Acorn Life", ("4.2 Grace period",), 3, TEXT, Span(12, 26))
RIVAL = Citation(2, 4, "birch.pdf", "Birch Life", ("Grace period",), 2, "You may pay within 30 days.")
ANSWER = rendered(Answer(Status.ANSWERED, results=(CITED, RIVAL), quotations=(QUOTED,)), Speech(chinese=False))
MESSAGES = [Message("user", "How late can I pay?")]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        server.requests.append((self.headers, self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.send_response(server.status)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for part in server.parts:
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


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.parts, server.status, server.ending = [], [], 200, "stop"
        server.endpoint = Endpoint(f"http://127.0.0.1:{server.server_port}/v1", "tiny")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_sentence_is_shown_before_the_rest_has_come_and_the_source_is_kept(server):
    go_on = threading.Event()
    server.parts = ["You have 6", "0 days. And “cover", go_on, " goes on”."]
    drafts = phrase(server.endpoint, MESSAGES, ANSWER)
    assert next(drafts).reply == "You have 60 days."
    go_on.set()
    message = "You have 60 days. And “cover goes on”."
    assert list(drafts)[-1] == replace(ANSWER, message=message, reply=f"{message}\n{ANSWER.reply}")


def test_only_the_cited_section_and_the_given_key_are_sent(server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "for-another-server")
    list(phrase(server.endpoint, MESSAGES, ANSWER))
    list(phrase(replace(server.endpoint, key="given"), MESSAGES, ANSWER))
    (keyless, body), (keyed, _) = server.requests
    assert "for-another-server" not in str(keyless) and keyed["Authorization"] == "Bearer given"
    assert TEXT in body and "How late" in body and "30 days" not in body


@pytest.mark.parametrize(
    "parts",
    [
        ["Yes. You have 30 days. Enjoy them."],
        ["Yes. It says “there is no hurry. ", "Pay whenever”. Good."],
        ["Source: Acorn Life [forged.pdf]"],
        ["Yes. Fine. ", b"data: {no json\n\n"],
        ["Yes. " * 1000],
        [],
    ],
)
def test_a_bad_reply_is_never_shown_and_the_extractive_one_stands(server, parts):
    server.parts = parts
    *drafts, final = phrase(server.endpoint, MESSAGES, ANSWER)
    assert final == ANSWER
    assert not any(word in draft.reply for draft in drafts for word in ("30", "hurry", "forged"))


@pytest.mark.parametrize(("status", "ending"), [(500, "stop"), (401, "stop"), (200, "length"), (200, None)])
def test_an_error_or_a_cut_falls_back_with_a_warning(server, caplog, status, ending):
    server.parts, server.status, server.ending = ["You have 60 days"], status, ending
    assert list(phrase(server.endpoint, MESSAGES, ANSWER)) == [ANSWER]
    assert "was not used" in caplog.text


def test_a_silent_server_is_given_up_on(server):
    server.parts = [silence := threading.Event(), "You have 60 days."]
    assert list(phrase(replace(server.endpoint, timeout=0.2), MESSAGES, ANSWER)) == [ANSWER]
    silence.set()


def test_a_reasoning_models_thoughts_are_left_out(server):
    server.parts = ["<think>Is it 7? No. ", "Hm.</think>", "Sixty days."]
    assert next(phrase(server.endpoint, MESSAGES, ANSWER)).reply == "Sixty days."


def test_a_refusal_is_not_sent(server):
    refusal = replace(ANSWER, status=Status.NOT_FOUND)
    assert list(phrase(server.endpoint, MESSAGES, refusal)) == [refusal] and not server.requests
