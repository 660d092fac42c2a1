"""Grouping a download's entries into learners, and selecting the attempt to grade."""

from tests.batch.lms.helpers import (
    get_file_names,
    read_files,
)


def test_later_attempt_without_code_does_not_replace_the_code(tmp_path):
    files = {
        "L_a_attempt_2026-03-03-21-26-07_hw.py": "J = 1",
        "L_a_attempt_2026-03-04-21-26-07_report.pdf": "",
    }
    download = read_files(tmp_path, files)
    assert get_file_names(download) == {"a": ["hw.py", "report.pdf"]}
    assert download.learners[0].attempt == "1 of 2"


def test_one_id_with_two_names_is_two_learners(tmp_path):
    paths = ["Ana_7_assignsubmission_file/hw.py", "Team_7_assignsubmission_file/hw.py"]
    learners = read_files(tmp_path, paths).learners
    assert [learner.id for learner in learners] == ["7 (Ana)", "7 (Team)"]
    assert [learner.aliases for learner in learners] == [["7"], ["7"]]


def test_feedback_goes_to_the_largest_code_file(tmp_path):
    files = {"ana_1_900_a.py": "1", "ana_1_901_b.py": "12", "ana_1_902_notes.txt": "123"}
    (learner,) = read_files(tmp_path, files).learners
    assert learner.annotated_file == "b.py"
