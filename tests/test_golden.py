"""Scores, messages and pages equal the files in golden/.

After an intended change, run this file with GOLDEN=write, and read the diff.
"""

import re
import sys

import pytest
from msgspec.structs import replace

from grader.answer_key.cache import build_key
from grader.answer_key.serialization import read_key, write_key
from grader.grading.pipeline import SubmissionGrader
from grader.models.answer_key import Limits
from tests.helpers import (
    ROOT,
    assert_matches_golden_file,
    build_script,
    build_submission,
    read_answers,
)

IMAGE_OR_SCRIPT = re.compile(r'"data:[^"]*"|<script>.*?</script>', re.DOTALL)


@pytest.fixture
def pinned_key(release_0_1_0_directory):
    """A key with stored inputs, so that a new NumPy or Hypothesis does not change the cases."""
    stored_key = read_key(release_0_1_0_directory / "graded" / "answer.key")
    key = build_key(stored_key.seed, previous_key=stored_key)
    return replace(key, limits=Limits(cpu_seconds=0.6))


@pytest.mark.parametrize("set_name", ["wrong", "unseen"])
def test_scores_messages_and_hints_are_unchanged(set_name, pinned_key, sandbox):
    lines = []
    for answer in read_answers(set_name):
        submission = build_submission(hw=build_script(**{answer.function: answer.source}))
        grader = SubmissionGrader(pinned_key, submission, sandbox)
        result = grader.grade_function(pinned_key.get_function(answer.function))
        lines.append(
            f"{answer}: {result.score} [{result.mistake_id}] {result.location} {result.message}"
        )
        lines += [f"    {hint}" for hint in result.hints]
    assert_matches_golden_file(f"{set_name}.txt", "\n".join(lines) + "\n")


@pytest.mark.skipif(sys.platform != "linux", reason="Needs confinement.")
def test_terminal_output_and_pages_are_unchanged(pinned_key, run_cli, tmp_path):
    (tmp_path / "grader.toml").unlink()
    write_key(tmp_path / "out" / "answer.key", pinned_key)
    sample_class = ROOT / "tests" / "sample_class"
    class_output = run_cli("grade", sample_class, "--out", "out")
    learner_output = run_cli("--submission", sample_class / "bao.py")
    terminal_output = re.sub(r"Time: \S+", "Time:", f"{class_output}\n{learner_output}")
    assert_matches_golden_file("terminal.txt", terminal_output)
    for page in ("report.html", "feedback/bao.html"):
        body = (tmp_path / "out" / page).read_text("utf-8").partition("<body>")[2]
        assert_matches_golden_file(page.removeprefix("feedback/"), IMAGE_OR_SCRIPT.sub("", body))
