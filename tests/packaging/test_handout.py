"""A built handout gives feedback, but nothing from which to copy the answers."""

import shutil
from zlib import crc32

from grader.answer_key.cache import build_key
from grader.answer_key.serialization import read_key
from grader.grading.pipeline import SubmissionGrader
from grader.learner.lesson import collect_linked_files
from grader.models.values import decode_argument
from tests.helpers import HALF_SLOPE, ROOT, build_script, build_submission, run_module, write_files


def convert_to_literal(value):
    """Return an expected value with lists in place of its arrays."""
    if isinstance(value, list):
        return [convert_to_literal(item) for item in value]
    return value.ndarray.tolist()


def build_lookup_function(function):
    """Return the source of a `function` that looks its result up among the recorded cases."""
    result_by_checksum = {}
    for check in function.checks:
        for case in check.cases:
            if not case.exceeded_size:
                checksum = crc32(repr(tuple(map(decode_argument, case.args))).encode())
                result_by_checksum[checksum] = convert_to_literal(case.expected)
    return (
        f"def {function.name}(*args):\n"
        f"    return {result_by_checksum}[crc32(repr(args).encode())]\n"
    )


def test_handout_diagnoses_and_hints_without_solutions(handout_directory, tmp_path):
    directory = shutil.copytree(handout_directory, tmp_path / "lab")
    write_files(directory, {"hw.py": build_script(dJ=HALF_SLOPE)})
    report = run_module("pytest", "grader", "--submission", "hw.py", cwd=directory).stdout
    assert "half of the derivative" in report
    assert "gradient_descent cannot be checked until dJ" in report
    assert "exponent" in run_module("grader", "hint", "--submission", "hw.py", cwd=directory).stdout
    assert "no solutions" in run_module("grader", "solution", "dJ", "--yes", cwd=directory).stderr


def test_handout_has_no_reference_code(handout_directory):
    assert list(handout_directory.rglob("authoring")) == []
    assert list(handout_directory.rglob("solutions")) == []
    assert read_key(handout_directory / "grader" / "key" / "recorded.key").references == {}


def test_memorized_results_score_zero_on_another_seed(handout_directory, grade_submission, sandbox):
    handout_key = read_key(handout_directory / "grader" / "key" / "recorded.key")
    functions = [
        function for function in handout_key.functions[:10] if function.name != "gradient_descent"
    ]
    script = "import numpy as np\nfrom numpy import inf, nan\nfrom zlib import crc32\n"
    script += "".join(map(build_lookup_function, functions))
    grader = SubmissionGrader(handout_key, build_submission(hw=script), sandbox)
    assert sum(grader.grade_without_search(function).score for function in functions) > 35
    assert grade_submission(script, build_key(424242)).score == 0


def test_handout_has_the_figures_and_the_glossary(handout_directory):
    lesson_path = handout_directory / "exercises" / "ex01_loss.md"
    kit_lesson_path = ROOT / "exercises" / "ex01_loss.md"
    assert collect_linked_files(lesson_path).keys() == collect_linked_files(kit_lesson_path).keys()
