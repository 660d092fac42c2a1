"""The feedback on code that a learner wrote, but that is not the definition that was graded."""

import pytest

from tests.helpers import HALF_SLOPE, SOLUTIONS


@pytest.mark.parametrize(
    ("definition", "written_name"),
    [
        ("def dj(theta):\n    y = theta\n\n# Doubled.\n    return 2 * y", "dj"),
        ("def main():\n    def dJ(theta):\n        return 1\n    print(1)", "dJ"),
        ("d_J = lambda theta: (\n    1\n)", "d_J"),
    ],
)
def test_misspelled_or_nested_function_is_listed(grade_submission, definition, written_name):
    result = grade_submission(f"x = 1\n{definition}\n\n# The end.\ny = 2\n").functions["dJ"]
    [listing] = result.listings
    [(line_number, start, end)] = listing.highlights
    assert listing.text == definition
    assert listing.text.split("\n")[line_number - listing.first_line][start:end] == written_name


@pytest.mark.parametrize(
    ("first_version", "is_mentioned"), [(SOLUTIONS["dJ"], True), ("def dJ(t): return 0", False)]
)
def test_message_mentions_a_replaced_version_if_it_is_correct(
    grade_submission, first_version, is_mentioned
):
    result = grade_submission(f"{first_version}\n\n{HALF_SLOPE}").functions["dJ"]
    assert result.message.endswith(":1 is correct, but this one replaces it.") == is_mentioned
