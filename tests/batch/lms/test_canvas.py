"""Canvas's file names and gradebook export."""

from grader.submission.loader import load_submitted_files
from tests.batch.lms.helpers import (
    STUDENTS,
    build_upload,
    for_each_layout,
    get_file_names,
    get_matches,
    read_export,
    read_files,
    read_roster,
)
from tests.helpers import HALF_SLOPE, SOLUTIONS
from tests.synthetic_class import build_download, build_gradebook_csv

UUID = "3f2b8c1e-7a44-4d0b-9c55-0e6f1a2b3c4d"
EXPORT = build_gradebook_csv("Canvas", STUDENTS)


@for_each_layout
def test_each_form_of_file_name_is_parsed(layout, tmp_path):
    names = [
        "okaforamara_LATE_4821_990017_01_2_hw.py",
        "okaforamara_LATE_4821_990018_hw1-2.py",
        f"de_la_cruzé2_late_12_990019_hw.py-{UUID}",
        "LATE_anon_k3Xp9_990020_hw.py",
        "77_990021_hw.py",
        "late_78_990022_hw.py",
        "kimbo_5_text.html",
        "by email.py",
    ]
    download = read_files(tmp_path, names, layout)
    assert get_file_names(download) == {
        "12": ["hw.py"],
        "4821": ["01_2_hw.py", "hw1-2.py"],
        "5": ["text.html"],
        "77": ["hw.py"],
        "78": ["hw.py"],
        "anon_k3Xp9": ["hw.py"],
        "by email": ["by email.py"],
    }
    late_ids = [learner.id for learner in download.learners if learner.is_late]
    assert late_ids == ["12", "4821", "78", "anon_k3Xp9"]
    assert "by email.py does not match Canvas" in download.notes[0]


@for_each_layout
def test_names_with_a_third_number_or_combining_marks_are_parsed(layout, tmp_path):
    names = [
        "team_2_4822_990018_hw.py",
        "kim_7_990019_20261234_hw.py",
        "शर्मा_8_990020_hw.zip",
        "शर्मा_8_990020_hw/unpacked.py",
    ]
    assert get_file_names(read_files(tmp_path, names, layout)) == {
        "4822": ["hw.py"],
        "7": ["20261234_hw.py"],
        "8": ["unpacked.py", "hw.zip"],
    }


@for_each_layout
def test_lookalike_names_are_separate_learners(layout, tmp_path):
    download = read_files(tmp_path, ["hw_2026_03_ana.py", "hw_2026_03_bo.py"], layout)
    assert len(download.learners) == 2


def test_half_of_the_names_is_too_few_to_recognize(tmp_path):
    assert read_files(tmp_path, ["ana_1_900_hw.py", "bo.py"]).platform == "plain"


def test_resubmitted_file_is_the_one_graded(tmp_path, grade_submission):
    files = {
        "ana_1_900_ex01_loss.py": HALF_SLOPE,
        "ana_1_950_ex01_loss-1.py": SOLUTIONS["dJ"],
        "bo_2_901_a.py": "",
    }
    ana = read_files(tmp_path, files).learners[0]
    assert grade_submission(load_submitted_files(ana.files)).functions["dJ"].status == "passed"


def test_newest_version_gets_the_original_name_and_the_feedback(tmp_path):
    download = read_files(tmp_path, ["ana_1_900_hw.py", "ana_1_950_hw-1.py"])
    assert get_file_names(download) == {"1": ["hw.old-1.py", "hw.py"]}
    assert download.learners[0].feedback_path == "1_950_feedback.py"


def test_numbered_files_without_an_original_keep_their_names(tmp_path):
    download = read_files(tmp_path, ["ana_1_900_part-1.py", "ana_1_901_part-2.py"])
    assert get_file_names(download) == {"1": ["part-1.py", "part-2.py"]}


def test_export_is_parsed(tmp_path):
    gradebook = read_export(tmp_path, EXPORT)
    assert gradebook.column == "Lab 3 (60218)"
    assert gradebook.max_points == 20
    assert [entry.id for entry in gradebook.entries] == ["4000", "4001", "4002"]
    assert gradebook.entries[0].aliases == ["040010", "s_4000"]


def test_excused_learner_gets_no_grade(tmp_path):
    export = EXPORT.replace("A,,", "A,ex,", 1)
    roster = read_roster(tmp_path, build_download("Canvas", STUDENTS), export)
    assert list(get_matches(roster)) == ["4001", "4002"]
    assert "excused" in roster.notes[0]


def test_upload_restores_the_order_of_columns(tmp_path):
    export = 'Lab (1),Section,ID,Student\n20,,,Points Possible\n,A,4000,"Okafor, Amara"\n'
    roster = read_roster(tmp_path, build_download("Canvas", STUDENTS[:2]), export)
    assert build_upload(roster, 1) == 'Student,ID,Section,Lab (1)\r\n"Okafor, Amara",4000,A,20\r\n'


def test_anonymous_download_gets_one_reason_and_no_notes(tmp_path):
    roster = read_roster(tmp_path, ["anon_k3Xp9_901_hw.py", "anon_zz1_902_hw.py"], EXPORT)
    assert "anonymous" in roster.no_match_reason
    assert roster.notes == []


def test_possible_group_members_are_not_reported_as_absent(tmp_path):
    names = ["teamheron_4000_901_hw.py", "okaforbao_4001_902_hw.py"]
    roster = read_roster(tmp_path, names, EXPORT)
    assert "may be a group" in roster.notes[0]
    assert "submitted nothing" not in str(roster.notes)
