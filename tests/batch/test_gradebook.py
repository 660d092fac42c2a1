"""Reading a gradebook export, and building the upload from it."""

import csv
import io

import pytest

from grader.batch.gradebook import UploadHistory, UploadRow, build_upload_csv, find_external_grade
from grader.errors import UserError
from tests.batch.lms.helpers import (
    STUDENTS,
    build_upload,
    read_export,
    read_roster,
)
from tests.synthetic_class import PLATFORMS, build_download, build_gradebook_csv

CANVAS_UPLOAD = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Lab 3 (60218)\r\n"
    '"Okafor, Céline",4002,040030,s_4002,A,17.5\r\n'
)
UPLOAD_BY_PLATFORM = {
    "Canvas": CANVAS_UPLOAD,
    "Gradescope": CANVAS_UPLOAD,
    "Moodle": (
        "Identifier,Full name,Maximum Grade,Last modified (grade),Grade,Feedback comments\r\n"
        "Participant 4002,Céline Okafor,20.00,-,17.5,Good.\r\n"
    ),
    "Blackboard": '"Username","Lab 3 [Total Pts: 20 Score] |480213"\r\n"s_4002","17.5"\r\n',
    "Brightspace": "OrgDefinedId,Lab 3 Points Grade,End-of-Line Indicator\r\n#004002,17.5,#\r\n",
}
TWO_ASSIGNMENTS = build_gradebook_csv("Canvas", STUDENTS).replace("Current Score", "Lab 4 (7)")


def change_delimiter(text, delimiter):
    output = io.StringIO()
    csv.writer(output, delimiter=delimiter).writerows(csv.reader(io.StringIO(text)))
    return output.getvalue()


# The ways in which a spreadsheet saves an export.
ENCODER_BY_FORMAT = {
    "utf_8": lambda text: text.encode(),
    "byte_order_mark": lambda text: text.encode("utf-8-sig"),
    "semicolons": lambda text: change_delimiter(text, ";").encode("cp1252"),
    "utf_16_tabs": lambda text: change_delimiter(text, "\t").encode("utf-16"),
    "title_and_empty_rows": lambda text: f"Grades\r\n\r\n{text},,,\r\n".encode(),
}


@pytest.mark.parametrize("file_format", ENCODER_BY_FORMAT)
@pytest.mark.parametrize("platform", PLATFORMS)
def test_upload_has_one_assignment_and_only_graded_rows(platform, file_format, tmp_path):
    export = ENCODER_BY_FORMAT[file_format](build_gradebook_csv(platform, STUDENTS))
    roster = read_roster(tmp_path, build_download(platform, STUDENTS[2:]), export)
    assert build_upload(roster, 0.875) == UPLOAD_BY_PLATFORM[platform]
    assert ["submitted nothing" in note for note in roster.notes] == [True, True]


def test_several_assignments_require_a_column(tmp_path):
    with pytest.raises(UserError, match=r"--column 'Lab 3 \(60218\)'\n  --column 'Lab 4"):
        read_export(tmp_path, TWO_ASSIGNMENTS)


def test_column_is_chosen_by_its_title_in_any_case(tmp_path):
    assert read_export(tmp_path, TWO_ASSIGNMENTS, "lab 3").column == "Lab 3 (60218)"


@pytest.mark.parametrize(
    ("export", "message"),
    [
        ("a,b\n1,2", "Export it in English"),
        ("PK\x03\x04", "Save it as CSV"),
        ("Student,ID,Section,Lab (1)\nA,1,x,\n", "maximum of Lab .* is missing"),
        ("Username,Lab [Total Pts: 20] |1\n1.2E+11,\n", "truncated an id"),
        ("Username,Lab [Total Pts: 20 Letter] |1\na,\n", "Set it to Score"),
    ],
)
def test_unusable_export_is_an_error_that_says_why(export, message, tmp_path):
    with pytest.raises(UserError, match=message):
        read_export(tmp_path, export)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [("", ""), ("Needs Grading", ""), ("10.01", ""), ("15", ""), ("12", "12"), ("B+", "B+")],
)
def test_grade_is_external_unless_it_is_current_or_was_uploaded(cell, expected, tmp_path):
    gradebook = read_export(tmp_path, f"Username,Lab [Total Pts: 20] |1\nana,{cell}\n")
    history = UploadHistory(grades=[15])
    assert find_external_grade(gradebook, gradebook.entries[0], [0.5], history) == expected


def test_new_comment_replaces_only_the_uploaded_one(tmp_path):
    export = "Username,Lab [Total Pts: 20] |1,Feedback to Learner\nana,,Old.<br>See me.\n"
    gradebook = read_export(tmp_path, export)
    history = UploadHistory(comments=["Old."])
    upload_by_entry = {gradebook.entries[0]: UploadRow(1, "a < b")}
    upload = build_upload_csv(gradebook, upload_by_entry, {"ana": history})
    assert upload.endswith(b'"a &lt; b<br>See me."\r\n')
    assert history == UploadHistory(grades=[20], comments=["a &lt; b", "Old."])


def test_formulas_are_escaped_except_in_key_columns(tmp_path):
    export = "Student,ID,Section,Lab (1)\nPoints Possible,,,20\n=Ana,-7,-,\n"
    upload = build_upload(read_roster(tmp_path, ["-7.py"], export), 1)
    assert upload.endswith("'=Ana,-7,-,20\r\n")
