"""Which statements of the solution modules a Reference carries."""

from grader.authoring.references import extract_reference
from grader.course import Course
from tests.helpers import write_files

LIBRARY = "def f():\n    return 1\ndef g():\n    return 2\ndef unused():\n    return 3\n"


def extract_modules(directory, solution, **source_by_module):
    files = {f"solutions/{name}.py": source for name, source in source_by_module.items()}
    write_files(directory, files | {"solutions/ex10_a.py": solution, "checks/ex10_a.py": ""})
    return extract_reference(Course(directory), "ex10_a", "total").modules


def test_every_used_attribute_of_an_imported_module_is_kept(tmp_path):
    solution = (
        "import lib\ndef helper():\n    return lib.g()\ndef total():\n    return lib.f() + helper()"
    )
    modules = extract_modules(tmp_path, solution, lib=LIBRARY)
    assert modules["lib"] == "def f():\n    return 1\ndef g():\n    return 2"


def test_module_comes_after_those_that_it_imports(tmp_path):
    modules = extract_modules(
        tmp_path,
        "from outer import h\nfrom inner import g\ndef total():\n    return h() + g()",
        outer="from inner import f as h",
        inner="from lib import f, g",
        lib=LIBRARY,
    )
    assert list(modules) == ["lib", "inner", "outer", "ex10_a"]
