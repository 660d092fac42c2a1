"""Runs the input generators of checks, with NumPy's random numbers or with Hypothesis."""

__lazy_modules__ = ["hypothesis"]  # Slow to import, and many courses do not use it.

import inspect
from collections.abc import Callable, Iterable
from contextlib import suppress
from random import Random
from typing import Any, NamedTuple

import hypothesis
import numpy as np

from grader.authoring.errors import CourseDefinitionError
from grader.paths import get_cache_directory

# Returns one input: a tuple of arguments, a single argument, or a Long.
type InputGenerator = Callable[[Draw], Any]

DEFAULT_NUMPY_INPUT_COUNT = 5
DEFAULT_HYPOTHESIS_INPUT_COUNT = 25  # Hypothesis spends its first draws on the simplest values.
_MAX_DRAWS_PER_INPUT = 1000
_MIN_ELEMENT_MAGNITUDE = 0.55  # Does not round to zero, even as an integer.
_FINGERPRINT_SAMPLE_COUNT = 100
_FINGERPRINT_BUFFER_BYTES = 8192


class GeneratorSample(NamedTuple):
    """Inputs that do not depend on the key's seed, from which a fingerprint is computed."""

    inputs: list[Any]
    uses_hypothesis: bool


class _InputRejected(Exception):
    """The condition of `Draw.require` is false."""


class _HypothesisRequired(Exception):
    """The generator draws from a strategy, so it must run again in a Hypothesis test."""


class Draw:
    """The argument of an input generator. Its names are a released interface.

    Call it with a Hypothesis strategy, or use its methods, whose short decimals read well in
    feedback. If `whole` is true, `number` and `array` return integers.
    """

    def __init__(
        self,
        random: np.random.Generator,
        whole: bool,
        hypothesis_data: hypothesis.strategies.DataObject | None = None,
    ) -> None:
        self.random = random
        self.whole = whole
        self._hypothesis_data = hypothesis_data

    def __call__[T](self, strategy: hypothesis.strategies.SearchStrategy[T]) -> T:
        if self._hypothesis_data is None:
            raise _HypothesisRequired
        return self._hypothesis_data.draw(strategy)

    def integer(self, low: int, high: int) -> int:
        """Return an integer from `low` to `high`, inclusive."""
        if low > high:
            raise CourseDefinitionError(f"the range from {low} to {high} is empty. Swap its ends.")
        return int(self.random.integers(low, high + 1))

    def choice[T](self, *options: T) -> T:
        """Return one of the arguments."""
        if not options or (len(options) == 1 and isinstance(options[0], Iterable)):
            raise CourseDefinitionError(
                "draw.choice takes each option as an argument of its own. Write "
                'draw.choice("a", "b"), or for a list, draw.choice(*options).'
            )
        return options[self.integer(0, len(options) - 1)]

    def fraction(self, low: float, high: float, digits: int = 2) -> float:
        """Return a float from `low` to `high` with `digits` decimals, even if `whole` is true."""
        scale = 10**digits
        return self.integer(round(low * scale), round(high * scale)) / scale

    def number(self, low: float, high: float, digits: int = 2) -> float:
        """Return a `fraction`, rounded to an integer if `whole` is true."""
        value = self.fraction(low, high, digits)
        return round(value) if self.whole else value

    def array(self, *shape: int, size: float = 3) -> np.ndarray:
        """Return an array of `shape`, whose elements have one decimal and a magnitude up to `size`.

        No element is zero, so every term of a formula affects the result.
        """
        if not all(isinstance(length, int | np.integer) for length in shape):
            raise CourseDefinitionError(
                "draw.array takes each size as an integer argument, as in draw.array(3, 2)."
            )
        signs = self.random.choice([-1, 1], shape)
        values = signs * self.random.uniform(_MIN_ELEMENT_MAGNITUDE, size, shape)
        return np.asarray(values.round().astype(np.int64) if self.whole else values.round(1))

    def require(self, condition: object) -> None:
        """Reject this input and generate another, unless `condition` is true."""
        if not condition:
            raise _InputRejected


def require_valid_generator(generator: InputGenerator) -> None:
    """Raise unless `generator` takes a Draw, and returns its result."""
    try:
        inspect.signature(generator).bind("draw")
    except TypeError:
        raise CourseDefinitionError(
            f"a check's function takes one parameter. Write: def {generator.__name__}(draw):"
        ) from None
    if inspect.isgeneratorfunction(generator):
        raise CourseDefinitionError("a check's function makes one call. Use return, not yield.")


def generate_inputs(
    generator: InputGenerator, *, count: int | None, seed: int, uses_integers: bool
) -> list[Any]:
    """Return `count` results of `generator`, or the default number if `count` is None.

    There are fewer if `generator` rejects nearly every input.
    """
    draw = Draw(np.random.default_rng(seed), uses_integers)
    try:
        return _generate_with_numpy(generator, count, draw)
    except _HypothesisRequired:
        test, inputs = _build_hypothesis_test(generator, count, draw)
        with suppress(hypothesis.errors.Unsatisfiable):
            hypothesis.seed(seed)(test)()
        return inputs


def sample_generator(
    generator: InputGenerator, *, count: int | None, uses_integers: bool
) -> GeneratorSample:
    """Return inputs that depend only on the distribution of `generator`, for a fingerprint.

    A seeded Hypothesis run also draws constants from the source of every local module, so an edit
    anywhere would change it. `fuzz_one_input` reads nothing but the bytes that it is given.
    """
    draw = Draw(np.random.default_rng(0), uses_integers)
    try:
        return GeneratorSample(_generate_with_numpy(generator, count, draw), uses_hypothesis=False)
    except _HypothesisRequired:
        test, inputs = _build_hypothesis_test(generator, count, draw)
        for seed in range(_FINGERPRINT_SAMPLE_COUNT):
            test.hypothesis.fuzz_one_input(Random(seed).randbytes(_FINGERPRINT_BUFFER_BYTES))
        return GeneratorSample(inputs, uses_hypothesis=True)


def _generate_with_numpy(generator: InputGenerator, count: int | None, draw: Draw) -> list[Any]:
    inputs = []
    input_count = DEFAULT_NUMPY_INPUT_COUNT if count is None else count
    for _ in range(_MAX_DRAWS_PER_INPUT * input_count):
        with suppress(_InputRejected):
            # A copy, because a generator may assign to `draw.whole`.
            inputs.append(generator(Draw(draw.random, draw.whole)))
        if len(inputs) == input_count:
            break
    return inputs


def _build_hypothesis_test(
    generator: InputGenerator, count: int | None, draw: Draw
) -> tuple[Any, list[Any]]:
    """Return a Hypothesis test, and the list to which it appends each result of `generator`."""
    hypothesis.configuration.set_hypothesis_home_dir(get_cache_directory() / "hypothesis")
    inputs: list[Any] = []

    @hypothesis.settings(
        max_examples=count or DEFAULT_HYPOTHESIS_INPUT_COUNT,
        derandomize=False,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(hypothesis.strategies.data())
    def collect_input(data: Any) -> None:
        try:
            inputs.append(generator(Draw(draw.random, draw.whole, data)))
        except _InputRejected:
            hypothesis.reject()

    return collect_input, inputs
