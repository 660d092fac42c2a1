"""Which lines of a stub are given, and whether it is unfinished or has a bug."""

import pytest

from grader.analysis.starter_code import get_outline
from grader.authoring.stub_code import StubModule, build_starter, find_tasks
from grader.course import Course
from tests.helpers import write_files

SOLUTION = """
def scale(x):
    return 2 * x

def f(xs):
    total = 0
    for x in xs:
        total += scale(x)
    return total
"""
UPDATE = "total += scale(x)"


@pytest.fixture
def read_starter(tmp_path):
    def read_starter(stub):
        files = {"exercises/ex30_a.py": stub, "solutions/ex30_a.py": SOLUTION}
        write_files(tmp_path, files | {"checks/ex30_a.py": ""})
        module = StubModule(Course(tmp_path), "ex30_a")
        helpers = {name: each for name, each in module.definitions.items() if name != "f"}
        return build_starter(find_tasks("f", module, helpers), helpers)

    return read_starter


def list_open_lines(starter):
    return [
        line.text
        for definition in starter.definitions.values()
        for index, line in enumerate(get_outline(definition))
        if index not in definition.given_indices
    ]


@pytest.mark.parametrize(
    "placeholder",
    ["pass", "...", "raise NotImplementedError('a')", "term = None", "total = total + None"],
)
def test_placeholder_in_a_loop_is_the_only_open_line(placeholder, read_starter):
    starter = read_starter(SOLUTION.replace(UPDATE, placeholder))
    assert (starter.is_bug_fix, list_open_lines(starter)) == (False, [placeholder])


@pytest.mark.parametrize(
    "body",
    [
        "total = 0\n    # TODO\n    return total",
        "cost = 0\n    return cost",
        "n = len(xs)\n    # START CODE HERE\n\n    # END CODE HERE\n    return cost / n",
    ],
)
def test_function_that_lacks_code_is_not_a_bug_fix(body, read_starter):
    assert not read_starter(f"def f(xs):\n    {body}").is_bug_fix


def test_line_that_the_solution_lacks_is_given_in_an_unfinished_function(read_starter):
    starter = read_starter("def f(xs):\n    n = len(xs)\n    cost = None\n    return cost / n")
    assert list_open_lines(starter) == ["cost = None"]


@pytest.mark.parametrize(
    ("old", "new", "open_line"),
    [
        (UPDATE, "total -= scale(x)", "total -= scale(x)"),
        ("    return total", "        return total", "return total"),
        (UPDATE, f"total = 0\n        {UPDATE}", "total = 0"),
        ("2 * x", "3 * x", "return 3 * x"),
    ],
    ids=["operator", "indentation", "extra line", "in a helper"],
)
def test_planted_bug_is_the_only_open_line(old, new, open_line, read_starter):
    starter = read_starter(SOLUTION.replace(old, new))
    assert (starter.is_bug_fix, list_open_lines(starter)) == (True, [open_line])
