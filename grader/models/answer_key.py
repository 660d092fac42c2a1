"""The answer key: everything that grading needs, as plain data.

`field(name=...)` gives the name under which a field is stored in key files.
"""

from typing import Literal

import numpy as np
from msgspec import Struct, field

from grader.models.call_result import PlotSeries
from grader.models.code_rules import CodeRules
from grader.models.grade import Points, round_points
from grader.models.result_types import ResultType
from grader.models.starter import Starter
from grader.models.values import Argument, Array, Value, contains_array

KEY_FORMAT = 3
DRIVER_FILENAME = "<checks>"  # With which a DriverScript is compiled.

MethodKind = Literal["instance", "property", "static"]  # A class method is called as a static one.
VariableKind = Literal["number", "text", "boolean"]


class Advice(Struct, frozen=True):
    """The message and the hints for one kind of mistake."""

    id: str  # The `mistake` field of results.json.
    summary: str = field(name="says")  # Completes a sentence that starts with the function's name.
    hints: tuple[str, ...]  # From the least specific to the most.


class Curve(Struct):
    """The graph of a polynomial."""

    coefficients: list[float]  # Highest power first.
    span: tuple[float, float]  # The minimum and the maximum x.


class ExpectedPlot(Struct, omit_defaults=True):
    """What a function that plots must draw. It may draw more."""

    curve: Curve | None = None
    points: Array | None = None  # Rows of (x, y).
    lines: Array | None = None  # Rows of (intercept, slope).


class Tolerance(Struct, frozen=True):
    """The `rtol` and the `atol` of a check, which apply to each element by itself."""

    relative: float
    absolute: float

    def compute_max_error(self, expected: np.ndarray) -> np.ndarray:
        """Return the largest accepted error for each element. It is 0 for inf and nan."""
        magnitudes = abs(np.nan_to_num(expected, posinf=0, neginf=0))
        return np.where(np.isfinite(expected), self.absolute + self.relative * magnitudes, 0)


class TestCase(Struct, omit_defaults=True):
    """The arguments of one call, with the value that it must return or the plot it must draw."""

    args: list[Argument]
    expected: Value = None
    expected_plot: ExpectedPlot | None = field(default=None, name="sketch")
    # If not 0, this is a large case, which detects a hidden size limit of up to this count.
    exceeded_size: int = field(default=0, name="past")
    is_generated: bool = False  # It was generated from the seed, and is not a fixed example.
    tolerance: Tolerance | None = None  # None for that of `comparison.values`.
    has_strict_types: bool = False  # The result's containers must be those of `result_type`.
    is_validated: bool = False  # The function's validator judges it, and `expected` is unused.
    result_type: ResultType | None = None  # Of the solution's result, if either of those is set.
    # If `is_validated`, an upper bound on the lines that the solution runs, for the repair search.
    solution_line_count: int = 0

    @property
    def expects_none(self) -> bool:
        """Whether the solution returns None."""
        return self.result_type.name == "NoneType" if self.result_type else self.expected is None


class Check(Struct, omit_defaults=True):
    """A group of test cases, which earns its weight only if every one of them passes."""

    id: str  # Unique within its function.
    title: str
    weight: float  # Relative to the function's other checks.
    cases: list[TestCase]
    input_fingerprint: str  # Changes when the generator's distribution of inputs does.
    # If set, a result's length is compared, but only this many of its elements.
    compared_length: int | None = field(default=None, name="head")
    timeout_seconds: float | None = None  # For all its cases, if Limits.cpu_seconds is too little.
    # It also fails if any call of the function, in any check, mutates an argument.
    forbids_mutation: bool = field(default=False, name="guards_arguments")
    advice: Advice | None = None  # For when this is the first check to fail.
    # Its inputs differ from the ordinary ones in one respect, such as being integers.
    is_edge_case: bool = field(default=False, name="special")
    is_public: bool = field(default=False, name="fixed")  # It has only fixed examples.
    requires_variation: bool = False  # Its cases are one call, whose results must not all be equal.
    # It repeats the cases of another check, and also fails if the function is not vectorized.
    forbids_row_loops: bool = False

    @property
    def is_long_running(self) -> bool:
        return self.timeout_seconds is not None

    def compute_timeout_multiplier(self, cpu_seconds: float) -> float:
        """Return its timeout as a multiple of `cpu_seconds`, which is the least that it gets."""
        return max((self.timeout_seconds or 0) / cpu_seconds, 1)


class MistakeOutput(Struct, omit_defaults=True):
    """What a known mistake returns, draws or raises on one test case that it fails."""

    check_index: int = field(name="check")
    case_index: int = field(name="case")
    value: Value = None
    # If set, `value` has only the first elements of an array of this length.
    full_length: int | None = field(default=None, name="length")
    plot: ExpectedPlot | None = field(default=None, name="sketch")
    error_type: str | None = field(default=None, name="error")  # As in CallError.name.


class KnownMistake(Struct):
    """A wrong version of a function from checks/, which is recognized by its outputs."""

    advice: Advice
    outputs: list[MistakeOutput] = field(name="symptoms")


