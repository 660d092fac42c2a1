"""An author's mistake is reported with its file, its line and a fix."""

import subprocess
import sys

import pytest

from grader.answer_key.cache import build_key
from grader.authoring.errors import CourseDefinitionError, attribute_errors, describe_course_error
from grader.authoring.function_spec import FunctionSpec
from grader.authoring.generators import generate_inputs
from grader.course import Course
from grader.errors import CourseWarning, UserError
from grader.models.answer_key import Limits
from tests.helpers import write_files

CHECKS = """from grader.authoring import function
f = function("f", points=1)
@f.check({options})
def draw_number(draw):
    return draw.integer(1, 99)
"""
# Each call uses a fixed amount of CPU time, whatever the machine's speed.
SLOW_SOLUTION = """import time
def f(x):
    end = time.process_time() + 0.2
    while time.process_time() < end:
        sum(range(1000))
    return x
"""


@pytest.fixture
def spec():
    return FunctionSpec(name="f", points=1, reference=lambda x: x, location="checks/ex10_a.py:1")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"patience": 3}, "Use timeout=, in seconds"),
        ({"wieght": 2}, "Did you mean weight"),
        ({"weight": "2"}, "weight='2' is not valid"),
        ({"count": 0}, "count=0 is not valid"),
        ({"timeout": -1}, "timeout=-1 is not valid"),
        ({"aspect": "x"}, "aspect='x' is not valid"),
    ],
)
def test_invalid_option_of_a_check_is_named(options, message, spec):
    with pytest.raises(CourseDefinitionError, match=message):
        spec.check(**options)


def test_generator_must_take_a_draw(spec):
    with pytest.raises(CourseDefinitionError, match="takes one parameter"):
        spec.check(lambda: 1)


@pytest.mark.parametrize(
    ("generator", "message"),
    [
        (lambda draw: draw.choice(["a", "b"]), r"draw.choice\(\*options\)"),
        (lambda draw: draw.choice("ab"), r"draw.choice\(\*options\)"),
        (lambda draw: draw.array((2, 3)), r"draw.array\(3, 2\)"),
        (lambda draw: draw.integer(9, 1), "from 9 to 1 is empty"),
    ],
)
def test_misuse_of_draw_shows_the_correct_form(generator, message):
    with pytest.raises(CourseDefinitionError, match=message):
        generate_inputs(generator, count=1, seed=0, uses_integers=False)


def test_exception_in_the_grader_is_reported_at_the_declaration():
    with pytest.raises(CourseDefinitionError) as raised, attribute_errors("this check", "a.py:3"):
        raise TypeError("not a number")
    message = describe_course_error(raised.value, Course())
    assert message.startswith("a.py:3: this check cannot be used (TypeError: not a number)")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no CPU timer signal.")
def test_infinite_loop_in_a_build_is_stopped():
    code = "from grader.authoring.timing import limit_cpu_time\n"
    code += "with limit_cpu_time(0.1):\n    while True: pass"
    completed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "TimeoutError: still running after 0.1 s" in completed.stderr


def build_slow_course_key(directory, options):
    files = {
        "checks/ex10_a.py": CHECKS.format(options=options),
        "solutions/ex10_a.py": SLOW_SOLUTION,
        "exercises/ex10_a.py": "def f(x):\n    raise NotImplementedError\n",
    }
    return build_key(0, Course(write_files(directory, files)), limits=Limits(cpu_seconds=0.5))


def test_solution_beyond_the_timeout_is_an_error(tmp_path):
    with pytest.raises(UserError, match=r"ex10_a.py:3: .* whose limit is 0.5 s.* timeout=1\d"):
        build_slow_course_key(tmp_path, options="")


def test_solution_near_its_own_timeout_passes_with_a_warning(tmp_path):
    with pytest.warns(CourseWarning, match=r"ex10_a.py:3: .* whose limit is 2.5 s"):
        key = build_slow_course_key(tmp_path, options="timeout=2.5")
    assert key.get_function("f").checks[0].timeout_seconds == 2.5
