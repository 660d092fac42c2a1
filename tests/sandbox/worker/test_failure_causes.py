"""A loaded submission loses only the points that it should, and is told why."""

import json

import pytest

from grader.grading.pipeline import SubmissionGrader
from grader.submission.loader import load_submission
from tests.helpers import (
    CORE_FUNCTION_NAMES,
    HALF_SLOPE,
    SOLUTIONS,
    build_notebook_json,
    build_script,
    build_submission,
    get_failed_functions,
    read_answers,
)
from tests.sandbox.worker.test_plain_python import CASES


def read_subtle_answer(label):
    (answer,) = (answer for answer in read_answers("subtle") if answer.label == label)
    return answer


def test_long_comments_do_not_prevent_a_repair(grade_submission):
    comments = "    # This line explains the next one at some length, as a learner might.\n" * 150
    result = grade_submission(f"def dJ(theta):\n{comments}    return theta - 2.5").functions["dJ"]
    assert result.score == 2
    assert [highlight[0] for highlight in result.listings[0].highlights] == [152]


def test_function_too_long_to_search_gets_a_note(grade_submission):
    source = "def dJ(theta):\n" + "    theta = theta + 0\n" * 300 + "    return theta - 2.5"
    assert "too long for the repair search" in grade_submission(source).notes[0]


@pytest.mark.parametrize(
    ("filename", "function_name", "mistake_id", "score"),
    [
        ("function_in_markdown_cell.ipynb", "gradient_descent", "defined-in-text-cell", 0),
        ("merge_conflict.py", "dJ", "merge-conflict", 2),
        ("defaults_dropped.py", "gradient_descent", "missing-default", 8),
        ("plot_typo_with_ax_set.py", "plot_theta_history", "undefined-name", 2),
    ],
)
def test_failed_function_gets_its_mistake_id_and_score(
    filename, function_name, mistake_id, score, grade_submission, answer_key
):
    submission = load_submission(CASES / "misreported" / filename)
    result = grade_submission(submission, answer_key).functions[function_name]
    assert result.mistake_id == mistake_id
    assert result.score == score


@pytest.mark.parametrize("cell_type", ["markdown", "raw"])
def test_function_in_a_text_cell_gets_a_note_and_a_flag(cell_type, grade_files):
    stub = "def dJ(theta):\n    raise NotImplementedError"
    notebook = json.loads(build_notebook_json(stub, SOLUTIONS["dJ"]))
    notebook["cells"][1]["cell_type"] = cell_type
    result = grade_files({"hw.ipynb": json.dumps(notebook)})
    (note,) = result.notes
    assert "hw.ipynb, cell 2" in note
    (review_flag,) = result.review_flags
    assert "hw.ipynb, cell 2" in review_flag.message


def test_merge_conflict_around_whole_definitions_fails_no_function(grade_submission):
    conflict = f"<<<<<<< HEAD\n{HALF_SLOPE}\n=======\n{SOLUTIONS['dJ']}\n>>>>>>> main"
    result = grade_submission(build_script(CORE_FUNCTION_NAMES, dJ=conflict))
    assert get_failed_functions(result) == []
    assert "merge conflict" in result.notes[0]


@pytest.mark.parametrize("label", ["isclose-snaps-to-zero", "skips-existing-ones"])
def test_patch_deletes_an_unneeded_branch_instead_of_moving_it(label, answer_key, sandbox):
    answer = read_subtle_answer(label)
    submission = build_submission(hw=build_script(**{answer.function: answer.source}))
    grader = SubmissionGrader(answer_key, submission, sandbox)
    result = grader.grade_function(answer_key.get_function(answer.function))
    assert result.mistake_id == "extra-line"
    ((_, patched_source),) = grader.patches[answer.function].statement_patches
    assert "if " not in patched_source


def test_guessed_transpose_fails_only_its_function(grade_submission, answer_key):
    script = build_script(mse_gradient=read_subtle_answer("guesses-transpose").source)
    assert get_failed_functions(grade_submission(script, answer_key)) == ["mse_gradient"]
