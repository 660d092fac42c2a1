"""The options `rtol`, `atol` and `strict_types`, of a function or of one of its checks."""

from typing import NamedTuple

from grader.comparison.values import ABSOLUTE_TOLERANCE, RELATIVE_TOLERANCE
from grader.models.answer_key import Tolerance


class ComparisonOptions(NamedTuple):
    """How a result is compared with the solution's. None is an option that was not given."""

    rtol: float | None = None
    atol: float | None = None
    strict_types: bool | None = None

    @property
    def tolerance(self) -> Tolerance | None:
        if self.rtol is None and self.atol is None:
            return None
        return Tolerance(
            relative=RELATIVE_TOLERANCE if self.rtol is None else float(self.rtol),
            absolute=ABSOLUTE_TOLERANCE if self.atol is None else float(self.atol),
        )

    def apply_defaults(self, defaults: ComparisonOptions) -> ComparisonOptions:
        """Return these options, with each one that was not given taken from `defaults`."""
        given = {name: value for name, value in self._asdict().items() if value is not None}
        return defaults._replace(**given)
