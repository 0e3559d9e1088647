"""scripts/cpu-torch.sh, with a Python that only notes what it is asked to install."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "cpu-torch.sh"
PYTHON = """#!/bin/sh
case "$*" in
  *"pip show"*) exit 1 ;;
  *--torch-backend*) echo "$*"; exit $INDEX_STATUS ;;
esac
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other builds have no CUDA")


def install(folder, gpu=False, index=True, torch=""):
    for name, text in {"python": PYTHON, "nvidia-smi": f"#!/bin/sh\nexit {int(not gpu)}"}.items():
        (folder / name).write_text(text)
        (folder / name).chmod(0o700)
    variables = {
        "PATH": f"{folder}:/usr/bin:/bin",
        "TORCH": torch,
        "INDEX_STATUS": f"{not index:d}",
    }
    line = ["sh", SCRIPT, folder / "python"]
    return subprocess.run(line, env=variables, capture_output=True, text=True, check=True)


@pytest.mark.parametrize(
    ("gpu", "torch", "asked"),
    [(False, "", True), (True, "", False), (True, "cpu", True), (False, "default", False)],
)
def test_the_cpu_build_is_taken_where_there_is_no_gpu(tmp_path, gpu, torch, asked):
    assert ("--torch-backend cpu torch" in install(tmp_path, gpu, torch=torch).stdout) == asked


def test_the_install_goes_on_where_the_cpu_build_cannot_be_had(tmp_path):
    assert "the default build is installed" in install(tmp_path, index=False).stderr
