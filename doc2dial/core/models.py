"""Where models come from, where what is generated from them is kept, and how it is run."""

import hashlib
import json
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout, suppress
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from doc2dial.core.errors import ModelError

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

REVISIONS = {
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1": "1427fd652930e4ba29e8149678df786c240d8825",
    "ibm-granite/granite-embedding-107m-multilingual": "d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
_MODEL_FILES = ["*.json", "*.txt", "*.model", "*.safetensors"]
_NEEDED = ("*config*.json", "*.safetensors", "*token*")
_CUDA = "CUDAExecutionProvider"
_OTHER_RUNTIMES = ["onnx/*", "openvino/*"]


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("DOC2DIAL_CACHE") or user_cache_path("doc2dial"))


def fetch(name: str) -> Path:
    """The folder of a model, given as a folder or a Hugging Face name.

    A download counts once it has finished and its revision is noted in the cache. From then on that revision is used
    and the hub is not asked. The models that our weights were trained on have their revision in `REVISIONS`.
    """
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import constants

    try:
        repository = f"models--{name.replace('/', '--')}"  # as the hub's cache names it
        receipt = cache_folder() / "downloads" / f"{repository}.json"
        revision, files = json.loads(receipt.read_bytes()) if receipt.exists() else (None, [])
        wanted = REVISIONS.get(name, revision)
        folder = Path(constants.HF_HUB_CACHE, repository, "snapshots", str(wanted))
        if revision and revision == wanted and all((folder / file).exists() for file in files):
            return folder
        from huggingface_hub import snapshot_download  # slow to import

        folder = Path(
            snapshot_download(name, revision=wanted, allow_patterns=_MODEL_FILES, ignore_patterns=_OTHER_RUNTIMES)
        )
        files = [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]
        if not all(any(fnmatch(file, part) for file in files) for part in _NEEDED):
            raise FileNotFoundError(folder)  # offline, the hub's client may return part of a snapshot
    except Exception as error:
        raise ModelError(
            f"The model {name} is not cached and could not be downloaded ({type(error).__name__}). "
            "Connect to the internet and run `doc2dial models`, or copy the cache from a machine where that was done."
        ) from error
    with suppress(OSError):  # a read-only cache still works
        receipt.parent.mkdir(parents=True, exist_ok=True)
        draft = receipt.with_suffix(f".{os.getpid()}")
        draft.write_text(json.dumps([folder.name, files]))
        draft.replace(receipt)
    return folder


def digest(files: Iterable[Path]) -> str:
    """A short hash of the contents of these files, which identifies a model's weights."""
    hashed = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            hashed.update(hashlib.file_digest(file, "sha256").digest())
    return hashed.hexdigest()[:16]


def generated(name: str, build: Callable[[Path], None]) -> Path:
    """A file in the cache, written by `build` the first time that it is needed. `name` must identify its content."""
    path = cache_folder() / name
    if not path.exists():
        from filelock import FileLock

        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{path}.lock"):
            if not path.exists():
                draft = path.with_name(f"draft-{path.name}")
                build(draft)
                draft.replace(path)
    return path


def cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def threads() -> int:
    """Threads for one model call: `OMP_NUM_THREADS`, which workers set to 1, or else a few cores."""
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    return int(wanted) if wanted.isdigit() else min(cores(), 4)


@cache
def has_gpu() -> bool:
    """Whether the installed ONNX Runtime is the CUDA build. If so, CUDA's libraries are loaded from their wheels."""
    import onnxruntime

    if _CUDA not in onnxruntime.get_available_providers():
        return False
    with redirect_stdout(sys.stderr):  # it prints its complaints, and standard output is for results
        onnxruntime.preload_dlls()
    return True


@cache
def session(path: Path) -> "InferenceSession":
    """An ONNX model, on the GPU where the installed runtime has one."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    providers = [_CUDA, "CPUExecutionProvider"] if has_gpu() else ["CPUExecutionProvider"]
    return onnxruntime.InferenceSession(path, options, providers=providers)
