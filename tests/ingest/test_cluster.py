import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from doc2dial.extraction.recipe import Recipe
from doc2dial.ingest import cluster
from doc2dial.ingest.jobs import Job
from doc2dial.library import Library, Stage
from doc2dial.retrieval.models.embedding import Embedder
from tests.support.library import changes, policy, write

SCHEMA = 'extends = "insurance"\n[relations.refund_method]\ndescription = "How."\ncues = ["refunds are sent"]\n'


@pytest.fixture
def address(monkeypatch, tmp_path):
    """A cluster of this machine alone, on loopback, that reports nothing and has a cache of its own."""
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # Ray's switch for listening on loopback only
    monkeypatch.setenv("DOC2DIAL_CACHE", str(tmp_path / "cache"))
    ray = pytest.importorskip("ray")
    assert not ray._private.ray_constants.ENABLE_RAY_CLUSTER, "Ray was imported before it was told to keep to loopback"
    # Even with statistics off, this process asks cloud metadata addresses where it runs. Jobs do not need it.
    monkeypatch.setattr("ray._private.services.start_api_server", lambda *_, **__: ("", None))
    scratch = tempfile.mkdtemp(prefix="ray")  # short, for its sockets' paths
    started = ray.init(
        "local",
        num_cpus=1,
        num_gpus=0,
        include_dashboard=False,
        object_store_memory=80_000_000,
        _node_ip_address="127.0.0.1",
        _temp_dir=scratch,
    )
    yield started.address_info["gcs_address"]
    ray.shutdown()
    shutil.rmtree(scratch, ignore_errors=True)


def test_a_cluster_extracts_the_same_and_outlives_a_lost_worker(empty, folder, tmp_path, address, monkeypatch):
    schema, marker, remote_work = write(tmp_path / "mine.toml", SCHEMA), tmp_path / "died", cluster._work_remotely
    (folder / "torn.pdf").write_bytes(b"%PDF-1.7 nothing more")

    def die_once(*arguments):
        if not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return remote_work(*arguments)

    monkeypatch.setattr(cluster, "_work_remotely", die_once)
    report = empty.ingest(folder, schema=str(schema), ray=address)

    assert address.startswith("127.0.0.1:") and marker.exists()
    assert changes(report) == {"alder.md": "added", "birch.md": "added", "torn.pdf": "failed"}
    with Library(tmp_path / "local", workers=0) as local:
        local.ingest(folder, schema=str(schema))
        assert [empty.document(each.key) for each in empty.documents()] == [
            local.document(each.key) for each in local.documents()
        ]
    assert len(empty.facts(["refund_method"])) == 2

    joining = [sys.executable, "-m", "doc2dial", "ingest", write(tmp_path / "cedar.md", policy("Cedar"))]
    subprocess.run([*joining, "--library", empty.settings.library, "--ray", address], check=True)
    assert empty.count() == 3


def test_schemas_and_models_travel_with_the_job(tmp_path, monkeypatch):
    monkeypatch.setenv("DOC2DIAL_CACHE", str(tmp_path / "cache"))
    home = tmp_path / "home"
    write(home / "model/config.json", "{}")
    (home / "schemas").mkdir()
    recipe = Recipe(str(write(home / "mine.toml", SCHEMA)), (home / "schemas",), home / "model")
    encoder = Embedder(str(write(home / "embedding/config.json", "[]").parent))
    job = Job(1, "a.md", Stage.READING, b"", recipe, (), encoder, {})
    archive = cluster._packed(cluster._places(job))
    shutil.rmtree(home)

    arrived = cluster._unpacked(job, archive)
    remote = arrived.recipe
    assert Path(arrived.encoder.name, "config.json").read_text() == "[]"
    assert remote.schema.endswith("mine.toml") and Path(remote.schema).read_text() == SCHEMA
    assert (remote.structure_model / "config.json").read_text() == "{}"
    assert remote.schema_folders[0].is_dir() and remote.facts_model is None
