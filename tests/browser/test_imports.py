"""The service runs on Pyodide, which has few packages and is slow to import them."""

import subprocess
import sys

import pytest

from tests.helpers import ROOT

ABSENT_PACKAGES = "psutil IPython click matplotlib nbformat pytest markdown_it latex2mathml".split()


@pytest.mark.parametrize(
    ("module_names", "blocked_names"),
    [
        (["service"], [*ABSENT_PACKAGES, "jinja2", "doctest"]),
        (["plots", "scripts", "work_file"], ABSENT_PACKAGES),
    ],
    ids=["at-start", "on-first-use"],
)
def test_module_imports_without_packages(module_names, blocked_names):
    lines = ["import sys", f"sys.modules.update(dict.fromkeys({blocked_names}))"]
    lines += [f"import grader.browser.{name}" for name in module_names]
    command = [sys.executable, "-c", "\n".join(lines)]
    completed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert completed.stderr == ""
