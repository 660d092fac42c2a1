"""An exception's message names the learner's own expression and variables."""

import numpy as np
import pytest


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return itmes", "`itmes` is not defined (NameError). Did you mean `items`?"),
        ("return true", "`true` is not defined (NameError). Did you mean `True`?"),
        ("return zzz", "`zzz` is not defined (NameError)."),
        ("return math.pi", "`math` is not defined (NameError). The module is not imported."),
        ("total += 1", "`total` is read before it is assigned (UnboundLocalError)."),
        (
            "é = 2; return items[é]",
            "the index in `items[é]` is out of range (IndexError). Here `items` is a list of "
            "length 2 and `é` is 2.",
        ),
        (
            "i = 0; return [items[i] for i in range(3)]",
            "the index in `items[i]` is out of range (IndexError). Here `items` is a list of "
            "length 2.",
        ),
        (
            "counts = {}; counts['a'] += 1",
            "`counts['a']` needs the key 'a', which is not in `counts` (KeyError). Here `counts` "
            "is an empty dict.",
        ),
        ("return 'n' + 1", "`'n' + 1` applies `+` to the types `str` and `int` (TypeError)."),
        ("return 1 < 'n'", "`1 < 'n'` compares the types `int` and `str` (TypeError)."),
        ("return 1 / (2 - 2)", "the divisor `2 - 2` in `1 / (2 - 2)` is 0 (ZeroDivisionError)."),
        (
            "items.apend(1)",
            "`items` has the type `list`, which has no attribute `apend` (AttributeError). Did you "
            "mean `append`?",
        ),
        (
            "return int(\n        'x')",
            "`int( 'x')` raises ValueError: invalid literal for int() with base 10: 'x'.",
        ),
    ],
)
def test_exception_in_plain_python_is_described(body, message, grade_against):
    result = grade_against(f"def f(items):\n    {body}", lambda items: 1, [([1, 2],)])
    assert result.message == f"In f, {message}"


@pytest.mark.parametrize(
    ("expression", "finding"),
    [
        ("a + b", "`a + b` combines the shapes (2,3) and (2,), which broadcasting cannot match"),
        ("a @ b", "the inner dimensions of the matrix product `a @ b` differ: 3 and 2"),
        ("a.dot(b)", "`a.dot(b)` multiplies the shapes (2,3) and (2,), whose inner dimensions"),
    ],
)
def test_shape_mismatch_names_the_expression_and_both_shapes(expression, finding, grade_against):
    source = f"def f(a, b):\n    return {expression}"
    result = grade_against(source, lambda a, b: 1, [(np.ones((2, 3)), np.ones(2))])
    assert result.message.startswith(f"In f, {finding}")
    assert result.message.endswith("Here `a` has shape (2, 3) and `b` has shape (2,).")


def test_exception_in_a_helper_quotes_the_helper(grade_against):
    source = "def get_first(values):\n    return values[0]\ndef f(a):\n    return get_first(a)"
    result = grade_against(source, lambda a: 1, [([],)])
    assert result.message == (
        "In f, the index in `values[0]` is out of range (IndexError). Here `values` is an empty "
        "list."
    )


@pytest.mark.parametrize(("argument", "has_numpy_advice"), [([1], False), (np.ones(1), True)])
def test_hints_mention_shapes_only_if_the_cases_have_arrays(
    argument, has_numpy_advice, grade_against
):
    result = grade_against("def f(a):\n    return a[5]", lambda a: 1, [(argument,)])
    assert ("shape" in " ".join(result.hints)) == has_numpy_advice


@pytest.mark.parametrize(
    "source",
    [
        "import math\ndef f(a):\n    return math.sqrt(a)",
        "from math import sqrt\ndef f(a):\n    return sqrt(a)",
    ],
)
def test_file_that_shadows_a_standard_module_is_named(source, grade_against):
    result = grade_against(source, lambda a: 2, [(4,)], math="notes = 1")
    assert result.mistake_id == "shadows-module"
    assert "your file `math.py`" in result.message
    assert "submission_" not in repr(result)
