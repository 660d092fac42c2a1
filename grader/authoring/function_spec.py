"""FunctionSpec, whose methods add checks, known mistakes and plots to a declared function.

Their names and keywords are a released interface, documented in docs/authoring-reference.md.
"""

import inspect
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from typing import Any

from grader.authoring import scenarios
from grader.authoring.advice import (
    collapse_whitespace,
    convert_to_advice_id,
    resolve_advice,
    resolve_mistake_advice,
)
from grader.authoring.arguments import (
    Count,
    MaxError,
    Seconds,
    Weight,
    validate_arguments,
)
from grader.authoring.call_site import get_call_site
from grader.authoring.comparison_options import ComparisonOptions
from grader.authoring.errors import CourseDefinitionError, get_definition_location
from grader.authoring.generators import InputGenerator, require_valid_generator
from grader.authoring.specs import Aspect, CheckSpec, MistakeSpec, PictureSpec, Variant
from grader.models.answer_key import VariableRule
from grader.models.call_result import PlotSeries
from grader.models.code_rules import ForbiddenName

# Answer keys store these ids, so they must not follow the titles.
_KEEPS_ARGUMENTS_ID = "leaves its arguments unchanged"
_TAKES_INTEGERS_ID = "works on integers"


@dataclass(eq=False, kw_only=True)
class FunctionSpec:
    """The declaration of a graded function or a final check. Calling it calls `reference`."""

    name: str
    points: float
    reference: Variant  # Computes the expected results.
    location: str  # "FILE:LINE", for error messages.
    hints: tuple[str, ...] = ()
    idea: str = ""  # The explanation shown with the solution. Files in checks/ assign to it.
    history_variable: str | None = None
    driver: Variant | None = None  # Only a final check has one.
    solution_class: type | None = None  # Only a class or a method has one.
    variable: VariableRule | None = None  # Only a variable has one.
    comparison: ComparisonOptions = field(default_factory=ComparisonOptions)
    validator_function: Variant | None = None
    forbidden_names: list[ForbiddenName] = field(default_factory=list)
    vectorized: bool | Iterable[str] = False
    vectorized_weight: float = 1
    checks: list[CheckSpec] = field(default_factory=list)
    mistakes: list[MistakeSpec] = field(default_factory=list)
    pictures: list[PictureSpec] = field(default_factory=list)

    # A forwarding method would double the time of a short function, which mistakes call in loops.
    __call__ = property(attrgetter("reference"))

    @property
    def model(self) -> Variant:
        """The name of `reference` in instructors' copies of the checks of release 0.2.0."""
        return self.reference

    @validate_arguments
    def scenario(self, scenario: Variant) -> Variant:
        """Set what the test cases of a class or a method call, and return `scenario`.

        It takes the class and then a check's arguments. It constructs an instance, calls its
        methods, and returns the values to compare. Learners see its body as the failing call.
        """
        if self.solution_class is None:
            raise CourseDefinitionError(
                f"{self.name} is not a class or a method, so its checks call it directly. Remove "
                "this scenario."
            )
        if inspect.ismethod(self.reference):
            raise CourseDefinitionError(
                f"{self.name} has a scenario already. Let one scenario choose by an argument."
            )
        self.reference = scenarios.bind_scenario(scenario, self.solution_class)
        return scenario

    @validate_arguments
    def check(
        self,
        *examples: Any,
        id: str = "",
        title: str = "",
        advice: str = "",
        weight: Weight = 1,
        count: Count | None = None,
        aspect: Aspect = "value",
        head: int | None = None,
        timeout: Seconds | None = None,
        rtol: MaxError | None = None,
        atol: MaxError | None = None,
        strict_types: bool | None = None,
        special: bool = False,
        whole: bool = False,
        guards_arguments: bool = False,
    ) -> Callable[..., Any]:
        """Return a decorator that adds a check, on `examples` and on generated inputs.

        The decorated generator takes a Draw, and returns one input. The first paragraph of its
        docstring is the check's title. A second paragraph is advice, in the format of a mistake's.

        Args:
            examples: Fixed inputs: each a tuple of arguments, a single argument, or a Long.
            id: Identifies the check in stored keys and results. Defaults to the title.
            title: Replaces the whole docstring.
            advice: The id of the advice to show if this is the first check to fail. It names the
                docstring's second paragraph, or else refers to existing advice.
            weight: The check's share of the function's points, relative to its other checks.
            count: The number of inputs to generate. Defaults to 5, or 25 with Hypothesis.
            aspect: The field to compare, if the reference returns a Drawing.
            head: Compare the result's length, but only this many leading elements.
            timeout: The CPU seconds for all its cases together, if it needs more than the setting
                `cpu_seconds`.
            rtol: Replaces the function's, for this check. So do `atol` and `strict_types`.
            special: The inputs are ordinary ones but for one property, such as their scale.
            whole: `draw.number` and `draw.array` return integers.
            guards_arguments: The check also fails if any call mutates an argument.
        """
        if len(examples) == 1 and inspect.isfunction(examples[0]):  # Used without parentheses.
            return self.check()(examples[0])
        comparison = ComparisonOptions(rtol, atol, strict_types)

        def add_check(generator: InputGenerator) -> InputGenerator:
            require_valid_generator(generator)
            check_title, advice_text = (title, "") if title else _parse_check_docstring(generator)
            check = CheckSpec(
                id=id or check_title,
                title=check_title,
                location=get_definition_location(generator),
                examples=examples,
                generator=generator,
                input_count=count,
                uses_integers=whole,
                weight=weight,
                aspect=aspect,
                compared_length=head,
                timeout_seconds=timeout,
                is_edge_case=special,
                forbids_mutation=guards_arguments,
                comparison=comparison,
            )
            if advice or advice_text:
                check.advice = resolve_advice(advice or generator.__name__, advice_text)
            self._append_check(check)
            return generator

        return add_check

    @validate_arguments
    def holds(
        self,
        title: str,
        *examples: Any,
        id: str = "",
        advice: str = "",
        weight: Weight = 1,
        aspect: Aspect = "value",
        head: int | None = None,
        timeout: Seconds | None = None,
        rtol: MaxError | None = None,
        atol: MaxError | None = None,
        strict_types: bool | None = None,
    ) -> None:
        """Add a check on fixed `examples` only, such as edge cases. See `check` for the options.

        The examples are public, so it earns points only beside a check with generated inputs.
        """
        if not examples:
            raise CourseDefinitionError(
                'holds() needs calls after its title: holds("title", (1, 2)).'
            )
        # These checks may share a title, so a repeated default id is numbered.
        repeat_count = sum(other.title == title for other in self.checks)
        default_id = f"{title} ({repeat_count + 1})" if repeat_count else title
        check = CheckSpec(
            id=id or default_id,
            title=title,
            location=get_call_site().location,
            examples=examples,
            weight=weight,
            aspect=aspect,
            compared_length=head,
            timeout_seconds=timeout,
            advice=resolve_advice(advice) if advice else None,
            is_edge_case=True,
            comparison=ComparisonOptions(rtol, atol, strict_types),
        )
        self._append_check(check)

    @validate_arguments
    def keeps_arguments(self, generator: InputGenerator, aspect: Aspect = "value") -> None:
        """Add a check that no argument is mutated, on inputs from `generator`."""
        self.check(
            id=_KEEPS_ARGUMENTS_ID,
            title="leaves its arguments unchanged",
            count=2,
            aspect=aspect,
            guards_arguments=True,
        )(generator)

    @validate_arguments
    def takes_integers(self, generator: InputGenerator, aspect: Aspect = "value") -> None:
        """Add a check on inputs from `generator` whose numbers and arrays are integers."""
        self.check(
            id=_TAKES_INTEGERS_ID,
            title="works on integers",
            advice="wrong-on-integers",
            count=4,
            aspect=aspect,
            special=True,
            whole=True,
        )(generator)

    @validate_arguments
    def varies(self, generator: InputGenerator, weight: Weight = 1) -> None:
        """Add a check that repeating one call from `generator` gives different results."""
        self.check(title="uses random numbers", weight=weight, count=1)(generator)
        self.checks[-1].requires_variation = True

    def validator(self, validate: Variant | None = None) -> Callable[..., Any]:
        """Judge every result by the asserts in `validate`, in place of the comparison.

        It is called with the result, in the solution's types, and then with every argument. The
        message of a failed assert is the feedback.
        """
        if validate is None:  # Used with parentheses.
            return self.validator
        if not inspect.isfunction(validate) or validate.__name__ == "<lambda>":
            raise CourseDefinitionError(
                "a validator must be a def. Put @NAME.validator above one that uses asserts."
            )
        if self.validator_function:
            raise CourseDefinitionError(
                f"{self.name} already has a validator. Put all its asserts in one function."
            )
        self.validator_function = validate
        return validate

    @validate_arguments
    def mistake(
        self, wrong: Variant | None = None, through: Variant | None = None, *, id: str = ""
    ) -> Variant:
        """Add a known mistake, and return `wrong`. Without `wrong`, return a decorator that does.

        Args:
            wrong: An incorrect implementation, called with every argument. Its docstring is its
                advice: a sentence that follows the function's name, then one hint per line. With
                no docstring it takes the advice of an earlier mistake with the same id, and with
                no hints, those of the previous mistake. For a method, it may be a wrong method that
                takes `self`, or a class with wrong methods.
            through: Adapts another function's mistake. It is called as `through(wrong, *args)`.
            id: Identifies the mistake in stored keys and results. Defaults to the name of `wrong`.
        """
        if wrong is None:
            return partial(self.mistake, through=through, id=id)
        previous_hints = self.mistakes[-1].advice.hints if self.mistakes else ()
        advice = resolve_mistake_advice(wrong, id, previous_hints)
        variants: list[Variant] = [partial(through, wrong) if through else wrong]
        if self.solution_class and not through:
            variants = scenarios.adapt_mistake(
                wrong, self.name, self.solution_class, lambda: self.reference
            )
        self.mistakes += [MistakeSpec(advice, variant) for variant in variants]
        return wrong

    @validate_arguments
    def inherits(self, helper: FunctionSpec, *mistake_ids: str) -> None:
        """Add mistakes of `helper`, which the reference calls, for learners who inline it."""
        mistake_by_id = {mistake.advice.id: mistake for mistake in helper.mistakes}
        for mistake_id in map(convert_to_advice_id, mistake_ids):
            if mistake_id not in mistake_by_id:
                raise CourseDefinitionError(
                    f"{helper.name} has no mistake called {mistake_id}. "
                    "Remove that id from this call."
                )
            advice, helper_variant = mistake_by_id[mistake_id]
            variant = _substitute_helper(self.reference, helper, helper_variant)
            self.mistakes.append(MistakeSpec(advice, variant))

    @validate_arguments
    def picture(
        self,
        x: str = "x",
        y: str = "y",
        backdrop: Iterable[PlotSeries] = (),
        *,
        frame: tuple[float, float, float, float] | None = None,
        square: bool = False,
        logarithmic: bool = False,
        **range_by_option: tuple[float, float],
    ) -> Callable[..., Any]:
        """Return a decorator that adds a plot.

        The decorated function runs with the learner's functions, and yields results of `mark`.
        Its docstring is the title, and its parameters are the plot's options.

        Args:
            x: The label of the x axis.
            y: The label of the y axis.
            backdrop: Series that are drawn behind the yielded ones.
            frame: The axis limits: left, right, bottom and top.
            square: Both axes have the same scale.
            logarithmic: The y axis is logarithmic.
            range_by_option: The (minimum, maximum) of each parameter of the decorated function.
        """

        def add_picture(draw: Callable[..., Any]) -> Callable[..., Any]:
            picture = PictureSpec(
                draw=draw,
                axis_labels=(x, y),
                background_series=list(backdrop),
                range_by_option=range_by_option,
                axis_limits=frame,
                has_equal_aspect=square,
                is_logarithmic=logarithmic,
            )
            self.pictures.append(picture)
            return draw

        return add_picture

    def _append_check(self, check: CheckSpec) -> None:
        if any(check.id == other.id for other in self.checks):
            raise CourseDefinitionError(
                f"two checks of {self.name} have the id {check.id!r}. Reword one, or give it an id."
            )
        self.checks.append(check)


