"""Finds a numeric relation between actual and expected arrays that holds on every call."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from grader.comparison.values import compare_elements, get_max_magnitude
from grader.diagnosis.messages import Diagnosis, build_diagnosis
from grader.repair.findings import quote_code

MIN_SAMPLE_COUNT = 3  # Fewer calls could fit a pattern by chance.
_MAX_ROUNDED_DIGITS = 6
_MAX_ROUNDING_ERROR = 0.51  # In units of the last digit.
_SLIGHTLY_OFF_TOLERANCE_MULTIPLIER = 1e3
_MIN_NONZERO_MAGNITUDE = 1e-6  # A smaller expected value does not determine a factor.
_MIN_FACTOR_DEVIATION = 1e-4  # A constant factor closer to 1 is not reported as a factor.
_MAX_DISPLAYED_DENOMINATOR = 12


class Sample(NamedTuple):
    """One array that a call returned, and the expected array of the same shape."""

    actual: np.ndarray
    expected: np.ndarray
    # Of the call's first argument, if that is an array or a list.
    input_shape: tuple[int, ...] = ()


class _SizeTerm(NamedTuple):
    """A factor that depends on the input's shape (m, n): m ** row_power * n ** column_power."""

    text: str
    row_power: int = 0
    column_power: int = 0

    def compute_value(self, input_shape: tuple[int, ...]) -> float:
        powers = (self.row_power, self.column_power)
        return math.prod(size**power for size, power in zip(input_shape, powers, strict=False))

    def is_determined_by(self, input_shapes: list[tuple[int, ...]]) -> bool:
        """Return whether each size in the term varies, so that no constant could stand for it."""
        return all(
            all(len(shape) > axis and shape[axis] for shape in input_shapes)
            and len({shape[axis] for shape in input_shapes}) > 1
            for axis, power in enumerate((self.row_power, self.column_power))
            if power
        )


_NO_SIZE_TERM = _SizeTerm("")
_SIZE_TERMS = [
    _SizeTerm("m", row_power=1),
    _SizeTerm("1/m", row_power=-1),
    _SizeTerm("n", column_power=1),
    _SizeTerm("1/n", column_power=-1),
    _SizeTerm("m/n", row_power=1, column_power=-1),
    _SizeTerm("m**2", row_power=2),
]


class _Factor(NamedTuple):
    """The relation `actual == constant * size_term * expected`."""

    constant: float
    size_term: _SizeTerm


def diagnose_relation(
    samples: list[Sample], subject: str = "the result", first_parameter: str = ""
) -> Diagnosis | None:
    """Return the first relation that holds for all `samples`, such as a factor or an offset.

    The detail calls the actual value `subject`, and the input `first_parameter`.
    """
    # A correct sample fits any relation that is close to equality, and a repeated one adds nothing.
    wrong_samples = [sample for sample in samples if not is_matching([sample])]
    if _count_distinct([sample.expected for sample in wrong_samples]) < MIN_SAMPLE_COUNT:
        return None
    subject = f"{subject[0].upper()}{subject[1:]}"
    if factor := _find_factor(samples, wrong_samples):
        return _diagnose_factor(factor, subject, _describe_sizes(factor, samples, first_parameter))
    smallest = min(wrong_samples, key=lambda sample: get_max_magnitude(sample.expected))
    offset = float((smallest.actual - smallest.expected).flat[0])
    if np.isfinite(offset) and _is_transformed(samples, lambda expected: expected + offset):
        direction = "high" if offset > 0 else "low"
        detail = f"{subject} is too {direction} by {abs(offset):.6g}."
        return build_diagnosis("constant-offset", detail)
    if _is_permuted(samples):
        return build_diagnosis("entries-out-of-order")
    if _is_rounded(samples):
        return build_diagnosis("rounded")
    if _is_slightly_off(samples):
        return build_diagnosis("slightly-off")
    return None


def is_matching(samples: list[Sample]) -> bool:
    """Return whether every sample's actual array is within tolerance of its expected array."""
    return all(compare_elements(sample.actual, sample.expected).all() for sample in samples)


def _count_distinct(arrays: list[np.ndarray]) -> int:
    return len({array.tobytes() for array in arrays})


def _find_factor(samples: list[Sample], wrong_samples: list[Sample]) -> _Factor | None:
    """Return the factor that turns every expected array into the actual one, if just one does."""
    nonzero_samples = [
        sample
        for sample in wrong_samples
        if get_max_magnitude(sample.expected) > _MIN_NONZERO_MAGNITUDE
    ]
    if _count_distinct([sample.expected for sample in nonzero_samples]) < MIN_SAMPLE_COUNT:
        return None
    if factor := _fit_factor(samples, nonzero_samples[0], _NO_SIZE_TERM):
        return factor if abs(factor.constant - 1) > _MIN_FACTOR_DEVIATION else None
    input_shapes = [sample.input_shape for sample in nonzero_samples]
    factors = [
        factor
        for size_term in _SIZE_TERMS
        if size_term.is_determined_by(input_shapes)
        and (factor := _fit_factor(samples, nonzero_samples[0], size_term))
    ]
    return factors[0] if len(factors) == 1 else None


