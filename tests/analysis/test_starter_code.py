"""Whether code is its untouched starter, and which of its lines are given."""

import pytest

from grader.analysis.parser import CellContext, parse_statements
from grader.analysis.starter_code import GivenCode, mark_untouched_statements
from grader.models.starter import Starter, StarterDefinition

FUNCTION = "def f(x):\n    y = g(x)\n    z = None\n    return z"
HELPER = "def g(x):\n    return 3 * x"
STARTER = Starter(
    {
        "f": StarterDefinition(FUNCTION, given_indices=(0, 1, 3), is_task=True),
        "g": StarterDefinition(HELPER, given_indices=(0,), is_task=True),
    }
)


def find_untouched_names(text, starters_by_function):
    statements = parse_statements(text, CellContext(0, 0, "hw.py", 0), has_magics=False)
    mark_untouched_statements(statements, starters_by_function, statements)
    return {name for statement in statements for name in statement.untouched_names}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('def f(x: T) -> T:\r\n\t"""Doc."""\r\n\ty: T = g(\r\nx); z = None\r\n\treturn z', {"f"}),
        (f"{HELPER}\n{FUNCTION}", {"f"}),
        (f"{HELPER.replace('3', '2')}\n{FUNCTION}", set()),
        (FUNCTION.replace("(x):", "(x=1):"), set()),
        (f"@cache\n{FUNCTION}", set()),
    ],
    ids=["reformatted", "same helper", "changed helper", "changed default", "decorated"],
)
def test_untouched_means_the_same_syntax_tree(text, expected):
    assert find_untouched_names(text, {"f": [STARTER]}) == expected


@pytest.mark.parametrize("name", ["Model", "Model.f"])
def test_class_or_method_is_found_by_its_dotted_name(name):
    starters = {name: [Starter({"Model.f": STARTER.definitions["f"]})]}
    text = "class Model:\n    " + FUNCTION.replace("\n", "\n    ")
    assert find_untouched_names(text, starters) == {name}
    assert find_untouched_names(text.replace("None", "y"), starters) == set()


@pytest.mark.parametrize(
    ("text", "expected_indices"),
    [
        ("def f(x):\n    y = g(\n        x)\n    z = y\n    return z", {0, 1, 2, 4}),
        ("def f(x):\n    y = g(x); z = y\n    if z:\n        return z", {0}),
        ("def f(x):\n    y = g(x)\n    z = (y\n    return z", {0, 1, 3}),
        ("    def f(x):\n        y = g(x)\n        return y", {0, 1}),
    ],
    ids=["two physical lines", "shared and indented lines", "syntax error", "method"],
)
def test_given_lines_are_those_still_as_in_the_starter(text, expected_indices):
    assert GivenCode(STARTER, "f").find_line_indices(text) == expected_indices
