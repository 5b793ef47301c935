import os
import subprocess
import sys

PROGRAM = """
import os
import doc2dial
from doc2dial.extraction.workers import run_isolated
from huggingface_hub import constants
import onnxruntime

onnxruntime.SessionOptions()
names = ["ORT_DISABLE_TELEMETRY", "GRADIO_ANALYTICS_ENABLED", "RAY_USAGE_STATS_ENABLED"]
print(constants.HF_HUB_DISABLE_TELEMETRY, *(value for _, value in run_isolated(os.getenv, names, 1, 300)))
"""


def test_importing_the_package_switches_telemetry_off_in_the_process_and_its_workers(tmp_path):
    inherited = {name: value for name, value in os.environ.items() if name in ("PATH", "PYTHONPATH")}
    environment = inherited | {"HOME": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", PROGRAM], env=environment, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["True", "1", "False", "0"]
    assert list(tmp_path.iterdir()) == []  # ONNX Runtime would keep its device id here
