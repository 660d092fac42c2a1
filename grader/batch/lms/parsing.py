"""Helpers with which the platforms parse their downloads and gradebook exports."""

import re
import shlex
from collections.abc import Iterable, Iterator

from grader.batch.lms import build_export_advice
from grader.batch.tables import Row, parse_number
from grader.errors import UserError

_MAX_NAME_CHARACTERS = 999  # Bounds the time that a pattern can spend backtracking.


def match_names(pattern: re.Pattern[str], names: Iterable[str]) -> Iterator[re.Match[str]]:
    """Yield the match of each of `names` that `pattern` matches in full."""
    for name in names:
        if len(name) <= _MAX_NAME_CHARACTERS and (match := pattern.fullmatch(name)):
            yield match


def choose_column(
    headings: list[str], pattern: re.Pattern[str], requested_column: str | None
) -> re.Match[str]:
    """Return the match of the assignment's heading, or raise UserError with the choices.

    `pattern` matches the heading of any assignment, and has a group called "title".
    `requested_column` is a title or a whole heading. It is optional if there is one assignment.
    """
    assignments = [match for heading in headings if (match := pattern.fullmatch(heading))]
    if not assignments:
        raise UserError(
            f"it has no assignment column. Create the assignment. {build_export_advice()}"
        )
    candidates = assignments
    if requested := (requested_column or "").strip().lower():
        candidates = [
            match
            for match in assignments
            if requested in (match[0].lower(), match["title"].lower())
        ]
    if len(candidates) == 1:
        return candidates[0]
    if candidates:
        problem = "several assignment columns match"
    else:
        problem = f"no column is called {requested_column!r}"
    choices = "".join(
        f"\n  --column {shlex.quote(match[0])}" for match in candidates or assignments
    )
    raise UserError(f"{problem}. Choose one:{choices}")


def parse_max_points(text: str, column: str) -> float:
    """Return the positive number in `text`, or raise a UserError that names `column`."""
    if max_points := parse_number(text):
        return max_points
    problem = f"not a positive number: {text!r}" if text else "missing"
    raise UserError(
        f"the maximum of {column} is {problem}. Give the assignment points on the platform, and "
        "use its export with every row and heading."
    )


def get_full_name(row: Row) -> str:
    """Return the First Name and Last Name columns of `row`, joined."""
    return f"{row['first name']} {row['last name']}".strip()
