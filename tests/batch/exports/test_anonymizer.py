"""The anonymizer masks whatever in a listing could identify a learner."""

import pytest

from grader.batch.exports.anonymizer import Anonymizer
from grader.models.grade import CodeListing

ANONYMIZER = Anonymizer(
    ["Return the slope, and mark theta."], ["Ana Søren", "mark", "李明", "s_40012", "linma", "4017"]
)


def anonymize_line(line, highlights=()):
    return ANONYMIZER.anonymize_listing(
        CodeListing(location="ana.py:1", first_line=1, text=line, highlights=list(highlights))
    )


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (r"print('It\'s Ana\'s')", "print('...')"),
        ("print('max power)", "print('..."),
        ("slope = Return_theta + ma_lin + 4017", "slope = hidden1 + hidden2 + hidden3"),
        ("print(“Ana”)", "print(hidden1)"),
        ("anas_slope = slopeAna + Søren", "hidden1 = hidden2 + hidden3"),
        ("mark = 李明 + nickname", "hidden1 = hidden2 + hidden3"),
        ("seed = 40012 + s_40012", "seed = hidden1 + hidden2"),
        ("return theta  # Ana", "return theta"),
    ],
)
def test_possible_name_is_masked(line, expected):
    assert anonymize_line(line).text == expected


@pytest.mark.parametrize(
    "line", ['return float("-inf")', "slope_2 = np.linalg.inv(X_b.T) * 1e-8 − θ / 10_000"]
)
def test_ordinary_code_is_kept(line):
    assert anonymize_line(line).text == line


def test_highlight_follows_the_masked_text():
    listing = anonymize_line("Ana + theta", [(1, 6, 11)])
    ((_, start, end),) = listing.highlights
    assert listing.text[start:end] == "theta"
