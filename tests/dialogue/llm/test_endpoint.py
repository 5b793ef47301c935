import socket
import threading
import time
from dataclasses import replace

import pytest

from doc2dial.dialogue.llm.endpoint import UnusableError, complete
from tests.support.endpoint import chunk

MESSAGES = [{"role": "user", "content": "{}"}]
VARIABLES = ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID", "WEBHOOK_SECRET", "API_VERSION", "BASE_URL")


def reply_of(endpoint):
    return list(complete(endpoint, MESSAGES, {"type": "object"}))[-1:]


def test_only_the_given_key_is_sent(server, monkeypatch):
    for name in VARIABLES:
        monkeypatch.setenv(f"OPENAI_{name}", "for-another-server")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway-Token: for-another-server")
    server.reply = lambda _: "Hello"
    assert reply_of(server.endpoint) == reply_of(replace(server.endpoint, key="given")) == ["Hello"]
    (keyless, _), (keyed, _) = server.requests
    assert "for-another-server" not in f"{keyless} {keyed}"
    assert (keyless["Authorization"], keyed["Authorization"]) == (None, "Bearer given")


def test_a_server_on_this_machine_is_not_reached_through_a_proxy(server, monkeypatch):
    server.reply = lambda _: "Hello"
    with socket.socket() as proxy:
        proxy.bind(("127.0.0.1", 0))
        for name in ("http_proxy", "all_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.getsockname()[1]}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        assert reply_of(server.endpoint) == ["Hello"]


def test_chunks_without_text_are_passed_over(server):
    split = chunk("界").replace(rb"\u754c", "界".encode()).replace(b"\n", b"\r\n")
    middle = split.index("界".encode()) + 1
    server.reply = lambda _: [
        b'data: {"choices": [], "prompt_filter_results": []}\n\n',
        b": keep-alive\n\n",
        "世",
        b'data: {"choices": [{"index": 0, "content_filter_results": {}}]}\n\n',
        b'data: {"choices": [{"index": 0, "delta": null}]}\n\n',
        b'data: {"choices": [{"index": 0, "delta": {"reasoning_content": "Hm."}}]}\n\n',
        split[:middle],
        split[middle:],
        b'data: {"usage": {"total_tokens": 9}}\n\n',
    ]
    assert reply_of(server.endpoint) == ["世界"]


def test_a_server_that_knows_no_schemas_is_asked_without(server):
    server.reply = lambda _: "Hello"
    server.status = lambda body: 400 if "response_format" in body else 200
    assert reply_of(server.endpoint) == ["Hello"]
    assert [set(body) for _, body in server.requests][1:] == [{"model", "messages", "stream"}]


@pytest.mark.parametrize(
    ("status", "ending", "cause"),
    [(500, "stop", "500"), (400, "stop", "400"), (307, "stop", "307"), (200, "length", "cut"), (200, None, "cut")],
)
def test_a_failure_names_its_cause_but_not_the_servers_words(server, status, ending, cause):
    server.reply, server.status, server.ending = lambda _: "your key is hush", lambda _: status, ending
    with pytest.raises(UnusableError, match=cause) as raised:
        reply_of(server.endpoint)
    assert "hush" not in str(raised.value)


def test_a_server_that_is_down_or_misnamed(server):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for url in (f"http://127.0.0.1:{closed.getsockname()[1]}/v1", "no-scheme", "http://[::1"):
            with pytest.raises(UnusableError, match="could not be reached"):
                reply_of(replace(server.endpoint, url=url))


def test_a_silent_server_is_given_up_on(server):
    silence = threading.Event()
    server.reply = lambda _: ["Hel", silence, "lo"]
    with pytest.raises(UnusableError, match="phrasing_timeout"):
        reply_of(replace(server.endpoint, timeout=0.2))
    silence.set()


@pytest.mark.parametrize(
    ("part", "timeout", "cause"),
    [(b" ", 0.2, "phrasing_timeout"), (b" " * 10**6, 20, "too long")],
    ids=["slow", "fast"],
)
def test_a_server_that_never_ends_a_line_is_given_up_on(server, part, timeout, cause):
    def endless(_):
        while True:
            time.sleep(0.01)
            yield part

    server.reply = endless
    with pytest.raises(UnusableError, match=cause):
        reply_of(replace(server.endpoint, timeout=timeout))