def _fit_factor(samples: list[Sample], basis: Sample, size_term: _SizeTerm) -> _Factor | None:
    """Return the multiple of `size_term` that `basis` has, if all `samples` have it too."""
    index = abs(basis.expected).argmax()
    ratio = float(basis.actual.flat[index] / basis.expected.flat[index])
    # Ten significant digits remove the rounding error, so that -1 is recognized exactly.
    constant = float(f"{ratio / size_term.compute_value(basis.input_shape):.10g}")
    if constant == 0 or not np.isfinite(constant):
        return None
    factor = _Factor(constant, size_term)
    return factor if all(_has_factor(sample, factor) for sample in samples) else None


def _has_factor(sample: Sample, factor: _Factor) -> bool:
    if 0 in sample.input_shape and factor.size_term != _NO_SIZE_TERM:
        return is_matching([sample])  # The term may divide by that size.
    multiplier = factor.constant * factor.size_term.compute_value(sample.input_shape)
    return bool(compare_elements(sample.actual, multiplier * sample.expected).all())


def _diagnose_factor(factor: _Factor, subject: str, size_definitions: str) -> Diagnosis:
    if factor == _Factor(-1, _NO_SIZE_TERM):
        return build_diagnosis("flipped-sign")
    factor_text = _format_constant(factor.constant)
    if factor.size_term == _NO_SIZE_TERM:
        detail = f"{subject} is {factor_text} times the expected value."
        return build_diagnosis("constant-factor", detail)
    factor_text = f"{factor_text} * {factor.size_term.text}".removeprefix("1 * ")
    detail = f"{subject} is {factor_text} times the expected value, where {size_definitions}."
    return build_diagnosis("row-count-factor", detail)


def _describe_sizes(factor: _Factor, samples: list[Sample], parameter: str) -> str:
    """Return a clause that defines the m and the n in `factor`."""
    argument = quote_code(parameter) if parameter else "the first argument"
    definitions = []
    if factor.size_term.row_power:
        is_matrix = len(samples[0].input_shape) > 1
        definitions.append(f"m is the {'number of rows' if is_matrix else 'length'} of {argument}")
    if factor.size_term.column_power:
        definitions.append(f"n is the number of columns of {argument}")
    return " and ".join(definitions)


def _format_constant(constant: float) -> str:
    """Format `constant` as a simple fraction, such as 1/2, if it is one and is not very large."""
    fraction = Fraction(constant).limit_denominator(_MAX_DISPLAYED_DENOMINATOR)
    tolerance = 1e-7 * abs(constant)
    return str(fraction) if abs(fraction - constant) < tolerance < 1 else f"{constant:.6g}"


def _is_transformed(samples: list[Sample], transform: Callable[[np.ndarray], np.ndarray]) -> bool:
    """Return whether `actual == transform(expected)` for all `samples`."""
    return all(
        compare_elements(sample.actual, transform(sample.expected)).all() for sample in samples
    )


def _is_permuted(samples: list[Sample]) -> bool:
    return all(
        compare_elements(np.sort(sample.actual, None), np.sort(sample.expected, None)).all()
        for sample in samples
    )


def _is_rounded(samples: list[Sample]) -> bool:
    if _count_distinct([sample.actual for sample in samples]) < MIN_SAMPLE_COUNT:
        return False  # A constant 0 is the rounded form of every small number.
    if _is_transformed(samples, np.trunc) or _is_transformed(samples, np.floor):
        return True
    return any(
        all(_is_rounded_to(sample, digit_count) for sample in samples)
        for digit_count in range(_MAX_ROUNDED_DIGITS + 1)
    )


def _is_rounded_to(sample: Sample, digit_count: int) -> bool:
    if not np.array_equal(sample.actual, sample.actual.round(digit_count)):
        return False
    max_error = _MAX_ROUNDING_ERROR * 10.0**-digit_count
    return bool((abs(sample.actual - sample.expected) <= max_error).all())


def _is_slightly_off(samples: list[Sample]) -> bool:
    for sample in samples:
        scale = _SLIGHTLY_OFF_TOLERANCE_MULTIPLIER * get_max_magnitude(sample.expected)
        if not compare_elements(sample.actual, sample.expected, scale).all():
            return False
    return True
