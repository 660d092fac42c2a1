"""A number of points in a CSV cell, which sets a score or changes it."""

import re
from typing import NamedTuple

from grader.batch.tables import parse_number
from grader.errors import UserError
from grader.models.grade import Points, round_points

# "17.5", "-2 pts", "80%" or "'+2". A spreadsheet keeps a leading + only after ' or =.
_AMOUNT_PATTERN = re.compile(
    r"['=]? *(?P<sign>[-+−]?) *(?P<number>.*?) *(?P<unit>%|points?|pts?|)", re.IGNORECASE
)


class Amount(NamedTuple):
    """A number of points that replaces a score or, if `is_change`, is added to it."""

    points: float
    is_change: bool
    is_bare_number: bool = False  # It has no sign or unit, so it may be a change that lost its +.

    def apply_to_score(self, score: float, max_score: float) -> Points:
        """Return the overridden `score`. A change stops at 0 and at `max_score`."""
        if not self.is_change:
            return round_points(self.points)
        return round_points(min(max(score + self.points, 0), max_score))

    def add_change(self, change: Amount, max_score: float) -> Amount:
        """Return the amount whose effect is this one's, followed by that of `change`."""
        if self.is_change:
            return Amount(self.points + change.points, is_change=True)
        return self._replace(points=change.apply_to_score(self.points, max_score))


def parse_amount(cell: str, max_points: float, *, subject: str) -> Amount | None:
    """Return the amount in `cell`, or None if it is empty. A UserError starts with `subject`."""
    if not cell:
        return None
    match = _AMOUNT_PATTERN.fullmatch(cell)
    sign, number_text, unit = match.groups() if match else ("", "", "")
    points = parse_number(number_text)
    if points is None or points > (100 if unit == "%" else max_points):
        raise UserError(
            f"{subject} is {cell!r}. Write a number from 0 to {max_points}, a change such as +2 "
            "or -2, or a percentage such as 80%."
        )
    if unit == "%":
        points = points * max_points / 100
    if sign in ("-", "−"):
        points = -points
    return Amount(points, is_change=bool(sign), is_bare_number=not sign and not unit)
