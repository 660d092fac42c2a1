"""Joining overrides and recorded names into a roster, and finding a learner in it."""

import pytest

from grader.batch.learner import Learner
from grader.batch.overrides.amounts import Amount
from grader.batch.overrides.entries import COMMENT_COLUMN, SECTION_COLUMN, TOTAL_COLUMN, Entry
from grader.batch.roster import build_roster, find_learner
from grader.errors import UserError
from tests.batch.lms.helpers import (
    STUDENTS,
    get_matches,
    read_roster,
)
from tests.synthetic_class import build_gradebook_csv

CANVAS_EXPORT = build_gradebook_csv("Canvas", STUDENTS)
SCORE_OVERRIDE = [Entry(column=TOTAL_COLUMN, amount=Amount(50, is_change=False))]
COMMENT_OVERRIDE = [Entry(column=COMMENT_COLUMN, text="Hi")]
LEARNERS = [
    Learner(id="007", name="Amara Okafor", files=[], aliases=["ao@example.org"]),
    Learner(id="8", name="Bao Okafor", files=[]),
]


def test_override_with_points_adds_an_absent_learner(tmp_path):
    roster = read_roster(tmp_path, ["s_4000.py"], CANVAS_EXPORT, {"Bao Okafor": SCORE_OVERRIDE})
    assert get_matches(roster) == {"4000": "s_4000", "4001": "Bao Okafor"}
    assert [learner.id for learner in roster.learners if learner.is_absent] == ["Bao Okafor"]


def test_override_without_points_adds_no_learner(tmp_path):
    roster = read_roster(tmp_path, ["s_4000.py"], CANVAS_EXPORT, {"4001": COMMENT_OVERRIDE})
    assert get_matches(roster) == {"4000": "s_4000"}
    assert "names '4001'" in roster.notes[-1]


def test_two_overrides_for_one_entry_are_joined(tmp_path):
    overrides = {"s_4000": COMMENT_OVERRIDE, "4000": SCORE_OVERRIDE}
    roster = read_roster(tmp_path, ["s_4000.py"], CANVAS_EXPORT, overrides)
    assert roster.overrides == {"s_4000": COMMENT_OVERRIDE + SCORE_OVERRIDE}


def test_section_comes_from_an_override_or_else_the_gradebook_and_is_remembered(tmp_path):
    overrides = {"s_4001": [Entry(column=SECTION_COLUMN, text="Evening")]}
    roster = read_roster(tmp_path, ["s_4000.py", "s_4001.py"], CANVAS_EXPORT, overrides)
    exported_section = roster.gradebook.entries[0].row["section"]
    assert exported_section
    assert [learner.section for learner in roster.learners] == [exported_section, "Evening"]
    learners = [Learner(id="s_4000", name="", files=[])]
    later_roster = build_roster(learners, "plain", None, {}, roster.learners)
    assert later_roster.learners[0].section == exported_section


def test_recorded_absent_learner_stays_without_a_gradebook():
    absent = Learner(id="9", name="Cy", files=[], is_absent=True)
    roster = build_roster(LEARNERS, "plain", None, {"9": SCORE_OVERRIDE}, [absent])
    assert roster.learners == [*LEARNERS, absent]


@pytest.mark.parametrize(("platform", "expected"), [("Canvas", "Bao Okafor"), ("Moodle", "bao")])
def test_recorded_name_is_preferred_only_if_the_platform_alters_names(platform, expected):
    roster = build_roster([Learner(id="8", name="bao", files=[])], platform, None, {}, LEARNERS)
    assert roster.learners[0].name == expected


@pytest.mark.parametrize(
    "query", ["007", "7", "AO@example.org", "okafor, amara", "okaforamara", "Amara"]
)
def test_learner_is_found_by_id_alias_or_name(query):
    assert find_learner(LEARNERS, query).id == "007"


@pytest.mark.parametrize(
    ("query", "message"), [("Okafor", "could be 007 .* or 8"), ("Zed", "no submission called")]
)
def test_query_must_match_exactly_one_learner(query, message):
    with pytest.raises(UserError, match=message):
        find_learner(LEARNERS, query)
