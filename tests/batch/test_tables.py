"""Reading CSV files, and parsing and escaping their cells."""

import pytest

from grader.batch.tables import escape_formula, normalize_id, parse_number, read_table
from grader.errors import UserError


def test_header_is_found_below_a_title():
    table = read_table("a.csv", b"Grades\n\nID; Score\n ana ; 1,5\n;\n", {"id"})
    assert table.headings == ["ID", "Score"]
    assert table.rows == [{"id": "ana", "score": "1,5"}]


def test_absent_column_reads_as_empty():
    assert read_table("a.csv", b"id,score\nana\n", {"id"}).rows[0]["comment"] == ""


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"name,score\n", "lacks the expected headings. Try again"),
        (b"id,score\nana,1,5\n", "starts with 'ana' has more cells"),
        (b'id,score\nana,1\nbo,"2\ncy,3\n', "line 3"),
        (b"\xd0\xcf\x11\xe0", "spreadsheet file, not CSV"),
    ],
)
def test_malformed_table_is_an_error_that_says_why(data, message):
    with pytest.raises(UserError, match=message):
        read_table("a.csv", data, {"id"}, advice="Try again.")


@pytest.mark.parametrize(
    ("text", "expected"), [("17.5", 17.5), ("17,5", 17.5), ("0,125", 0.125), ("1E-05", 0.00001)]
)
def test_number_is_parsed_with_either_decimal_separator(text, expected):
    assert parse_number(text) == expected


@pytest.mark.parametrize("text", ["", "1,000", "-1", "nan", "1e99"])
def test_unclear_number_is_not_parsed(text):
    assert parse_number(text) is None


@pytest.mark.parametrize(
    ("cell", "expected"), [("=1", "'=1"), (" @a", "' @a"), ("a;+1", "a;'+1"), ("a-b", "a-b")]
)
def test_formula_is_escaped_wherever_a_cell_could_start(cell, expected):
    assert escape_formula(cell) == expected


@pytest.mark.parametrize(
    ("raw_id", "expected"), [("#007", "7"), ("7.0", "7"), ("000", "0"), (" '0Ana ", "0ana")]
)
def test_normalized_id_ignores_spreadsheet_formatting(raw_id, expected):
    assert normalize_id(raw_id) == expected
