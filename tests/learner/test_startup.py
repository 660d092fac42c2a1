"""What a command imports before it has seen an incorrect function."""

import subprocess
import sys


def test_check_imports_neither_the_search_nor_the_diagnosis_rules():
    code = "import sys, grader.learner.check; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "grader.grading.pipeline" in modules
    assert {"grader.repair.search", "grader.diagnosis.rules"}.isdisjoint(modules)
