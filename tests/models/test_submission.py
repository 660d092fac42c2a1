"""Looking up lines and locations by a span, which a worker may have forged."""

import pytest

from grader.models.submission import SourceFile, SourceSpan, Submission

SUBMISSION = Submission(
    [SourceFile("hw.py", ["a\nb\nc"]), SourceFile("hw.ipynb", ["", "d"], is_notebook=True)]
)


def test_span_selects_its_lines():
    assert SUBMISSION.get_lines(SourceSpan(0, 0, 2, 3)) == ["b", "c"]


@pytest.mark.parametrize(
    ("span", "expected"),
    [(SourceSpan(0, 0, 2, 2), "hw.py:2"), (SourceSpan(1, 1, 1, 1), "hw.ipynb, cell 2, line 1")],
)
def test_location_names_the_file_and_any_cell(span, expected):
    assert SUBMISSION.format_location(span) == expected


@pytest.mark.parametrize(
    "span",
    [
        SourceSpan(9, 0, 1, 1),
        SourceSpan(0, 9, 1, 1),
        SourceSpan(0, 0, 9, 9),
        SourceSpan(1, 0, 1, 1),
    ],
)
def test_span_out_of_range_has_no_location(span):
    assert SUBMISSION.format_location(span) == ""
