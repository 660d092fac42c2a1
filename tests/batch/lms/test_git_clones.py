"""Directories of Git clones, with and without Classroom 50's scores.csv."""

from tests.batch.lms.helpers import (
    for_each_layout,
    get_matches,
    read_files,
    read_roster,
)


@for_each_layout
def test_time_and_lateness_come_from_the_newest_row(layout, tmp_path):
    scores = "username,datetime,late\nbo-k,2026-03-04,true\nbo-k,2026-03-01,false\n"
    files = {"scores.csv": scores, "lab-bo-k/hw.py": "", "lab-cy/hw.py": ""}
    learners = read_files(tmp_path, files, layout).learners
    assert [learner.submitted_at for learner in learners] == ["2026-03-04", ""]
    assert [learner.is_late for learner in learners] == [True, False]


def test_teammate_without_a_clone_gets_the_submitters_files(tmp_path):
    scores = "username,late,submitted_by\nAnaK,false,AnaK\nBo,false,AnaK\nCy,true,Cy\nDee,false,\n"
    files = {"lab-anak/hw.py": "", "lab-cy/hw.py": "", "scores.csv": scores}
    learners = read_files(tmp_path, files).learners
    assert [learner.aliases[0] for learner in learners] == ["Bo", "AnaK", "Cy"]
    assert [learner.is_late for learner in learners] == [False, False, True]
    assert [len(learner.files) for learner in learners] == [1, 1, 1]


def test_clone_is_matched_by_its_whole_login(tmp_path):
    export = "Username,Lab [Total Pts: 20] |1\nann,\nmary-ann,\nbo,\n"
    roster = read_roster(tmp_path, ["lab-mary-ann/hw.py", "lab-bo/hw.py"], export)
    assert get_matches(roster) == {"mary-ann": "lab-mary-ann", "bo": "lab-bo"}
