"""Code listings, and their rendering as HTML."""

from grader.models.grade import CodeListing
from grader.models.submission import SourceSpan
from grader.reporting.listings import build_listing, get_excerpt_line_numbers
from grader.reporting.syntax_highlighting import render_listing
from tests.helpers import build_submission


def build_span(first_line, last_line, **columns):
    return SourceSpan(
        source_index=0, cell_index=0, first_line=first_line, last_line=last_line, **columns
    )


def test_highlight_columns_follow_tabs_and_escapes():
    submission = build_submission(hw="\t'\x1b' + x")
    highlight = build_span(1, 1, start_column=7, end_column=8)
    listing = build_listing(build_span(1, 1), submission, [highlight])
    assert listing.text == r"    '\x1b' + x"
    assert listing.highlights == [(1, 13, 14)]


def test_highlight_without_columns_covers_line_except_indentation():
    listing = build_listing(build_span(1, 1), build_submission(hw="  x = 1 "), [build_span(1, 1)])
    assert listing.highlights == [(1, 2, 7)]


def test_highlight_outside_span_is_dropped_with_its_caption():
    submission = build_submission(hw="x\ny")
    listing = build_listing(build_span(1, 1), submission, [build_span(2, 2)], caption="here")
    assert listing.highlights == []
    assert listing.caption == ""


def test_truncated_listing_keeps_first_highlight():
    submission = build_submission(hw="x\n" * 400)
    listing = build_listing(build_span(1, 400), submission, [build_span(200, 200)])
    assert len(listing.text.splitlines()) == 120
    assert get_excerpt_line_numbers(listing) == [199, 200, 201]


def test_html_escapes_code_and_nests_marks_outside_tokens():
    listing = CodeListing("hw.py:3", 3, "if '<b>'", highlights=[(3, 4, 7)])
    assert render_listing(listing) == (
        "<b>3</b><code><i class=k>if</i> <i class=s>'</i>"
        "<mark><i class=s>&lt;b&gt;</i></mark><i class=s>'</i></code>"
    )


def test_html_marks_only_the_later_of_overlapping_highlights():
    listing = CodeListing("hw.py:1", 1, "abcd", highlights=[(1, 0, 3), (1, 2, 4)])
    assert render_listing(listing) == "<b>1</b><code>ab<mark>cd</mark></code>"


def test_rendered_line_has_its_indentation_for_wrapping():
    listing = CodeListing("hw.py:1", 1, "a\n    b")
    assert render_listing(listing).endswith("<code style=--indent:4>    b</code>")
