"""Estimates how likely a variant is to lie on the way to a patch."""

import math

from grader.repair.fitness import RatedResult
from grader.repair.screening import Ratings

MAX_WEIGHT = 1  # That of the learner's own code.
MIN_WEIGHT = 0.01  # A variant below this is dropped.
_WEIGHT_DECAY_PER_COST = 1.3  # The factor for an edit is 1 at a cost of 1.
_REGRESSION_FACTOR = 0.04
_NO_PROGRESS_FACTOR = 0.08
_FACTOR_PER_PROGRESS = 3
_BROKEN_CASE_FACTOR = 1.5  # An edit that corrects a fault seldom makes a passing case fail.
# Almost any edit of the line that raised avoids the error, so a value gains only what exceeds this.
_ERROR_FITNESS = 0.25
_MIN_ERROR_GAIN = 0.05  # For getting past an error, to a value or to a later error.


def compute_weight(parent_weight: float, edit_cost: float, progress: float) -> float:
    """Return the weight of a variant that an edit of `edit_cost` makes of its parent."""
    cost_factor = math.exp(_WEIGHT_DECAY_PER_COST * (1 - edit_cost))
    progress_factor = _NO_PROGRESS_FACTOR + _FACTOR_PER_PROGRESS * progress
    if progress < 0:
        progress_factor = _REGRESSION_FACTOR
    return min(math.sqrt(parent_weight) * cost_factor * progress_factor, MAX_WEIGHT)


def compute_progress(ratings: Ratings, earlier_ratings: Ratings) -> float:
    """Return the fraction of the missing fitness that `ratings` gain, on the shared cases."""
    gain = 0.0
    missing_fitness = 0.0
    for case, rated in ratings.items():
        if earlier := earlier_ratings.get(case):
            gain += _compute_gain(rated, earlier)
            missing_fitness += 1 - earlier.fitness
    return gain / missing_fitness if missing_fitness > 0 else 0


def _compute_gain(rated: RatedResult, earlier: RatedResult) -> float:
    if earlier.is_correct:
        return _BROKEN_CASE_FACTOR * (rated.fitness - earlier.fitness)
    if rated.is_correct or not earlier.call_result.error:
        return rated.fitness - earlier.fitness
    if not rated.call_result.error:
        return max(rated.fitness - _ERROR_FITNESS, _MIN_ERROR_GAIN)
    return _MIN_ERROR_GAIN if _is_later_error(rated, earlier) else 0


def _is_later_error(rated: RatedResult, earlier: RatedResult) -> bool:
    """Return whether the first call, which raised like the second, got further than it."""
    result = rated.call_result
    earlier_result = earlier.call_result
    if not (result.error and earlier_result.error) or rated.has_reached_line_limit:
        return False
    if result.error.frames and earlier_result.error.frames:  # Only syntax errors have them here.
        return result.error.frames[0].first_line > earlier_result.error.frames[0].first_line
    return result.executed_line_count > earlier_result.executed_line_count or (
        earlier_result.error.exception_type == "NameError" and result.error != earlier_result.error
    )
