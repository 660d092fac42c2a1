"""Reading and merging typed override files, and matching their rows to learners."""

import pytest

from grader.batch.overrides.amounts import Amount
from grader.batch.overrides.applied_marks import AppliedMark
from grader.batch.overrides.entries import (
    COMMENT_COLUMN,
    GRADEBOOK_ID_COLUMN,
    Entry,
    get_single_text,
    match_entries_to_learners,
)
from grader.batch.overrides.merging import Override
from grader.batch.overrides.reader import read_override_files
from grader.errors import UserError
from tests.batch.helpers import build_small_key, read_override
from tests.helpers import write_files

KEY = build_small_key(manual_points={"why": 4, "how": 6}, J=40, dJ=50)  # 100 points in all.


@pytest.fixture
def read_csv(tmp_path):
    """A function that returns ana's Override, given overrides.csv and the files in overrides/."""

    def read_csv(text, **text_by_stem):
        files = {f"overrides/{stem}.csv": text for stem, text in text_by_stem.items()}
        write_files(tmp_path, {"overrides.csv": text, **files})
        return read_override(tmp_path, KEY)

    return read_csv


@pytest.mark.parametrize(
    ("score", "change", "expected"),
    [
        ("80", "", Amount(80, is_change=False, is_bare_number=True)),
        ("80%", "", Amount(80, is_change=False)),
        ("'+2", "", Amount(2, is_change=True)),
        ("−2 pts", "", Amount(-2, is_change=True)),
        ("", "2", Amount(2, is_change=True)),
        ("-5", "2", Amount(-3, is_change=True)),
        ("99 points", "2", Amount(100, is_change=False)),
        ("", "", None),
    ],
)
def test_score_and_change_columns_are_combined(score, change, expected, read_csv):
    assert read_csv(f"id,score,change\nana,{score},{change}\n").score == expected


def test_function_column_is_read_in_any_case(read_csv):
    expected = Override(amount_by_column={"dJ": Amount(-1, is_change=True)})
    assert read_csv("id,DJ change\nana,-1\n") == expected


def test_unknown_column_and_other_file_get_a_note(tmp_path):
    files = {"overrides.csv": "id,score,Bonus\n", "overrides/a.pdf": "", "overrides/~$b.xlsx": "?"}
    assert read_override_files(write_files(tmp_path, files), KEY).notes == [
        "overrides.csv has a column 'Bonus', which is ignored.",
        "overrides/a.pdf is not a CSV file, and is ignored.",
    ]


def test_spreadsheet_file_is_an_error(tmp_path):
    write_files(tmp_path, {"overrides/week 1/marks.xlsx": b"PK\x03\x04"})
    with pytest.raises(UserError, match="overrides/week 1/marks.xlsx is a spreadsheet file"):
        read_override_files(tmp_path, KEY)


def test_missing_files_have_no_entries(tmp_path):
    assert read_override_files(tmp_path, KEY).entries_by_typed_id == {}


def test_files_and_rows_are_merged_by_column(read_csv):
    override = read_csv(
        "id,change,comment\nana,-2,Late\nana,,See me\n",
        first="id;why;why comment\nana;2,5;Close\n",
        second="id,how,why change,comment\nana,50%,1,Late\n",
    )
    points = {name: amount.points for name, amount in override.amount_by_column.items()}
    assert points == {"why": 3.5, "how": 3}
    assert override.marks == {"why": AppliedMark([], "Close")}
    assert override.score == Amount(-2, is_change=True)
    assert override.comment == "Late\nSee me"
    assert override.conflicts == []


def test_equal_values_in_two_files_are_no_conflict(read_csv):
    override = read_csv("id,why,change\nana,2,-1\n", copy="id,why,change\nana,50%,-1.0\n")
    assert override.amount_by_column["why"].points == 2
    assert override.score.points == -1


@pytest.mark.parametrize(
    ("heading", "subject"),
    [
        ("why", "why is"),
        ("dJ", "dJ is"),
        ("score", "the total is"),
        ("change", "the total changes by"),
    ],
)
def test_conflict_names_both_files_and_applies_neither(heading, subject, read_csv):
    override = read_csv(f"id,{heading}\nana,1\n", other=f"id,{heading}\nana,3\n")
    expected = f"{subject} 1 in overrides.csv but 3 in overrides/other.csv."
    assert override == Override(conflicts=[expected])


def test_two_gradebook_ids_are_an_error_that_names_both_files():
    entries = [
        Entry(file_name=name, column=GRADEBOOK_ID_COLUMN, text=name[0])
        for name in ("a.csv", "b.csv")
    ]
    with pytest.raises(UserError, match="gradebook_id is 'a' in a.csv but 'b' in b.csv"):
        get_single_text(entries, GRADEBOOK_ID_COLUMN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,grade\n", "lacks the expected headings"),
        ("id,score\nana,101\n", "score of ana is '101'"),
    ],
)
def test_invalid_file_is_an_error_that_says_why(text, message, read_csv):
    with pytest.raises(UserError, match=message):
        read_csv(text)


@pytest.mark.parametrize(("points", "expected"), [(2, 7), (-9, 0), (9, 10)])
def test_change_is_clamped_to_the_range_of_scores(points, expected):
    assert Amount(points, is_change=True).apply_to_score(5, 10) == expected


def test_typed_id_matches_exactly_or_else_after_normalizing():
    entries = {
        typed_id: [Entry(column=COMMENT_COLUMN, text=typed_id)]
        for typed_id in ("7", "#7", "08", "cy")
    }
    matched, unmatched = match_entries_to_learners(entries, ["007", "8", "08"])
    assert matched == {"007": entries["7"] + entries["#7"], "08": entries["08"]}
    assert unmatched == {"cy": entries["cy"]}


def test_typed_id_that_matches_two_learners_is_an_error():
    entries = {"7": [Entry(file_name="a.csv", column=COMMENT_COLUMN)]}
    with pytest.raises(UserError, match="a.csv: 7 could be 07 or 007"):
        match_entries_to_learners(entries, ["07", "007"])