class ParameterProbe(Struct):
    """Calls that prove that the correct result depends on `parameter`."""

    parameter: str
    # Consecutive pairs differ only in that argument, and have different correct results.
    calls: list[list[Argument]]


class DriverScript(Struct):
    """A function from checks/ that runs in the worker, and calls the learner's functions."""

    name: str
    source: str
    required_functions: list[str] = field(name="needs")  # The graded functions that it calls.
    global_values: dict[str, Argument] = field(default_factory=dict, name="values")


class Validator(Struct):
    """A function of a result and the call's arguments, whose asserts replace the comparison."""

    script: DriverScript
    required_count: int  # The number of the graded function's parameters that have no default.
    default_args: list[Argument]  # For the other parameters.


class Scenario(Struct):
    """How the test cases of a class or a method use the learner's class."""

    script: DriverScript  # Called with the class, and then the arguments of a test case.
    lines: list[str]  # Its body as code that a learner can run. The last line is the result.
    default_sources: list[str]  # The source of the default values of its last parameters.
    result_sources: list[str]  # The source of each value that its last statement returns.
    called_methods: list[str]  # Those that it calls itself.
    # The other fields are about the graded method. They are unset if a whole class is graded.
    method_kind: MethodKind = "instance"
    method_parameters: list[str] = []  # With `self`.
    returns_method_result: bool = False  # As opposed to, say, an attribute that the method sets.


class PlotOption(Struct):
    """A numeric parameter of a plot: a command-line option, and a slider in a notebook."""

    default: int | float
    minimum: int | float = field(name="low")
    maximum: int | float = field(name="high")


class PlotSpec(Struct):
    """A plot of a learner's results, which is shown beside that of the solutions."""

    title: str  # Each option's name in braces is replaced by its value.
    axis_labels: tuple[str, str] = field(name="labels")
    script: DriverScript  # Yields the series to draw.
    options: dict[str, PlotOption]
    background_series: list[PlotSeries] = field(name="backdrop")
    # What `script` yields with the solutions and the default options.
    expected_series: list[PlotSeries] = field(name="right")
    # Left, right, bottom and top. If None, the limits fit the data.
    axis_limits: tuple[float, float, float, float] | None = field(default=None, name="frame")
    has_equal_aspect: bool = field(default=False, name="square")
    is_logarithmic: bool = field(default=False, name="logarithmic")  # Of the y axis.


class VariableRule(Struct):
    """What a graded variable must hold."""

    kind: VariableKind
    choices: list[Value]  # If there are any, the value must be one of them.
    answer: Value  # None in a handout, which checks only `kind` and `choices`.
    tolerance: Tolerance | None = None


class GradedFunction(Struct):
    """A function or variable that learners write, or a final check, with all its test data."""

    name: str
    exercise: str
    points: Points
    parameters: list[str]
    checks: list[Check]
    hints: tuple[str, ...]  # For a learner who has not started it.
    mistakes: list[KnownMistake] = []
    probes: list[ParameterProbe] = []
    plots: list[PlotSpec] = field(default_factory=list, name="pictures")
    # The numbers that are in both its stub and its solution. The repair search tries them.
    stub_numbers: list[float] = field(default_factory=list, name="numbers")
    # The `ndim` of each return value. Empty unless all of them are floats or arrays.
    result_ndims: tuple[int, ...] = field(default=(), name="form")
    # The name of a global list in which it may leave its result, in place of returning it.
    history_variable: str | None = field(default=None, name="history")
    explanation: str = field(default="", name="idea")  # Shown with the solution.
    # The source of the default values of its last parameters.
    default_sources: list[str] = field(default_factory=list, name="defaults")
    # Set only for a final check, whose test cases call this script.
    script: DriverScript | None = None
    validator: Validator | None = None
    # Set only for a class or a method. `parameters` are then those of the scenario.
    scenario: Scenario | None = None
    # Set only for a variable. It has one check, with no test case.
    variable: VariableRule | None = None
    rules: CodeRules | None = None  # Set only if it has forbidden names, or must be vectorized.
    # Its starter code, if it has any. After a regrade, the earlier versions come first.
    starters: list[Starter] = []

    @property
    def definition_parameters(self) -> list[str]:
        """The parameters in the def line of its stub."""
        return self.scenario.method_parameters if self.scenario else self.parameters

    @property
    def is_final_check(self) -> bool:
        return self.script is not None

    @property
    def has_hidden_answer(self) -> bool:
        """Whether it is a variable of which this key can check only the type."""
        return self.variable is not None and self.variable.answer is None

    @property
    def has_strict_types(self) -> bool:
        return any(case.has_strict_types for check in self.checks for case in check.cases)

    @property
    def uses_arrays(self) -> bool:
        """Whether it returns a NumPy array, or one of its test cases passes one."""
        arguments = (arg for check in self.checks for case in check.cases for arg in case.args)
        return any(self.result_ndims) or any(map(contains_array, arguments))

    @property
    def tested_function_names(self) -> list[str]:
        """The learner's functions that its test cases call: itself, or those of its script."""
        return self.script.required_functions if self.script else [self.name]

    @property
    def max_exceeded_size(self) -> int:
        """The largest hidden size limit that its cases detect, or 0 if it has no large case."""
        return max((case.exceeded_size for check in self.checks for case in check.cases), default=0)


