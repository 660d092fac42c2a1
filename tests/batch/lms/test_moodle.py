"""Moodle's directory names, groups and offline grading worksheet."""

import pytest

from tests.batch.lms.helpers import (
    STUDENTS,
    build_upload,
    for_each_layout,
    get_file_names,
    get_matches,
    read_files,
    read_roster,
)
from tests.synthetic_class import build_download, build_gradebook_csv

EXPORT = build_gradebook_csv("Moodle", STUDENTS)


def build_export_with_groups(*groups):
    """Return EXPORT with a Group column, which has one of `groups` for each student."""
    export = EXPORT.replace("Status", "Group")
    for group in groups:
        export = export.replace("Submitted", group, 1)
    return export


@for_each_layout
def test_each_form_of_name_is_parsed(layout, tmp_path):
    paths = [
        "Amara Okafor_70412_assignsubmission_file/src/hw.py",
        "Amara Okafor_70412_assignsubmission_onlinetext/text.html",
        "Bo Kim_2_assignsubmission_file_/hw.py",
        "Cy Lee_3_assignsubmission_file_my_hw.py",
        "Default group_assignsubmission_file/hw.py",
    ]
    assert get_file_names(read_files(tmp_path, paths, layout)) == {
        "2": ["hw.py"],
        "3": ["my_hw.py"],
        "70412": ["src/hw.py", "text.html"],
        "Default group": ["hw.py"],
    }


def test_feedback_path_has_no_underscore_in_the_name(tmp_path):
    (learner,) = read_files(tmp_path, ["~Bo_Kim_2_assignsubmission_file/hw.py"]).learners
    assert learner.feedback_path == "Bo Kim_2_assignsubmission_file_/feedback.html"


def test_group_number_does_not_match_a_participant(tmp_path):
    roster = read_roster(tmp_path, ["Team Heron_4000_assignsubmission_file/hw.py"], EXPORT)
    assert get_matches(roster) == {}


def test_group_name_matches_each_member(tmp_path):
    export = build_export_with_groups("Other", "Team Heron", "Team Heron")
    roster = read_roster(tmp_path, ["Team Heron_4000_assignsubmission_file/hw.py"], export)
    assert get_matches(roster) == {"4001": "4000", "4002": "4000"}


def test_groups_with_similar_names_are_distinct(tmp_path):
    export = build_export_with_groups("Set 1 Team 2", "Set 2 Team 1", "Set 1 Team 2+")
    roster = read_roster(tmp_path, ["Set 1 Team 2_9_assignsubmission_file/hw.py"], export)
    assert get_matches(roster) == {"4000": "9"}


@pytest.mark.parametrize("name", ["Participant", "Okafor Celine", "C├йline Okafor"])
def test_number_matches_with_a_hidden_reordered_or_corrupted_name(name, tmp_path):
    roster = read_roster(tmp_path, [f"{name}_4002_assignsubmission_file/hw.py"], EXPORT)
    assert get_matches(roster) == {"4002": "4002"}


def test_locked_grade_is_not_uploaded(tmp_path):
    export = EXPORT.replace("Yes", "No", 1)
    roster = read_roster(tmp_path, build_download("Moodle", STUDENTS), export)
    assert list(get_matches(roster)) == ["4001", "4002"]


def test_zero_is_uploaded_as_a_tiny_grade(tmp_path):
    roster = read_roster(tmp_path, build_download("Moodle", STUDENTS[:1]), EXPORT)
    assert build_upload(roster, 0).endswith(",0.00001,Good.\r\n")
