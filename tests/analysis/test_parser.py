"""The tolerant parser, and the block splitter that it falls back on."""

import pytest

from grader.analysis import parser
from grader.analysis.blocks import split_blocks

CELL = parser.CellContext(source_index=0, cell_index=0, filename="hw.py", compiler_flags=0)


def parse_text(text):
    return parser.parse_statements(text, CELL, has_magics=False)


def get_line_ranges(statements):
    return [(statement.span.first_line, statement.span.last_line) for statement in statements]


@pytest.mark.parametrize(
    "blocks",
    [
        ["if a:\n    b\nelse:\n    c\n", "d\n"],
        ["a = [\n1,\n]\n", "b\n"],
        ["a = '''\ndef f(): pass\n'''\n", "b\n"],
        ["a = '('  # [\n", "b\n"],
        ["a = 1 + \\\n2\n", "b\n"],
        ["@cache\ndef f(): pass\n", "b\n"],
        ["a = (\n", "b = 1\n", "def f(): pass\n"],
        ["def f():\n<<<<<<< HEAD\n    a\n=======\n    b\n"],
    ],
    ids=["else", "bracket", "string", "comment", "backslash", "decorator", "unclosed", "conflict"],
)
def test_blocks_start_only_at_top_level_statements(blocks):
    assert split_blocks("".join(blocks)) == blocks


def test_syntax_error_affects_only_its_statement():
    statements = parse_text("a = 1\ndef f(:\n    pass\nb = 2\n")
    assert [statement.bound_names for statement in statements] == [["a"], ["f"], ["b"]]
    assert [statement.code is not None for statement in statements] == [True, False, True]
    assert get_line_ranges(statements) == [(1, 1), (2, 3), (4, 4)]


def test_syntax_error_has_the_line_numbers_of_the_file():
    error = parse_text("a = 1\nb = 2\ndef f():\n    if a:\n    pass\n")[2].error
    assert (error.filename, error.lineno) == ("hw.py", 5)
    assert error.msg.endswith("on line 4")


def test_merge_conflict_is_reported_at_its_first_marker():
    text = "a = 1\ndef f():\n<<<<<<< HEAD\n    return 1\n=======\n    return 2\n"
    error = parse_text(text)[1].error
    assert (error.msg, error.lineno) == ("unresolved merge conflict", 3)


def test_each_imported_name_gets_a_statement():
    statements = parse_text("import missing, numpy.linalg as la")
    assert [statement.bound_names for statement in statements] == [["missing"], ["la"]]
    assert [statement.imported_modules for statement in statements] == [{"missing"}, {"numpy"}]


def test_span_includes_decorators():
    assert get_line_ranges(parse_text("\n@cache\ndef f():\n    pass")) == [(2, 4)]


def test_function_references_and_writes_the_globals_in_its_body():
    (statement,) = parse_text("def f(x):\n    global count\n    count = np.sum(x)")
    assert statement.referenced_names >= {"np", "sum"}
    assert "x" not in statement.referenced_names
    assert statement.written_names == {"f", "count"}


@pytest.mark.parametrize(
    ("text", "expected"), [("\n%%time\na = 1", [(3, 3)]), ("%%bash\na=1", [])], ids=["time", "bash"]
)
def test_cell_magic_body_is_parsed_only_if_it_is_python(text, expected):
    assert get_line_ranges(parse_text(text)) == expected


def test_large_statement_is_parsed_only_on_request():
    large_text = "x" * parser.MAX_EAGER_CHARACTERS
    function, deferred = parse_text(f"def f(): pass\ndata = '{large_text}'\n")
    assert function.code is not None
    assert deferred.node is None
    assert deferred.written_names == {"data"}
    assert get_line_ranges(deferred.parse_deferred_text()) == [(2, 2)]


def test_future_import_sets_the_flags_of_the_whole_file():
    cell_texts = ["a = 1", "from __future__ import annotations"]
    assert parser.get_compiler_flags(cell_texts) == parser.POSTPONED_ANNOTATIONS_FLAG
    assert parser.get_compiler_flags(cell_texts[:1]) == 0