class Exercise(Struct):
    """One file of stubs, with its solutions and its checks."""

    name: str
    title: str
    is_core: bool = field(name="core")
    function_names: list[str] = field(name="functions")
    imports: list[str]  # The earlier exercises that it imports.
    is_custom: bool = field(default=False, name="own")  # It is an instructor's, not the kit's.
    solution_checksum: int = field(default=0, name="signature")  # To detect a submitted copy.
    source_digest: str = ""  # Of the checks/ and solutions/ that define it.


class Question(Struct):
    """A written question, which the instructor marks. The settings list it in `manual_points`."""

    name: str
    exercise: str
    points: Points
    prompt: str  # Markdown.


class Reference(Struct):
    """The solution of one function."""

    source: str  # Its definition alone.
    modules: dict[str, str]  # By module, in import order: the statements that it needs to run.
    # Of a method: each "Class.method" that it may call, transitively.
    called_methods: list[str] = []


class Limits(Struct, frozen=True):
    """The resources and packages that learner code may use."""

    cpu_seconds: float = 1.5  # For each check.
    memory_mb: int = 400
    imports: tuple[str, ...] = ()  # Beyond the standard library, NumPy and matplotlib.


DEFAULT_LIMITS = Limits()


class AnswerKey(Struct):
    """The test data of a course for one seed, and the instructor's settings once applied."""

    format: int
    seed: int
    fingerprint: str  # Of the engine and the course that it was built from.
    title: str
    exercises: list[Exercise]  # The whole course, even if only a part is graded.
    functions: list[GradedFunction]  # Those that are graded.
    # Checks without points, of several of the learner's functions together.
    final_checks: list[GradedFunction] = field(name="finales")
    references: dict[str, Reference]  # By function name. Empty in a handout.
    # Functions of earlier exercises. They earn nothing, and are tested only as dependencies.
    prerequisites: list[GradedFunction] = field(default_factory=list, name="ungraded")
    limits: Limits = DEFAULT_LIMITS
    # The minimum share of its points for a function that one edit makes correct. Each further
    # edit multiplies by it again.
    near_miss_share: float = field(default=0.5, name="near_share")
    # By name, the maximum of each part that the instructor marks.
    manual_points: dict[str, Points] = field(default_factory=dict, name="by_hand")
    # The content of each file in exercises/data/, by its POSIX path there.
    data_files: dict[str, bytes] = {}
    uses_pandas: bool = False  # If so, `limits.imports` must have it.
    questions: list[Question] = []  # Those of the graded exercises.

    @property
    def function_names(self) -> list[str]:
        """The names of all the course's functions, graded or not, in order."""
        return [name for exercise in self.exercises for name in exercise.function_names]

    @property
    def variable_names(self) -> list[str]:
        """Those of `function_names` that are variables, of the required exercises."""
        return [each.name for each in self.prerequisites + self.functions if each.variable]

    @property
    def max_score(self) -> Points:
        """The points of the graded functions."""
        return round_points(sum(round_points(function.points) for function in self.functions))

    @property
    def total_points(self) -> Points:
        """`max_score` plus the points that the instructor marks."""
        return round_points(self.max_score + sum(self.manual_points.values()))

    @property
    def graded_exercises(self) -> list[Exercise]:
        names = {function.exercise for function in self.functions}
        names.update(question.exercise for question in self.questions)
        return [exercise for exercise in self.exercises if exercise.name in names]

    @property
    def required_exercises(self) -> list[Exercise]:
        """The graded exercises, and the earlier ones that they import."""
        names = {exercise.name for exercise in self.graded_exercises}
        for exercise in reversed(self.exercises):
            if exercise.name in names:
                names.update(exercise.imports)
        return [exercise for exercise in self.exercises if exercise.name in names]

    def find_function(self, name: str) -> GradedFunction | None:
        """Return the graded function, final check or prerequisite called `name`, or None."""
        functions = self.functions + self.final_checks + self.prerequisites
        return next((function for function in functions if function.name == name), None)

    def get_function(self, name: str) -> GradedFunction:
        """Return what `find_function` does, but raise KeyError in place of returning None."""
        if function := self.find_function(name):
            return function
        raise KeyError(name)


class BuildRequest(Struct):
    """The input of the process that builds an answer key."""

    seed: int
    fingerprint: str
    course_directory: str | None  # Of an instructor's own exercises.
    limits: Limits  # Those of the settings, which the solutions must meet.
    should_validate: bool  # Also verify that the stubs, solutions and checks agree.
    previous_key: AnswerKey | None  # Its inputs are kept wherever their generator is unchanged.
    stubs_may_have_attempts: bool = False  # Someone may be solving the exercises in the stubs.


class BuildResult(Struct):
    """The output of the process that builds an answer key."""

    key: AnswerKey
    warnings: list[str]  # For the course's author.
