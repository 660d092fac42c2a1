"""Which grades and comments go into upload.csv."""

from tests.batch.helpers import (
    CORRECT_EX01,
    EX01_SETTINGS,
    OUTPUT_DIRECTORY,
    STUDENTS,
    read_canvas_upload,
    read_upload_rows,
    requires_confinement,
)
from tests.helpers import (
    write_files,
)
from tests.synthetic_class import build_gradebook_csv

pytestmark = requires_confinement


def test_no_upload_is_written_until_the_settings_confirm_unstarted_exercises(
    ex01_class, grade_download
):
    (ex01_class / "grader.toml").unlink()
    assert EX01_SETTINGS in grade_download("Canvas")
    assert not (OUTPUT_DIRECTORY / "upload.csv").exists()
    write_files(ex01_class, {"grader.toml": EX01_SETTINGS})
    grade_download("Canvas")
    assert [grade for _, grade in read_canvas_upload()] == ["20", "15", "0", "20"]


def test_grade_set_on_the_platform_is_not_overwritten(grade_download):
    grade_download("Canvas")
    gradebook_csv = build_gradebook_csv("Canvas", STUDENTS)
    for grade in (20, 15, 11):  # The first two are the ones that were uploaded.
        gradebook_csv = gradebook_csv.replace("A,,", f"A,{grade},", 1)
    students = [STUDENTS[0], STUDENTS[1]._replace(code=CORRECT_EX01), *STUDENTS[2:]]
    output = grade_download("Canvas", students=students, gradebook_csv=gradebook_csv)
    assert "has 11 on Canvas" in output
    assert read_canvas_upload() == [("4000", "20"), ("4001", "20"), ("4003", "20")]

    grade_download("Canvas", "--overwrite-grades", students=students, gradebook_csv=gradebook_csv)
    assert len(read_upload_rows()) == 4

    other_column_csv = gradebook_csv.replace("Lab 3", "Lab 4")
    output = grade_download("Canvas", students=students, gradebook_csv=other_column_csv, status=2)
    assert "not Lab 4" in output


def test_blackboard_gets_comments_if_its_export_has_the_column(grade_download):
    gradebook_csv = (
        "Username,Lab [Total Pts: 20] |1,Grading Notes,Notes Format,Feedback to Learner,"
        "Feedback Format\n"
        "s_4000,,Mine,,Seen,\n"
    )
    grade_download("Blackboard", students=STUDENTS[:1], gradebook_csv=gradebook_csv)
    assert read_upload_rows() == [
        ["s_4000", "20", "Mine", "SMART_TEXT", "Score: 8 of 8.<br>Seen", "SMART_TEXT"]
    ]
    assert not (OUTPUT_DIRECTORY / "feedback.zip").exists()


def test_instructors_moodle_comment_is_not_uploaded_again(grade_download):
    lines = build_gradebook_csv("Moodle", STUDENTS).splitlines()
    lines[2] += "See the link in my note"
    assert "no comment column" in grade_download("Moodle", gradebook_csv="\n".join(lines))
    assert "Feedback comments" not in (OUTPUT_DIRECTORY / "upload.csv").read_text("utf-8")
    assert len(read_upload_rows()) == 4
