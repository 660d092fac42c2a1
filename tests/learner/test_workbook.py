"""The cells of the workbook, built from lessons and stubs."""

import pytest
from msgspec.structs import replace

from grader.errors import UserError
from grader.learner.workbook import build_workbook_cells, escape_markdown
from grader.notebook_writer import NotebookCell
from tests.helpers import EXERCISE_NAMES, write_files

FIRST_EXERCISE, SECOND_EXERCISE = EXERCISE_NAMES[:2]
STUB = '''"""The title.

The task. Check your work with pytest grader.

>>> f()
1
"""
import math

@decorator
def f():
    pass

if __name__ == "__main__":
    f()
'''
LESSON = "# Lesson\n```python\nprint(1)\n```\nBefore.\n<!-- stubs -->\nAfter.\n"
PREAMBLE_CELL_COUNT = 3  # The introduction, the setup code and the imports.
TOTAL_CELL_COUNT = 2
TWO_FUNCTION_STUB = (
    '"""Title.\n\nTask."""\nLIMIT = 1\ndef J(): pass\ndef helper(): pass\ndef dJ(): pass\n'
)


@pytest.fixture
def build_cells(answer_key, tmp_path):
    """A function that returns the cells for `files`, grading the exercises that have a stub."""

    def build_cells(files, **key_changes):
        write_files(tmp_path, files)
        functions = [
            function for function in answer_key.functions if f"{function.exercise}.py" in files
        ]
        key = replace(answer_key, functions=functions, **key_changes)
        return build_workbook_cells(key, tmp_path.joinpath)

    return build_cells


def test_stubs_and_check_replace_the_marker_in_the_lesson(build_cells):
    cells = build_cells({f"{FIRST_EXERCISE}.py": STUB, f"{FIRST_EXERCISE}.md": LESSON})
    assert cells[PREAMBLE_CELL_COUNT:-TOTAL_CELL_COUNT] == [
        NotebookCell("markdown", "# Lesson"),
        NotebookCell("code", "print(1)", tags=("raises-exception",)),
        NotebookCell("markdown", "Before."),
        NotebookCell("markdown", "### Your turn\n\nThe task.\n\n    >>> f()\n    1"),
        NotebookCell("code", "@decorator\ndef f():\n    pass"),
        NotebookCell("code", 'grader.check("ex01")'),
        NotebookCell("markdown", "After."),
    ]


def list_exercise_texts(build_cells, lesson, stub=TWO_FUNCTION_STUB, other_files=None):
    files = {f"{FIRST_EXERCISE}.py": stub, f"{FIRST_EXERCISE}.md": lesson}
    cells = build_cells(files | (other_files or {}))
    return [cell.text for cell in cells[PREAMBLE_CELL_COUNT:] if cell.text]


def test_named_marker_takes_its_function_and_the_statements_before_it(build_cells):
    lesson = "One.\n<!-- stubs: J -->\nTwo.\n<!-- stubs: dJ -->\nEnd."
    assert list_exercise_texts(build_cells, lesson)[:-TOTAL_CELL_COUNT] == [
        *["One.", "LIMIT = 1", "def J(): pass", 'grader.check("J")'],
        *["Two.", "def helper(): pass", "def dJ(): pass", 'grader.check("dJ")', "End."],
    ]


def test_statements_without_a_marker_follow_the_lesson(build_cells):
    texts = list_exercise_texts(build_cells, "<!-- stubs: J -->\nEnd.")
    assert texts[3:7] == ["End.", "def helper(): pass", "def dJ(): pass", 'grader.check("ex01")']


def test_reordered_functions_appear_once(build_cells):
    lesson = "<!-- stubs: J -->\n<!-- stubs: dJ -->"
    texts = list_exercise_texts(build_cells, lesson, stub="def dJ(): pass\ndef J(): pass")
    assert [text for text in texts if text.startswith("def")] == ["def dJ(): pass", "def J(): pass"]


def test_marker_for_an_unknown_function_is_reported(build_cells):
    with pytest.raises(UserError, match=rf"{FIRST_EXERCISE}\.md .* Did you mean dJ"):
        list_exercise_texts(build_cells, "<!-- stubs: dj -->")


def test_paragraphs_for_a_terminal_are_omitted(build_cells):
    lesson = "In a terminal, run\nthis.\n\nKept.\n\nIn a terminal: that.\n\nAlso kept."
    assert list_exercise_texts(build_cells, lesson)[0] == "Kept.\n\nAlso kept."


def test_figure_is_embedded_in_a_cell_of_its_own(build_cells):
    lesson = "Before.\n\n![A line](figures/a.png)\n\nAfter."
    texts = list_exercise_texts(build_cells, lesson, other_files={"figures/a.png": "abc"})
    assert texts[1].endswith("![A line](data:image/png;base64,YWJj)")


def test_workbook_ends_with_the_total_and_a_linked_glossary(build_cells):
    glossary = {"glossary.md": "## Glossary"}
    texts = list_exercise_texts(build_cells, "See [terms](glossary.md).", other_files=glossary)
    assert texts[0] == "See [terms](#Glossary)."
    assert texts[-2:] == ["grader.check()", "## Glossary"]
    assert list_exercise_texts(build_cells, "No link.")[-1] == "grader.check()"


def test_exercise_without_a_lesson_gets_the_title_of_its_stub(build_cells):
    cells = build_cells({f"{FIRST_EXERCISE}.py": STUB})
    assert cells[PREAMBLE_CELL_COUNT].text.splitlines()[0] == "## The title."


def test_imports_come_first_without_duplicates_or_exercise_imports(build_cells):
    second_stub = f"import cmath\nimport math\nfrom {FIRST_EXERCISE} import f\n"
    cells = build_cells({f"{FIRST_EXERCISE}.py": STUB, f"{SECOND_EXERCISE}.py": second_stub})
    assert [cell.text for cell in cells if "import" in cell.text] == [
        "import grader",
        "import math\nimport cmath",
    ]


def test_introduction_lists_the_solution_command_only_if_the_key_has_references(build_cells):
    files = {f"{FIRST_EXERCISE}.py": STUB}
    assert "grader.solution" in build_cells(files)[0].text
    assert "grader.solution" not in build_cells(files, references={})[0].text


def test_stub_with_a_syntax_error_is_reported(build_cells):
    with pytest.raises(UserError, match=f"{FIRST_EXERCISE}.py cannot be read as Python"):
        build_cells({f"{FIRST_EXERCISE}.py": "def f(:"})


def test_markdown_syntax_is_escaped():
    assert escape_markdown("a_b <i> $x$") == r"a\_b \<i\> \$x\$"
