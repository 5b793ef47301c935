"""Downloads, from a stand-in for the hub on loopback."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import onnxruntime
import pytest

from doc2dial.core import models
from doc2dial.core.models import REVISIONS

FILES = {"config.json": b"{}", "model.safetensors": b"weights", "tokenizer.json": b"{ }"}
MAIN = "a" * 40


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        server, path = self.server, self.path.partition("?")[0]
        server.asked.append(path)
        revision = next((part for part in path.split("/") if len(part) == len(MAIN)), MAIN)
        name = path.rpartition("/")[2]
        if "/tree/" in path:
            rows = [{"type": "file", "path": one, "size": len(data), "oid": sha(data)} for one, data in FILES.items()]
            body = json.dumps(rows).encode()
        else:
            info = {"id": "a/b", "sha": revision, "siblings": [{"rfilename": one} for one in FILES]}
            body = FILES.get(name) or json.dumps(info).encode()
        self.send_response(403 if name in server.failing else 200)
        for header, value in {"Content-Length": len(body), "ETag": sha(body), "X-Repo-Commit": revision}.items():
            self.send_header(header, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


def sha(data):
    return hashlib.sha1(data).hexdigest()


@pytest.fixture
def hub(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.failing = [], set()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        variables = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "DOC2DIAL_CACHE": str(tmp_path / "cache"),
            "HF_HUB_OFFLINE": "0",
        }

        def fetch(name):
            code = f"from doc2dial.core.models import fetch; print(*sorted(fetch({name!r}).iterdir()))"
            return subprocess.run(
                [sys.executable, "-c", code], env=os.environ | variables, capture_output=True, text=True
            )

        server.fetch = fetch
        yield server
        server.shutdown()


def test_an_interrupted_download_is_taken_up_again_and_a_finished_one_asks_nothing(hub):
    hub.failing = {"tokenizer.json"}
    assert "could not be downloaded" in hub.fetch("some/model").stderr
    hub.failing = set()
    assert hub.fetch("some/model").stdout.count(MAIN) == len(FILES)
    hub.asked.clear()
    assert hub.fetch("some/model").stdout.count(MAIN) == len(FILES) and not hub.asked


def test_a_model_that_our_weights_fit_is_downloaded_at_its_pinned_revision(hub):
    name, revision = next(iter(REVISIONS.items()))
    assert hub.fetch(name).stdout.count(revision) == len(FILES)
    assert not any("main" in path.split("/") for path in hub.asked)


def test_with_the_cuda_runtime_its_libraries_are_loaded_and_its_complaints_stay_off_standard_output(
    monkeypatch, capsys
):
    providers = ["CUDAExecutionProvider", "CPUExecutionProvider"]
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: providers)
    monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: print("Failed to load libcudnn"))
    monkeypatch.setattr(onnxruntime, "InferenceSession", lambda *_, providers: providers)
    monkeypatch.setattr(models, "has_gpu", models.has_gpu.__wrapped__)
    assert models.session.__wrapped__("model.onnx") == providers
    assert capsys.readouterr() == ("", "Failed to load libcudnn\n")
