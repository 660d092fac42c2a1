"""The NAME argument of the learner's commands."""

from functools import cache, partial
from types import ModuleType

import numpy as np
import pytest

from grader.errors import UserError
from grader.learner.names import resolve_name


def define_function(name):
    namespace = {}
    exec(f"def {name}(x):\n    return x", namespace)
    return namespace[name]


@pytest.mark.parametrize(
    ("argument", "expected_name"),
    [
        (None, None),
        ("", None),
        ("dJ", "dJ"),
        (" dJ() ", "dJ"),
        ("dJ(theta)", "dJ"),
        ("Ex2", "ex02_descent"),
        (2, "ex02_descent"),
        (np.int64(2), "ex02_descent"),
        (ModuleType("exercises.ex02_descent"), "ex02_descent"),
        (define_function("dJ"), "dJ"),
        (cache(define_function("dJ")), "dJ"),
        (partial(define_function("dJ"), 1), "dJ"),
    ],
)
def test_argument_is_resolved_to_an_exact_name(argument, expected_name, answer_key):
    assert resolve_name(answer_key, argument) == expected_name


@pytest.mark.parametrize("function", [lambda x: x, partial(max, 1), define_function("J")])
def test_identity_in_the_namespace_precedes_the_functions_own_name(function, answer_key):
    assert resolve_name(answer_key, function, {"dJ": function}) == "dJ"


def test_function_with_two_names_is_resolved_to_its_own(answer_key):
    function = define_function("dJ")
    assert resolve_name(answer_key, function, {"J": function, "dJ": function}) == "dJ"


@pytest.mark.parametrize(
    ("argument", "description"),
    [
        (-5.0, "-5.0"),
        (2.0, "2.0"),
        (0, "0"),
        (True, "True"),
        (99, "99"),
        (["dJ"], "['dJ']"),
        (np.eye(2), "array([[1., 0"),
        (np.mean, "mean"),
        (np, "numpy"),
        (define_function("helper"), "helper"),
        (lambda x: x, "<lambda>"),
        ("a\nb", r"'a\nb'"),
    ],
)
def test_other_argument_gets_one_line_with_the_accepted_forms(argument, description, answer_key):
    with pytest.raises(UserError) as error:
        resolve_name(answer_key, argument)
    (line,) = str(error.value).splitlines()
    assert line.startswith(description)
    assert line.endswith('or an exercise, such as "ex01" or 1.')


@pytest.mark.parametrize(
    ("argument", "suggestion"),
    [("dj", "dJ"), ("ex03_regresion", "ex03_regression"), (define_function("addbias"), "add_bias")],
)
def test_misspelling_is_matched_against_functions_and_exercises(argument, suggestion, answer_key):
    with pytest.raises(UserError, match=f"Did you mean {suggestion}[?]"):
        resolve_name(answer_key, argument)


@pytest.mark.parametrize("argument", [9, "learning_schedule"])
def test_ungraded_exercise_is_reported_as_such(argument, core_key):
    with pytest.raises(UserError, match="ex09_stochastic.* is not graded in this assignment"):
        resolve_name(core_key, argument)