def _parse_check_docstring(generator: InputGenerator) -> tuple[str, str]:
    """Return the title and the advice text. The title defaults to the name of `generator`."""
    first_paragraph, _, advice_text = (inspect.getdoc(generator) or "").partition("\n\n")
    title = collapse_whitespace(first_paragraph) or generator.__name__.replace("_", " ")
    return title, advice_text


def _substitute_helper(
    reference: Variant, helper: FunctionSpec, helper_variant: Variant
) -> Variant:
    """Return a variant that runs `reference` with `helper_variant` in place of `helper`."""
    helper_reference = helper.reference
    namespace = reference.__globals__
    if inspect.ismethod(reference):  # A scenario, whose class calls the helper.
        namespace = vars(sys.modules[reference.__self__.__module__])
    helper_names = [name for name, value in namespace.items() if value is helper_reference]

    def bind_helper(implementation: Variant) -> None:
        helper.reference = implementation
        for name in helper_names:
            namespace[name] = implementation

    def call_helper_variant(*args: Any) -> Any:
        bind_helper(helper_reference)  # The variant may call the correct helper.
        try:
            return helper_variant(*args)
        finally:
            bind_helper(call_helper_variant)

    def call_reference(*args: Any) -> Any:
        bind_helper(call_helper_variant)
        try:
            return reference(*args)
        finally:
            bind_helper(helper_reference)

    return call_reference
