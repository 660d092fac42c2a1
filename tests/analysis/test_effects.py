"""What a top-level statement can change."""

import ast

import pytest

from grader.analysis import effects


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import numpy as np", True),
        ("def f(rate=0.1): cache.clear()", True),
        ("low, high = -1, float('inf')", True),
        ("rate: float = 2 * np.pi", True),
        ("f = lambda x: [x]", True),
        ("if __name__ == '__main__':\n    main()", True),
        ("if __name__ == '__main__':\n    pass\nelse:\n    main()", False),
        ("def f(history=[]): pass", False),
        ("@cache\ndef f(): pass", False),
        ("history = []", False),
        ("config.rate = 1", False),
        ("table.update(a=1)", False),
    ],
)
def test_statement_is_stateless_only_if_it_creates_and_mutates_nothing(source, expected):
    assert effects.is_stateless(ast.parse(source).body[0]) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("'Docstring.'; pass", True),
        ("return ...", True),
        ("return None", True),
        ("raise NotImplementedError('todo')", True),
        ("return 0", False),
        ("raise ValueError", False),
        ("a = 1; raise NotImplementedError", False),
    ],
)
def test_function_is_a_stub_only_if_its_whole_body_is_placeholders(body, expected):
    assert effects.is_stub(ast.parse(f"def f(): {body}").body[0]) == expected


def test_nonlocal_writes_are_globals_and_attributes():
    tree = ast.parse("def f():\n    global count\n    local = 1\n    config.rate = config.base")
    assert set(effects.find_nonlocal_writes(ast.walk(tree))) == {"count", "rate"}


def test_imported_modules_are_top_level_packages():
    tree = ast.parse("import os.path\nfrom . import a\ndef f():\n    from numpy.linalg import inv")
    assert set(effects.find_imported_modules(tree)) == {"os", "", "numpy"}
