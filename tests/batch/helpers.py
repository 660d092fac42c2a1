"""Builders of small classes and records, and readers of an output directory."""

import csv
import io
import json
import sys
import zipfile
from pathlib import Path

import pytest

from grader.batch.digests import SubmissionDigests
from grader.batch.grading_result import GradingResult
from grader.batch.learner import Learner
from grader.batch.learner_summary import summarize_record
from grader.batch.overrides.merging import Override, merge_entries
from grader.batch.overrides.reader import read_override_files
from grader.batch.record import build_record
from grader.models.answer_key import KEY_FORMAT, AnswerKey, Exercise, GradedFunction
from grader.models.grade import FunctionResult, SubmissionResult
from tests.helpers import CORE_FUNCTION_NAMES, HALF_SLOPE, build_script
from tests.synthetic_class import build_student

requires_confinement = pytest.mark.skipif(
    sys.platform != "linux", reason="Only Linux confines code."
)

OUTPUT_DIRECTORY = Path("out")
GRADE_CLASS = ["grade", "class", "--out", "out"]
ADD_OPTIONS = ["--out", "out", "--add"]
EX01_SETTINGS = 'exercises = ["ex01"]'

CORRECT_CORE = build_script(CORE_FUNCTION_NAMES)  # It scores 64 of 64.
HALF_SLOPE_CORE = build_script(CORE_FUNCTION_NAMES, dJ=HALF_SLOPE)  # 62 of 64.
CORRECT_EX01 = build_script(["J", "dJ"])  # 8 of 8.
HALF_SLOPE_EX01 = build_script(["J", "dJ"], dJ=HALF_SLOPE)  # 6 of 8.
# Their ids are 4000 to 4003.
STUDENTS = [
    build_student(index, code)
    for index, code in enumerate([CORRECT_EX01, HALF_SLOPE_EX01, "J = 1", CORRECT_EX01])
]


def read_results(directory=OUTPUT_DIRECTORY):
    return json.loads((directory / "results.json").read_bytes())


def read_records(directory=OUTPUT_DIRECTORY):
    return {record["id"]: record for record in read_results(directory)["submissions"]}


def read_scores():
    return {learner_id: record["score"] for learner_id, record in read_records().items()}


def read_output_files():
    return {path: path.read_bytes() for path in OUTPUT_DIRECTORY.rglob("*") if path.is_file()}


def read_csv_export(name):
    """Return the rows of the file `name`, as dicts by heading."""
    return list(csv.DictReader((OUTPUT_DIRECTORY / name).read_text("utf-8-sig").splitlines()))


def read_upload_rows():
    """Return the rows of upload.csv as lists, without its header."""
    return list(csv.reader(io.StringIO((OUTPUT_DIRECTORY / "upload.csv").read_text("utf-8"))))[1:]


def read_canvas_upload():
    """Return (id, grade) for each row of upload.csv, in Canvas's layout."""
    return [(row[1], row[-1]) for row in read_upload_rows()]


def read_feedback_archive():
    with zipfile.ZipFile(OUTPUT_DIRECTORY / "feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def read_feedback_recipient_ids():
    """Return the learner ids in feedback.zip, in Canvas's layout."""
    return [name.partition("_")[0] for name in read_feedback_archive()]


def build_small_key(manual_points=None, **points):
    """Return a key without checks. Each function is an exercise, with `points` by its name."""
    points = points or {"J": 4, "dJ": 4}
    return AnswerKey(
        format=KEY_FORMAT,
        seed=0,
        fingerprint="fingerprint",
        title="Lab",
        exercises=[
            Exercise(name=f"ex_{name}", title="", is_core=True, function_names=[name], imports=[])
            for name in points
        ],
        functions=[
            GradedFunction(
                name=name, exercise=f"ex_{name}", points=value, parameters=[], checks=[], hints=()
            )
            for name, value in points.items()
        ],
        final_checks=[],
        references={},
        manual_points=manual_points or {},
    )


def build_learner(learner_id, code_digest="first", name="", **fields):
    """Return a learner with a stored submission, all of whose digests are `code_digest`."""
    digests = SubmissionDigests(code=code_digest, version=code_digest, legacy=code_digest)
    return Learner(learner_id, name, [], submission_id=code_digest, digests=digests, **fields)


def build_grading_result(**scores):
    """Return a result with `scores` out of 4, by function name. None means not started."""
    functions = {}
    for name, score in scores.items():
        if score is None:
            functions[name] = FunctionResult("not_started", 0, 4)
        elif score == 4:
            functions[name] = FunctionResult("passed", 4, 4)
        else:
            functions[name] = FunctionResult("failed", score, 4, message=f"{name} is incorrect.")
    total = sum(function.score for function in functions.values())
    return GradingResult(SubmissionResult(total, 4 * len(functions), functions))


def build_small_record(
    grading_result, learner_id="ana", key=None, override=None, previous_score=None
):
    return build_record(
        key or build_small_key(),
        build_learner(learner_id),
        grading_result,
        override=override or Override(),
        page_path=f"feedback/{learner_id}.html",
        previous_score=previous_score,
    )


def build_grade(learner_id, override=None, **scores):
    """Return the LearnerSummary of a learner with `scores`, by function name."""
    grading_result = build_grading_result(**scores)
    return summarize_record(build_small_record(grading_result, learner_id, override=override))


def read_override(directory, key, work_digests=None):
    """Return the result of all the entries for ana in the override files of `directory`."""
    files = read_override_files(directory, key)
    entries = files.entries_by_typed_id.get("ana", [])
    return merge_entries(entries, key, files.rubric, work_digests or {})
