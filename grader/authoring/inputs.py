"""Selects the inputs of a check: its fixed examples, and generated inputs that are new or kept."""

import hashlib
import zlib
from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from grader.answer_key.migrations import compute_legacy_fingerprint, is_legacy_check
from grader.authoring.function_spec import FunctionSpec
from grader.authoring.generators import (
    DEFAULT_HYPOTHESIS_INPUT_COUNT,
    GeneratorSample,
    generate_inputs,
    sample_generator,
)
from grader.authoring.specs import CheckSpec, Long
from grader.models.answer_key import AnswerKey, BuildRequest, Check, Exercise, TestCase
from grader.models.tables import Table
from grader.models.values import (
    Argument,
    Array,
    AxesPlaceholder,
    Formula,
    count_elements,
    encode_argument,
)
from grader.reporting.value_formatting import MAX_DISPLAYED_ELEMENTS

_SALT_SHIFT_BITS = 96  # Puts a check's salt above the bits of the key's seed.
_FINGERPRINT_LENGTH = 16  # Hexadecimal digits.


class CheckInputs(NamedTuple):
    """The cases of a check, and the fingerprint of its generator."""

    cases: list[TestCase]  # Without expected values.
    fingerprint: str


def select_inputs(
    spec: FunctionSpec, check: CheckSpec, *, exercise: Exercise, request: BuildRequest
) -> CheckInputs:
    """Return the current examples of `check`, with its stored or newly generated inputs."""
    examples = [_convert_to_case(example) for example in check.examples]
    sample = GeneratorSample([], uses_hypothesis=False)
    if check.generator:
        sample = sample_generator(
            check.generator, count=check.input_count, uses_integers=check.uses_integers
        )
    sample_cases = _convert_generated_inputs(sample.inputs)
    fingerprint = _compute_fingerprint(sample_cases, check.input_count)

    stored_check = None
    if request.previous_key:
        legacy_fingerprint = compute_legacy_fingerprint(_sort_cases(examples + sample_cases))
        stored_check = _find_reusable_check(
            request.previous_key,
            spec=spec,
            check=check,
            exercise=exercise,
            examples=examples,
            fingerprints={fingerprint, legacy_fingerprint},
            uses_hypothesis=sample.uses_hypothesis,
        )
    if stored_check:
        generated_cases = _get_generated_cases(stored_check, examples)
    else:
        generated_cases = _generate_cases(spec, check, request.seed)
    return CheckInputs(_sort_cases(examples + generated_cases), fingerprint)


def sample_inputs(check: CheckSpec, count: int) -> list[list[Argument]]:
    """Return about `count` inputs of `check`, which are not large and do not depend on the seed."""
    assert check.generator
    sample = sample_generator(check.generator, count=count, uses_integers=check.uses_integers)
    return [case.args for case in map(_convert_to_case, sample.inputs) if not case.exceeded_size]


def _generate_cases(spec: FunctionSpec, check: CheckSpec, key_seed: int) -> list[TestCase]:
    """Return new cases for `check`, from `key_seed` and a salt that differs for each check."""
    if not check.generator:
        return []
    salt = zlib.crc32(f"{spec.name}:{spec.checks.index(check)}".encode())
    inputs = generate_inputs(
        check.generator,
        count=check.input_count,
        seed=key_seed + (salt << _SALT_SHIFT_BITS),
        uses_integers=check.uses_integers,
    )
    return _convert_generated_inputs(inputs)


