"""No decision reads a message, and nothing stored depends on a Python identifier or a title."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from grader.answer_key.cache import build_key
from grader.answer_key.serialization import read_key
from grader.batch.record import LearnerRecord
from grader.batch.store.state import AssignmentState
from grader.course import Course
from grader.diagnosis import messages
from grader.grading.pipeline import SubmissionGrader
from grader.learner.hints import HintProgress
from grader.models.answer_key import AnswerKey
from grader.models.submission import Submission
from tests.helpers import (
    ROOT,
    assert_matches_golden_file,
    build_answer_submission,
    read_labelled_answers,
    replace_in_file,
    run_module,
    write_files,
)
from tests.stored.test_release_0_2_0 import REGRADE, read_records, read_stored_inputs

requires_linux = pytest.mark.skipif(sys.platform != "linux", reason="Needs confinement.")

CUSTOM_CHECKS_SOURCE = """\
from grader.authoring import function, st

total = function("a_total", points=5)


@total.check([1, 2, 3])
def squares(draw):
    "adds up the squares"
    return draw(st.lists(st.integers(-99, 99), min_size=1, max_size=8))


@total.check(count=3)
def pairs(draw):
    "works on pairs"
    return [draw.integer(1, 99), draw.integer(1, 99)]


@total.mistake
def not_squared(values):
    "does not square."
    return sum(values)
