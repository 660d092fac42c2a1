"""Which inputs a check gets, and when it keeps those of a previous key."""

from msgspec.structs import replace

from grader.authoring import Long
from grader.authoring.function_spec import FunctionSpec
from grader.authoring.inputs import select_inputs
from grader.models.answer_key import (
    AnswerKey,
    BuildRequest,
    Check,
    Exercise,
    GradedFunction,
    Limits,
)

EXERCISE = Exercise(
    "ex10_a",
    title="a",
    is_core=False,
    function_names=["double"],
    imports=[],
    is_custom=True,
    source_digest="original",
)
EDITED_EXERCISE = replace(EXERCISE, source_digest="edited")


def draw_large_integer(draw):
    return draw.integer(1000, 10**6)


def draw_negative_integer(draw):
    return draw.integer(-(10**6), -1000)


def build_spec(*examples, generator=draw_large_integer, title="doubles"):
    spec = FunctionSpec(name="double", points=1, reference=lambda value: 2 * value, location="")
    spec.check(*examples, title=title, count=3)(generator)
    return spec


def select_check_inputs(spec, *, seed, previous_key=None, exercise=EXERCISE):
    request = BuildRequest(
        seed,
        fingerprint="",
        course_directory=None,
        limits=Limits(),
        should_validate=False,
        previous_key=previous_key,
    )
    return select_inputs(spec, spec.checks[0], exercise=exercise, request=request)


def build_previous_key(inputs):
    """Return a key whose only check, "doubles", has `inputs`."""
    check = Check(
        "doubles", "doubles", weight=1, cases=inputs.cases, input_fingerprint=inputs.fingerprint
    )
    function = GradedFunction("double", "ex10_a", points=1, parameters=[], checks=[check], hints=())
    return AnswerKey(
        format=3,
        seed=1,
        fingerprint="",
        title="",
        exercises=[EXERCISE],
        functions=[function],
        final_checks=[],
        references={},
    )


def reselect_after_edit(original_inputs, edited_spec):
    previous_key = build_previous_key(original_inputs)
    return select_check_inputs(
        edited_spec, seed=2, previous_key=previous_key, exercise=EDITED_EXERCISE
    )


def test_examples_come_first_and_large_cases_last_by_size():
    spec = build_spec(Long((500,), past=499), Long((50,), past=49), 7)
    cases = select_check_inputs(spec, seed=1).cases
    assert [case.is_generated for case in cases] == [False, True, True, True, False, False]
    assert [case.args for case in cases if not case.is_generated] == [[7], [50], [500]]
    assert [case.exceeded_size for case in cases[-2:]] == [49, 499]


def test_fingerprint_depends_on_the_generator_but_not_on_the_seed_or_examples():
    fingerprint = select_check_inputs(build_spec(), seed=1).fingerprint
    assert select_check_inputs(build_spec(7), seed=2).fingerprint == fingerprint
    edited_spec = build_spec(generator=draw_negative_integer)
    assert select_check_inputs(edited_spec, seed=1).fingerprint != fingerprint


def test_checks_with_the_same_generator_get_different_inputs():
    spec = build_spec()
    first_cases = select_check_inputs(spec, seed=1).cases
    spec.name = "triple"
    assert select_check_inputs(spec, seed=1).cases != first_cases


def test_changed_example_is_replaced_and_generated_inputs_are_kept():
    original_inputs = select_check_inputs(build_spec(7), seed=1)
    cases = reselect_after_edit(original_inputs, build_spec(8)).cases
    assert cases[0].args == [8]
    assert cases[1:] == original_inputs.cases[1:]


def test_reworded_check_keeps_its_inputs():
    original_inputs = select_check_inputs(build_spec(), seed=1)
    assert reselect_after_edit(original_inputs, build_spec(title="twice")) == original_inputs


def test_changed_generator_gets_new_inputs():
    original_inputs = select_check_inputs(build_spec(), seed=1)
    edited_spec = build_spec(generator=draw_negative_integer)
    cases = reselect_after_edit(original_inputs, edited_spec).cases
    assert [case.args[0] < 0 for case in cases] == [True] * 3
