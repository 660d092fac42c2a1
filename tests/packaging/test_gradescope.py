"""The zip's run_autograder, in a copy of Gradescope's directories and with the tests' Python."""

import json
import os
import re
import subprocess
import sys
import zipfile

import pytest

from grader.packaging.gradescope import build_autograder
from tests.helpers import HALF_SLOPE, ROOT, build_script, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux.")

NOBODY_USER_ID = 65534


@pytest.fixture
def autograder_root(tmp_path):
    """A stand-in for /autograder after setup.sh has run, with the zip extracted to source/."""
    build_autograder(tmp_path / "autograder.zip", None, None)
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        assert archive.getinfo("setup.sh").external_attr >> 16 & 0o777 == 0o755
        archive.extractall(tmp_path / "source")
    write_files(tmp_path, {"venv/bin/python": f'#!/bin/sh\nexec "{sys.executable}" "$@"\n'})
    (tmp_path / "venv" / "bin" / "python").chmod(0o755)
    return tmp_path


def run_autograder(root, script):
    """Submit `script`, and return the completed process of run_autograder."""
    write_files(root, {"submission/hw.py": script})
    return subprocess.run(["bash", root / "source" / "run_autograder"], capture_output=True)


def grade_script(root, script):
    """Submit `script`, assert that run_autograder succeeds, and return its results.json."""
    completed = run_autograder(root, script)
    assert completed.returncode == 0, completed.stderr
    return json.loads((root / "results" / "results.json").read_text())


def test_autograder_reports_the_score_and_the_failed_function(autograder_root):
    report = grade_script(autograder_root, build_script(dJ=HALF_SLOPE))
    assert report["score"] == 98
    assert report["output"] == ""
    (failed_test,) = (test for test in report["tests"] if test["status"] == "failed")
    assert failed_test["name"] == "dJ"
    assert "half of the derivative" in failed_test["output"]
    for name in ("source", "results"):
        assert (autograder_root / name).stat().st_mode & 0o777 == 0o700


def test_learner_code_never_runs_as_root(autograder_root):
    report = grade_script(autograder_root, "import os\ndef J(theta):\n    return os.getuid()")
    assert f"returned {os.getuid() or NOBODY_USER_ID}\n" in report["tests"][0]["output"]


def test_autograder_failure_leaves_no_results_file(autograder_root):
    files = {"source/grader/key/recorded.key": "damaged", "results/results.json": '{"score": 0}'}
    write_files(autograder_root, files)
    assert run_autograder(autograder_root, build_script()).returncode != 0
    assert not (autograder_root / "results" / "results.json").exists()


def test_autograder_uses_the_kits_python_version(autograder_root):
    version = (ROOT / ".python-version").read_text().strip()
    setup_script = (autograder_root / "source" / "setup.sh").read_text()
    assert set(re.findall(r"3\.\d+", setup_script)) == {version}
    new_syntax_source = """def dJ(t):\n    print(f"{"nested"}")\n    return 2 * t - 5"""
    report = grade_script(autograder_root, build_script(dJ=new_syntax_source))
    assert report["score"] == 100
    assert report["extra_data"]["environment"]["python"].startswith(version)
