"""Where models come from, where what is generated from them is kept, and how it is run."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from doc2dial.core.errors import ModelError

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

_MODEL_FILES = ["*.json", "*.txt", "*.model", "model.safetensors"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*"]


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("DOC2DIAL_CACHE") or user_cache_path("doc2dial"))


def fetch(name: str) -> Path:
    """The folder of a model, given as a folder or a Hugging Face name. The hub is asked only if it is not cached."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        cached = isinstance(try_to_load_from_cache(name, "model.safetensors"), str)
        return Path(
            snapshot_download(
                name, allow_patterns=_MODEL_FILES, ignore_patterns=_OTHER_RUNTIMES, local_files_only=cached
            )
        )
    except Exception as error:
        raise ModelError(
            f"The model {name} is not cached and could not be downloaded ({type(error).__name__}). "
            "Connect to the internet and run `doc2dial models`, or copy the cache from a machine where that was done."
        ) from error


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
def session(path: Path) -> "InferenceSession":
    """An ONNX model, on the GPU where the installed runtime has one."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    available = onnxruntime.get_available_providers()
    providers = [name for name in ("CUDAExecutionProvider", "CPUExecutionProvider") if name in available]
    return onnxruntime.InferenceSession(path, options, providers=providers)