def _find_reusable_check(
    previous_key: AnswerKey,
    *,
    spec: FunctionSpec,
    check: CheckSpec,
    exercise: Exercise,
    examples: list[TestCase],
    fingerprints: set[str],
    uses_hypothesis: bool,
) -> Check | None:
    """Return the version of `check` in `previous_key`, unless its generator has changed since.

    `fingerprints` has the fingerprint of the current generator in each stored format. A check from
    release 0.2.0 has no usable one if its generator `uses_hypothesis`, so it is reused if it has
    the same fixed `examples`. Any check is reused if the source of `exercise` is unchanged.
    """
    stored_function = previous_key.find_function(spec.name)
    if stored_function is None:
        return None
    stored_check_by_id = {other.id: other for other in stored_function.checks}
    stored_check = stored_check_by_id.get(check.id)
    if stored_check is None:
        # The id defaults to the title, so this may be a check whose title was reworded.
        current_ids = {other.id for other in spec.checks}
        unmatched = (other for other in stored_function.checks if other.id not in current_ids)
        matches = (other for other in unmatched if other.input_fingerprint in fingerprints)
        return next(matches, None) if check.generator else None

    # A library upgrade can change a fingerprint, but only an edit changes the source digest.
    stored_digests = {other.source_digest for other in previous_key.exercises}
    if stored_check.input_fingerprint in fingerprints or exercise.source_digest in stored_digests:
        return stored_check
    if not is_legacy_check(stored_check):
        return None
    if not exercise.is_custom:  # The kit's checks have kept their meaning.
        return stored_check
    # A legacy fingerprint of Hypothesis inputs cannot be reproduced, but the examples can.
    if uses_hypothesis and _has_same_examples(stored_check, examples, check.input_count):
        return stored_check
    return None


def _has_same_examples(
    legacy_check: Check, examples: list[TestCase], input_count: int | None
) -> bool:
    """Return whether `legacy_check` has all `examples`, and at most `input_count` other cases."""
    generated_count = len(_get_generated_cases(legacy_check, examples))
    has_every_example = len(legacy_check.cases) - generated_count == len(examples)
    return has_every_example and generated_count <= (input_count or DEFAULT_HYPOTHESIS_INPUT_COUNT)


def _get_generated_cases(stored_check: Check, examples: list[TestCase]) -> list[TestCase]:
    """Return the generated cases of `stored_check`: if it is legacy, those not in `examples`."""
    if not is_legacy_check(stored_check):
        return [case for case in stored_check.cases if case.is_generated]
    # Compared as bytes, because 1 == 1.0 and nan != nan.
    unmatched_examples = [msgspec.msgpack.encode(example.args) for example in examples]
    generated_cases = []
    for case in stored_check.cases:
        encoded_args = msgspec.msgpack.encode(case.args)
        if encoded_args in unmatched_examples:
            unmatched_examples.remove(encoded_args)
        else:
            generated_cases.append(replace(case, is_generated=True))
    return generated_cases


def _convert_to_case(call_input: Any) -> TestCase:
    """Return the case for a tuple of arguments, a single argument, or a Long."""
    args, exceeded_size = call_input if isinstance(call_input, Long) else (call_input, 0)
    if not isinstance(args, tuple):
        args = (args,)
    return TestCase([encode_argument(argument) for argument in args], exceeded_size=exceeded_size)


def _convert_generated_inputs(inputs: Iterable[Any]) -> list[TestCase]:
    """Return the cases for `inputs`, marked as generated, smallest first."""
    cases = [replace(_convert_to_case(call_input), is_generated=True) for call_input in inputs]
    return sorted(cases, key=lambda case: count_elements(case.args))


def _sort_cases(cases: list[TestCase]) -> list[TestCase]:
    """Return `cases` with those that feedback can print first, and large ones last by size."""
    return sorted(
        cases,
        key=lambda case: (
            case.exceeded_size,
            count_elements(case.args) > 2 * MAX_DISPLAYED_ELEMENTS,
        ),
    )


def _compute_fingerprint(cases: list[TestCase], input_count: int | None) -> str:
    """Return a hash of `input_count` and the arguments of `cases`. Answer keys store it."""
    values = [input_count, [(_extract_values(case.args), case.exceeded_size) for case in cases]]
    return hashlib.sha256(msgspec.msgpack.encode(values)).hexdigest()[:_FINGERPRINT_LENGTH]


def _extract_values(argument: Any) -> Any:
    """Return the contents of an encoded `argument`, without any class or field name."""
    match argument:
        case Array(shape, data, is_integer):
            return shape, data, is_integer
        case Table(columns, index_levels, column_levels):
            return [column.cells for column in columns + index_levels + column_levels]
        case Formula(source):
            return source
        case AxesPlaceholder():
            return None
        case list():
            return [_extract_values(item) for item in argument]
    return argument
