"""The kit's lessons, glossary, figures and docstring examples agree with each other."""

import ast
import re

import matplotlib.pyplot as plt
import numpy as np
import pytest

from grader.authoring.example_comparison import is_matching_output
from grader.docstring_examples import evaluate_example, parse_examples
from grader.learner.lesson import CodeBlock, StubsBlock, collect_linked_files, read_lesson
from tests.helpers import EXERCISE_NAMES, FUNCTION_NAMES, ROOT, build_script

EXERCISES_DIRECTORY = ROOT / "exercises"
LESSON_PATHS = [EXERCISES_DIRECTORY / f"{name}.md" for name in EXERCISE_NAMES]
LESSON_BLOCKS = [block for path in LESSON_PATHS for block in read_lesson(path)]
STUB_DEFINITIONS = [
    node
    for name in EXERCISE_NAMES
    for node in ast.parse((EXERCISES_DIRECTORY / f"{name}.py").read_bytes()).body
    if isinstance(node, ast.FunctionDef)
]


def normalize_term(term):
    return term.lower().removesuffix("s")


def test_each_function_has_its_own_marker_in_course_order():
    markers = [block.function_names for block in LESSON_BLOCKS if isinstance(block, StubsBlock)]
    assert markers == [[name] for name in FUNCTION_NAMES]


def test_lesson_code_neither_binds_nor_calls_a_name_of_the_learner():
    """A global such as `theta` would also hide a NameError in the learner's function."""
    namespace = {}
    plt.switch_backend("Agg")
    for block in LESSON_BLOCKS:
        if isinstance(block, CodeBlock) and not block.source.startswith("grader."):
            exec(block.source.replace("plt.show()", "plt.close()"), namespace)
    other_names = {name for name in namespace if not name.startswith(("demo_", "__"))}
    assert other_names == {"np", "plt"}


@pytest.mark.parametrize("definition", STUB_DEFINITIONS, ids=lambda node: node.name)
def test_docstring_examples_need_only_the_imports_and_the_functions(definition):
    plt.switch_backend("Agg")
    namespace = {"np": np, "plt": plt}
    exec(build_script(), namespace)
    examples = parse_examples(ast.get_docstring(definition))
    assert examples
    for example in examples:
        assert "import" not in example.source
        assert is_matching_output(evaluate_example(example, namespace), example.want.strip())
    plt.close("all")


def test_glossary_has_exactly_the_bold_terms_with_their_lesson_numbers():
    section_by_term = {}
    for path in LESSON_PATHS:
        text = re.sub(r"```.*?```|`.*?`", "", path.read_text("utf-8"), flags=re.DOTALL)
        for number, section in re.findall(r"(?ms)^### (\d\.\d)(.*?)(?=^### |\Z)", text):
            for term in re.findall(r"\*\*([^*]+)\*\*", section):
                section_by_term[normalize_term(" ".join(term.split()))] = number
    glossary = (EXERCISES_DIRECTORY / "glossary.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| (.+?) \| .+\. \|.*\| (\d\.\d) \| [\u4e00-\u9fff]", glossary)
    assert {normalize_term(term): number for term, number in rows} == section_by_term


def test_lessons_use_every_figure_and_no_figure_is_missing():
    linked_paths = {
        path for lesson in LESSON_PATHS for path in collect_linked_files(lesson).values()
    }
    image_count = sum(path.read_text("utf-8").count("](figures/") for path in LESSON_PATHS)
    figure_paths = set(EXERCISES_DIRECTORY.glob("figures/*"))
    assert linked_paths == figure_paths | {EXERCISES_DIRECTORY / "glossary.md"}
    assert image_count == len(figure_paths)