"""


def describe_type(type_info, lines):
    """Append to `lines` each stored field name and tag under `type_info`, but no class name."""
    match type_info:
        case msgspec.inspect.StructType() | msgspec.inspect.DataclassType():
            names = " ".join(field.encode_name for field in type_info.fields)
            line = f"{getattr(type_info, 'tag', None) or '-'}: {names}"
            if line not in lines:
                lines.append(line)
                for field in type_info.fields:
                    describe_type(field.type, lines)
        case msgspec.inspect.UnionType():
            for member in type_info.types:
                describe_type(member, lines)
        case _:
            for attribute in ("item_type", "value_type", "type"):
                if isinstance(inner := getattr(type_info, attribute, None), msgspec.inspect.Type):
                    describe_type(inner, lines)


def test_stored_field_names_and_tags_are_unchanged():
    """A renamed field keeps its stored name with `msgspec.field(name=...)`."""
    lines = []
    for stored_type in (AnswerKey, LearnerRecord, AssignmentState, Submission, HintProgress):
        describe_type(msgspec.inspect.type_info(stored_type), lines)
    assert_matches_golden_file("stored_fields.txt", "\n".join(sorted(lines)) + "\n")


@requires_linux
def test_renamed_classes_keep_stored_inputs_and_grades(release_0_2_0_directory, tmp_path):
    renamed_directory = tmp_path / "renamed"
    for name in ("grader", "checks", "solutions", "exercises"):
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / name, renamed_directory / name, ignore=ignore)
    # A name in quotes, or followed by "(args=" and the like in a string, is stored data.
    class_name_pattern = re.compile(
        r'(?<!tag=")(?<!f")(?<!return ")'
        r"\b(TestCase|Array|AxesPlaceholder|ExactValue|Check|SourceFile|Learner)\b"
    )
    for path in (renamed_directory / "grader").rglob("*.py"):
        path.write_text(class_name_pattern.sub(r"Renamed\1", path.read_text("utf-8")), "utf-8")
    stored_inputs = read_stored_inputs()
    stored_records = read_records()
    for engine_directory in (renamed_directory, ROOT, renamed_directory):
        environment = os.environ | {"PYTHONPATH": str(engine_directory)}
        completed = run_module("grader", *REGRADE, cwd=release_0_2_0_directory, env=environment)
        assert completed.returncode == 0, completed.stderr
        assert stored_inputs <= read_stored_inputs()
        assert read_records() == stored_records
        assert "Graded now: 6" in completed.stdout


def test_reworded_messages_change_no_score_or_mistake(answer_key, sandbox, monkeypatch):
    def grade_answers(answer_key):
        results = [
            SubmissionGrader(answer_key, build_answer_submission(answer), sandbox).grade_function(
                answer_key.get_function(answer.function)
            )
            for answer in read_labelled_answers("slips")[3::3]
        ]
        return [
            (result.score, result.mistake_id, result.location, result.failed_check_ids)
            for result in results
        ]

    def reword_advice(original):
        return original and replace(
            original, summary="says nothing of half the sign.", hints=("?",)
        )

    expected = grade_answers(answer_key)
    catalog = {
        advice_id: reword_advice(advice) for advice_id, advice in messages.load_catalog().items()
    }
    monkeypatch.setattr(messages, "load_catalog", lambda: catalog)
    functions = [
        replace(
            function,
            checks=[
                replace(check, title="", advice=reword_advice(check.advice))
                for check in function.checks
            ],
            mistakes=[
                replace(mistake, advice=reword_advice(mistake.advice))
                for mistake in function.mistakes
            ],
        )
        for function in answer_key.functions
    ]
    assert grade_answers(replace(answer_key, functions=functions)) == expected


@pytest.fixture
def custom_course(tmp_path, monkeypatch, run_cli):
    """The directory of a course whose one exercise has CUSTOM_CHECKS_SOURCE."""
    monkeypatch.chdir(tmp_path)
    run_cli("new", "ex10_a")
    return write_files(tmp_path, {"checks/ex10_a.py": CUSTOM_CHECKS_SOURCE})


def get_generated_inputs(answer_key, name="a_total"):
    checks = answer_key.get_function(name).checks
    return [[case.args for case in check.cases if case.is_generated] for check in checks]


@pytest.mark.parametrize(
    ("edits", "is_kept_by_check"),
    [
        (("adds up", "sums", "def squares", "def other", "works on", "handles"), [True, True]),
        (("[1, 2, 3]", "[4], [5, 6]", "count=3", "count=3, id='pairs', weight=2"), [True, True]),
        (("-99, 99", "0, 99"), [False, True]),
        (("[draw.integer(1, 99)", "[draw.integer(1, 50)"), [True, False]),
    ],
    ids=["reworded", "other examples", "other strategy", "other range"],
)
def test_generated_inputs_are_kept_until_their_generator_changes(
    edits, is_kept_by_check, custom_course
):
    first_key = build_key(1, Course(custom_course))
    replace_in_file(custom_course / "checks" / "ex10_a.py", *edits)
    # Another seed shows whether inputs are kept, and not merely generated again.
    second_key = build_key(2, Course(custom_course), first_key)
    pairs = zip(get_generated_inputs(first_key), get_generated_inputs(second_key), strict=True)
    assert [first == second for first, second in pairs] == is_kept_by_check


def test_library_upgrade_keeps_inputs_of_an_unedited_course(custom_course):
    first_key = build_key(1, Course(custom_course))
    for check in first_key.get_function("a_total").checks:
        check.input_fingerprint = "from another version of NumPy"
    second_key = build_key(2, Course(custom_course), first_key)
    assert get_generated_inputs(second_key) == get_generated_inputs(first_key)


@pytest.mark.parametrize(
    ("old", "new", "is_kept"),
    [("is the slope of", "is the gradient of", True), ("integer(3, 6)", "integer(7, 9)", False)],
)
def test_edit_since_format_2_is_distinguished_from_a_rewording(
    old, new, is_kept, release_0_2_0_directory
):
    stored_key = read_key(Path("graded/answer.key"))
    replace_in_file(Path("checks/ex11_logistic.py"), old, new)
    rebuilt_key = build_key(1, Course(release_0_2_0_directory), stored_key)
    stored_inputs = [
        case.args for case in stored_key.get_function("logistic_gradient").checks[0].cases
    ]
    assert (get_generated_inputs(rebuilt_key, "logistic_gradient")[0] == stored_inputs) == is_kept


def test_example_removed_since_format_2_is_dropped(release_0_2_0_directory):
    replace_in_file(Path("checks/ex10_squares.py"), "[1, 2, 3], []", "[]")
    rebuilt_key = build_key(1, Course(release_0_2_0_directory), read_key(Path("graded/answer.key")))
    assert [[1, 2, 3]] not in [
        case.args for case in rebuilt_key.get_function("squares_total").checks[0].cases
    ]


def test_renamed_mistake_keeps_its_id(custom_course, run_cli):
    replace_in_file(
        custom_course / "checks" / "ex10_a.py",
        "@total.mistake\ndef not_squared",
        '@total.mistake(id="not-squared")\ndef sum_of_values',
    )
    write_files(custom_course, {"class/ana.py": "def a_total(values):\n    return sum(values)"})
    run_cli("grade", "class", "--out", "out", "--trusted")
    (record,) = json.loads(Path("out/results.json").read_bytes())["submissions"]
    assert record["functions"]["a_total"]["mistake"] == "not-squared"
