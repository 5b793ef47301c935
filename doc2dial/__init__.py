"""Ask a library of long documents, and see the clause that answers."""

import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from doc2dial.library import Library

__all__ = ["Library"]
__version__ = "0.1.0"

# These libraries report their use unless told not to. They read the settings as they load, and workers inherit them.
_NO_TELEMETRY = {
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_XET_TELEMETRY_ENABLED": "0",
    "GRADIO_ANALYTICS_ENABLED": "False",
    "RAY_USAGE_STATS_ENABLED": "0",
    "DISABLE_SAFETENSORS_CONVERSION": "1",  # else transformers asks a public service to convert the model it loads
}
os.environ.update({name: value for name, value in _NO_TELEMETRY.items() if not os.environ.get(name)})


def __getattr__(name: str) -> Any:
    """Import `Library` on first use, so that importing the package costs nothing."""
    if name == "Library":
        from doc2dial.library import Library

        return Library
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
