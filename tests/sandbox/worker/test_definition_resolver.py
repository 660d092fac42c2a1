"""Which of several definitions of a function is graded."""

import pytest

from grader.analysis.parser import CellContext, parse_statements
from grader.models.call_result import CallError, ErrorKind
from grader.models.submission import SourceFile
from grader.sandbox.worker.definition_resolver import Binding, DefinitionResolver

FIRST = "def loss(): return 1"
SECOND = "def loss(): return 2"
STUB = "def loss(): pass"


def resolve_definitions(text_by_path, library_paths=()):
    """Run each file, whose statements must each bind one name, and resolve those bindings."""
    bindings = []
    for source_index, (path, text) in enumerate(text_by_path.items()):
        cell = CellContext(source_index, cell_index=0, filename=path, compiler_flags=0)
        namespace = {}
        for statement in parse_statements(text, cell, has_magics=False):
            (name,) = statement.bound_names
            if statement.error:
                error = CallError(ErrorKind.EXCEPTION)
                bindings.append(Binding(name, None, statement, history_version=0, error=error))
            else:
                exec(statement.code, namespace)
                bindings.append(Binding(name, namespace.get(name), statement, history_version=0))
    sources = [
        SourceFile(path, [text], is_library=path in library_paths)
        for path, text in text_by_path.items()
    ]
    return DefinitionResolver(bindings, sources, {"loss": "ex01", "gradient": "ex01"})


def call_selected_function(resolver):
    return resolver.selected_bindings["loss"].function()


def test_last_definition_in_a_file_shadows_the_earlier_one():
    resolver = resolve_definitions({"hw.py": f"{FIRST}\n{SECOND}"})
    assert call_selected_function(resolver) == 2
    assert resolver.shadowed_bindings["loss", 0].function() == 1


@pytest.mark.parametrize("later", [FIRST, "loss = (lambda inner: lambda: inner())(loss)"])
def test_identical_definition_or_wrapper_shadows_nothing(later):
    assert resolve_definitions({"hw.py": f"{FIRST}\n{later}"}).shadowed_bindings == {}


def test_later_stub_does_not_replace_a_definition():
    resolver = resolve_definitions({"hw.py": f"{FIRST}\n{STUB}"})
    assert call_selected_function(resolver) == 1
    assert [stub.statement.span.first_line for stub in resolver.stubs] == [2]


def test_later_invalid_definition_does_not_replace_a_definition():
    resolver = resolve_definitions({"hw.py": f"{FIRST}\ndef loss(:"})
    assert call_selected_function(resolver) == 1
    assert list(resolver.failed_bindings) == ["loss"]


def test_deleted_definition_is_not_selected():
    assert resolve_definitions({"hw.py": f"{FIRST}\ndel loss"}).selected_bindings == {}


@pytest.mark.parametrize(
    ("preferred_path", "other_path"),
    [
        ("ex01 (1).py", "final.py"),
        ("ex01.py", "ex01-2.py"),
        ("hw.py", "hw_old.py"),
        ("exercises/hw.py", "hw.py"),
        ("hw.py", "notes/hw.py"),
        ("hw-10.py", "hw-2.py"),
    ],
)
def test_path_decides_between_files(preferred_path, other_path):
    resolver = resolve_definitions({other_path: SECOND, preferred_path: FIRST})
    assert call_selected_function(resolver) == 1


def test_file_with_more_functions_is_preferred():
    resolver = resolve_definitions({"a.py": f"{FIRST}\ndef gradient(): return 0", "b.py": SECOND})
    assert call_selected_function(resolver) == 1


def test_library_file_loses_to_any_other():
    resolver = resolve_definitions({"ex01.py": SECOND, "hw.py": FIRST}, library_paths=["ex01.py"])
    assert call_selected_function(resolver) == 1


def test_duplicates_are_only_the_definitions_that_differ():
    resolver = resolve_definitions({"a.py": SECOND, "b.py": FIRST, "ex01.py": FIRST})
    assert [duplicate.source_index for duplicate in resolver.find_duplicates("loss")] == [0]
