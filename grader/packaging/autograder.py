"""Runs on Gradescope: grades one submission, and then writes results.json.

If the grader fails, there is no results file, which Gradescope reports as an autograder failure.
A valid file would count as an ordinary score.
"""

import sys
from pathlib import Path

import msgspec

from grader.answer_key.serialization import read_key
from grader.atomic_write import write_atomically
from grader.environment import get_environment
from grader.grading.pipeline import SubmissionGrader
from grader.grading.variables import hide_answer
from grader.models.answer_key import AnswerKey, GradedFunction
from grader.models.grade import FunctionResult
from grader.paths import ANSWERS_FILE_NAME, BUNDLED_KEY_PATH, KIT_DIRECTORY
from grader.reporting.function_feedback import format_failure
from grader.sandbox.preflight import open_autograder_sandbox
from grader.submission.loader import load_submission

_KEY_PATH = KIT_DIRECTORY / BUNDLED_KEY_PATH


def run_autograder(root_directory: Path) -> None:
    """Grade submission/ in `root_directory`, and write results/results.json there."""
    key = read_key(_KEY_PATH)
    with open_autograder_sandbox(key.limits) as sandbox:
        submission = load_submission(root_directory / "submission")
        grader = SubmissionGrader(key, submission, sandbox)
        report = msgspec.json.encode(_build_report(grader))
    write_atomically(root_directory / "results" / "results.json", report)


def require_confinement() -> None:
    """Raise if learner code cannot be run safely. setup.sh calls this, to fail the image build."""
    open_autograder_sandbox(read_key(_KEY_PATH).limits).close()


def _build_report(grader: SubmissionGrader) -> dict[str, object]:
    """Grade the submission, and return the result in the format of Gradescope's results.json."""
    key = grader.key
    result = grader.grade_submission()
    result_by_name = result.functions | result.final_checks
    tests = []
    for function in key.functions + key.final_checks:
        test = _build_test_report(function, result_by_name[function.name])
        if function.variable:
            # Resubmitting would reveal the answer. While a test is hidden, so is the total.
            test["visibility"] = "after_due_date"
            type_result = grader.grade_function(hide_answer(function))
            tests.append(
                _build_test_report(function, type_result) | {"name": f"{function.name}: type"}
            )
        tests.append(test)
    return {
        "score": result.score,
        "output": "\n".join([*result.notes, *_describe_questions(key)]),
        "output_format": "text",
        "test_output_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests,
        "extra_data": {
            "environment": get_environment(key.limits.imports),
            "concerns": [flag.message for flag in result.review_flags],
        },
    }


def _describe_questions(key: AnswerKey) -> list[str]:
    """Return a line for each written question. As a test, it would look like lost points."""
    return [
        f"{question.name} is a written question (points: {question.points}). Your instructor marks "
        f"it, so it is not in this score. Answer it in {ANSWERS_FILE_NAME} or the workbook."
        for question in key.questions
    ]


def _build_test_report(function: GradedFunction, result: FunctionResult) -> dict[str, object]:
    """Return the item of "tests" in results.json for one function or final check."""
    has_passed = result.status == "passed"
    lines = [result.message] if has_passed else [line.text for line in format_failure(result)]
    return {
        "name": "final check" if function.is_final_check else function.name,
        "score": result.score,
        "max_score": result.max_score,
        "status": "passed" if has_passed else "failed",
        "output": "\n".join(lines),
        "output_format": "text",
        "extra_data": {"mistake": result.mistake_id},
    }


if __name__ == "__main__":
    run_autograder(Path(sys.argv[1]))
