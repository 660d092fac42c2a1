"""Brightspace's names, times and grades export."""

import pytest

from grader.submission.loader import load_submitted_files
from tests.batch.lms.helpers import (
    for_each_layout,
    get_file_names,
    get_matches,
    read_export,
    read_files,
    read_roster,
)

EXPORT = (
    "OrgDefinedId,Username,Last Name,First Name,Lab Points Grade <MaxPoints:5>\n"
    "#7,#aokafor,Okafor,Amara,\n"
)


@pytest.mark.parametrize(
    "path",
    [
        "30417-551208 - Amara Okafor - Mar 3, 2026 126 PM - hw-1.py",
        "30417-551208 - aokafor Amara Okafor - Mar 3, 2026 126 PM/hw.py",
        "30417-551208 - Okafor Amara 101234567- Mar 3, 2026 126 PM/hw.py",
        "30417-551208 - Amara Okafor - Mar 3, 2026 126 PM-hw.py",
        "30417-551208 - Okafor-Amara-Mar 3, 2026 126 PM.py",
        "30417-551208 - Amara Okafor - 3 March 2026 1326/hw.py",
    ],
)
def test_each_form_of_name_is_parsed_and_matched(path, tmp_path):
    roster = read_roster(tmp_path, {path: "J = 1"}, EXPORT)
    (learner,) = roster.learners
    assert learner.submitted_at == "2026-03-03 13:26"
    assert len(load_submitted_files(learner.files).sources) == 1
    assert get_matches(roster) == {"#7": "30417"}


@for_each_layout
def test_115_pm_is_earlier_than_1104_pm(layout, tmp_path):
    paths = [
        "30417-551208 - Amara Okafor - Mar 3, 2026 115 PM/old.py",
        "30417-551208 - Amara Okafor - Mar 3, 2026 1104 PM - new - final.py",
        "index.html",
    ]
    download = read_files(tmp_path, paths, layout)
    assert get_file_names(download) == {"30417": ["new - final.py"]}
    assert download.notes == []
    assert download.learners[0].submitted_at == "2026-03-03 23:04"


def test_time_in_an_unknown_format_is_kept(tmp_path):
    (learner,) = read_files(tmp_path, ["1-2 - Ana - 3.3.2026 13h26/hw.py"]).learners
    assert learner.submitted_at == "3.3.2026 13h26"


def test_username_is_the_id_if_there_is_no_org_defined_id(tmp_path):
    gradebook = read_export(tmp_path, EXPORT.replace("#7", "#"))
    assert [entry.id for entry in gradebook.entries] == ["#aokafor"]
