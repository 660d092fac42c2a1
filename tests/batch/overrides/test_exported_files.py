"""Merging the files that review.html exports: revisions, rubrics, conflicts and resubmissions."""

import pytest

from grader.batch.overrides.applied_marks import AppliedItem, AppliedMark
from grader.batch.overrides.exported_files import compute_assignment_id
from grader.batch.overrides.merging import Override
from grader.batch.overrides.reader import read_override_files
from grader.batch.tables import format_csv
from grader.errors import UserError
from tests.batch.helpers import build_small_key, read_override
from tests.helpers import write_files

KEY = build_small_key(manual_points={"why": 4})
WORK_DIGESTS = dict.fromkeys(["why", "dJ", "(total)", "(flags)"], "wnew")


def format_revision(time):
    return f"r{time:013}"


def build_entry_row(marker="Kim", time=1, **cells):
    defaults = {"kind": "set", "id": "ana", "column": "why", "points": "", "items": ""}
    defaults |= {"comment": "", "marker": marker, "revision": format_revision(time)}
    defaults |= {"replaces": "", "work": "wnew", "exported": format_revision(99)}
    return defaults | {"assignment": compute_assignment_id(KEY), "format": "1"} | cells


def build_item_row(item_id, kind, points, time=1, comment="Sign"):
    return build_entry_row(time=time, id=item_id, kind=kind, points=points, comment=comment)


@pytest.fixture
def merge_exports(tmp_path):
    """A function that returns ana's Override, given the rows of each file by its stem."""

    def merge_exports(**rows_by_stem):
        for stem, rows in rows_by_stem.items():
            text = format_csv([list(rows[0]), *(list(row.values()) for row in rows)])
            write_files(tmp_path, {f"overrides/{stem}.csv": text})
        return read_override(tmp_path, KEY, WORK_DIGESTS)

    return merge_exports


def get_points(override):
    return {name: amount.points for name, amount in override.amount_by_column.items()}


@pytest.mark.parametrize(
    ("items", "points", "expected"),
    [
        ("full", "", 4),
        ("zero", "", 0),
        ("minus", "", 3),
        ("plus", "", 2.5),
        ("plus minus", "", 1.5),
        ("full plus minus", "", 3),
        ("zero minus", "", 0),
        ("minus gone", "", 3),
        ("gone", "", None),
        ("full", "1", 1),
    ],
)
def test_points_follow_from_the_items(items, points, expected, merge_exports):
    rubric = [
        build_item_row("minus", "deduction", "1"),
        build_item_row("plus", "award", "2.5"),
        build_item_row("gone", "deleted", "2"),
    ]
    override = merge_exports(kim=[*rubric, build_entry_row(items=items, points=points)])
    assert get_points(override).get("why") == expected


def test_latest_revision_of_an_item_applies_to_another_markers_entry(merge_exports):
    override = merge_exports(
        a_lee=[build_item_row("minus", "deduction", "0.5", time=5, comment="'-x, not x")],
        b_kim=[build_item_row("minus", "deduction", "2"), build_entry_row(items="minus")],
    )
    assert get_points(override) == {"why": 3.5}
    assert override.marks == {"why": AppliedMark([AppliedItem("-x, not x", 0.5, True)], "")}


@pytest.mark.parametrize(("points", "expected"), [("3", {"why": 3}), ("", {})])
def test_newer_export_changes_or_clears_a_mark(points, expected, merge_exports):
    override = merge_exports(
        a_new=[build_entry_row("KIM", time=2, points=points)], b_old=[build_entry_row(points="1")]
    )
    assert get_points(override) == expected
    assert override.conflicts == []


def test_independent_marks_conflict_whichever_is_later(merge_exports):
    override = merge_exports(
        kim=[build_entry_row(points="1")], lee=[build_entry_row("Lee", time=9, items="full")]
    )
    expected = "why is 1 in overrides/kim.csv but 4 in overrides/lee.csv."
    assert override == Override(conflicts=[expected])


def test_mark_replaces_one_that_its_marker_saw(merge_exports):
    correction = build_entry_row("Lee", time=9, items="full", replaces=format_revision(1))
    override = merge_exports(kim=[build_entry_row(points="1", comment="No")], lee=[correction])
    assert get_points(override) == {"why": 4}
    assert override.marks["why"].comment == ""


@pytest.mark.parametrize("column", ["why", "dJ", "(total)"])
def test_points_for_earlier_work_are_not_applied(column, merge_exports):
    override = merge_exports(
        kim=[build_entry_row(column=column, points="1", comment="Old", work="wold")]
    )
    assert override == Override(outdated_columns=[column])


def test_typed_change_does_not_complete_an_outdated_mark(merge_exports):
    override = merge_exports(
        kim=[build_entry_row(points="3", work="wold")], typed=[{"id": "ana", "why change": "1"}]
    )
    assert get_points(override) == {}


@pytest.mark.parametrize(("work", "expected"), [("wnew", True), ("wold", False)])
def test_flags_are_settled_only_for_the_same_work(work, expected, merge_exports):
    override = merge_exports(kim=[build_entry_row(column="(flags)", points="0", work=work)])
    assert override.has_settled_flags is expected


def test_change_of_the_total_needs_no_sign(merge_exports):
    override = merge_exports(kim=[build_entry_row(kind="change", column="(total)", points="2")])
    assert override.score.apply_to_score(5, 12) == 7


def test_rows_of_a_column_that_is_not_graded_get_a_note(merge_exports, tmp_path):
    assert merge_exports(kim=[build_entry_row(column="how", items="x")]) == Override()
    assert read_override_files(tmp_path, KEY).notes == [
        "overrides/kim.csv has rows for 'how', which is not graded. They are ignored."
    ]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"assignment": "a0"}, "another output directory"),
        ({"format": "2"}, "has format 2"),
        ({"format": ""}, "is incomplete"),
        ({"revision": "1.8E+12"}, "is incomplete"),
        ({"kind": "bonus"}, "unknown kind 'bonus'"),
        ({"items": "missing"}, "no file defines"),
        ({"points": "5"}, "why of ana is '5'"),
        ({"kind": "award", "points": "-1"}, "without a sign"),
    ],
)
def test_damaged_export_is_an_error_that_names_the_file(cells, message, merge_exports):
    with pytest.raises(UserError, match=f"overrides/kim.csv.*{message}"):
        merge_exports(kim=[build_entry_row(**cells)])


def test_one_revision_with_two_values_is_an_error_that_names_both_files(merge_exports):
    with pytest.raises(UserError, match="in overrides/kim.csv and in overrides/lee.csv"):
        merge_exports(
            kim=[build_item_row("i", "award", "1")], lee=[build_item_row("i", "award", "2")]
        )
