"""Whose feedback goes into feedback.zip, and in which form."""

import io
import json
import zipfile
from pathlib import Path

from tests.batch.helpers import (
    CORRECT_EX01,
    EX01_SETTINGS,
    HALF_SLOPE_EX01,
    OUTPUT_DIRECTORY,
    STUDENTS,
    read_feedback_archive,
    read_feedback_recipient_ids,
    read_upload_rows,
    requires_confinement,
)
from tests.helpers import (
    build_notebook_json,
    write_files,
    write_zip,
)
from tests.synthetic_class import build_download, build_gradebook_csv

pytestmark = requires_confinement

MANUAL_PART_SETTINGS = f"{EX01_SETTINGS}\n[by_hand]\nwritten = 2"


def test_moodle_gets_feedback_pages_and_a_comment_that_replaces_the_last(grade_download):
    gradebook_csv = build_gradebook_csv("Moodle", STUDENTS).replace("Submitted", "x" * 200_000, 1)
    output = grade_download("Moodle", gradebook_csv=gradebook_csv)
    assert output.index("upload.csv") < output.index("feedback.zip")
    for (path, page), student in zip(read_feedback_archive().items(), STUDENTS, strict=True):
        assert path.partition("_")[2] == f"{student.number}_assignsubmission_file_/feedback.html"
        assert student.name.encode() in page
    rows = read_upload_rows()
    assert 0 < float(rows[2][-2]) < 0.005
    uploaded_comment = rows[1][-1]
    assert uploaded_comment.endswith("is missing a constant factor.")

    students = [STUDENTS[0], STUDENTS[1]._replace(code=CORRECT_EX01), *STUDENTS[2:]]
    lines = gradebook_csv.splitlines()
    lines[2] += f'"{uploaded_comment}"'
    grade_download("Moodle", students=students, gradebook_csv="\n".join(lines))
    assert read_upload_rows()[1][-1] == "Score: 8 of 8."


def test_brightspace_gets_a_page_in_each_submission_directory(grade_download):
    grade_download("Brightspace")
    directories = [path.partition("/")[0] for path in build_download("Brightspace", STUDENTS)]
    assert list(read_feedback_archive()) == [
        f"{directory}/feedback.html" for directory in directories
    ]


def test_canvas_gets_the_file_type_that_each_learner_submitted(ex01_class, run_cli):
    files = {
        "ana_1_901_link.py": HALF_SLOPE_EX01,
        "bo_LATE_2_902_lab_3.ipynb": build_notebook_json(HALF_SLOPE_EX01),
        "cy_3_903_a.zip": write_zip(Path("inner.zip"), {"hw.py": HALF_SLOPE_EX01}).read_bytes(),
        "cy_3_904_a.pdf": "",
    }
    run_cli("grade", write_zip(Path("canvas.zip"), files), "--out", "out")
    feedback_files = read_feedback_archive()
    numeric_parts = [list(filter(str.isdigit, name.split("_"))) for name in feedback_files]
    assert numeric_parts == [["1", "901"], ["2", "902"], ["3", "903"]]
    assert not any(name.split("_")[-1].startswith("link") for name in feedback_files)

    script, notebook, archive = feedback_files.values()
    assert script.startswith(b"# ")
    assert script.decode().endswith(HALF_SLOPE_EX01)
    compile(script, "feedback.py", "exec")
    assert "half of the derivative" in "".join(json.loads(notebook)["cells"][0]["source"])
    assert b"half of the derivative" in zipfile.ZipFile(io.BytesIO(archive)).read("feedback.html")


def test_feedback_waits_for_manual_points(ex01_class, grade_download):
    files = {"grader.toml": MANUAL_PART_SETTINGS, "out/overrides.csv": "id,written\n4001,2"}
    write_files(ex01_class, files)
    grade_download("Canvas")
    assert read_feedback_recipient_ids() == ["4001"]


def test_adding_to_a_canvas_class_returns_only_the_new_feedback(grade_download):
    complete_archive_path = OUTPUT_DIRECTORY / "feedback-all.zip"
    grade_download("Canvas", students=STUDENTS[:3])
    for students in (STUDENTS[3:], STUDENTS):
        grade_download("Canvas", "--add", students=students)
        assert read_feedback_recipient_ids() == ["4003"]
    assert complete_archive_path.exists()
    grade_download("Canvas")
    assert len(read_feedback_recipient_ids()) == 4
    assert not complete_archive_path.exists()


def test_adding_to_a_canvas_class_returns_feedback_that_has_become_final(
    ex01_class, grade_download
):
    write_files(ex01_class, {"grader.toml": MANUAL_PART_SETTINGS})
    grade_download("Canvas", students=STUDENTS[:3])
    write_files(ex01_class, {"out/overrides.csv": "id,written\n4000,2\n4001,1"})
    grade_download("Canvas", "--add", students=STUDENTS[3:])
    assert read_feedback_recipient_ids() == ["4000", "4001"]


def test_adding_to_a_canvas_class_returns_feedback_with_a_new_comment(ex01_class, grade_download):
    rows = "id,written,written comment\n4000,2,Good.\n4001,1,{}"
    files = {"grader.toml": MANUAL_PART_SETTINGS, "out/overrides.csv": rows.format("Vague.")}
    write_files(ex01_class, files)
    grade_download("Canvas", students=STUDENTS[:2])
    write_files(ex01_class, {"out/overrides.csv": rows.format("Name the cause.")})
    grade_download("Canvas", "--add", students=STUDENTS[:2])
    assert read_feedback_recipient_ids() == ["4001"]
    assert b"Name the cause." in next(iter(read_feedback_archive().values()))
