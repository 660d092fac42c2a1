"""Diagnoses for functions that were written but not loaded."""

import pytest

from grader.diagnosis.missing_definitions import (
    diagnose_missing_functions,
    find_text_cell_definitions,
)
from grader.models.call_result import Definition, LoadResult
from grader.models.submission import SourceFile, SourceSpan


def get_mistake_ids(source, loaded_names=()):
    span = SourceSpan(source_index=0, cell_index=0, first_line=1, last_line=1)
    load_result = LoadResult(dict.fromkeys(loaded_names, Definition(span)))
    diagnoses = diagnose_missing_functions([source], ["add_bias", "predict"], load_result)
    return {name: diagnosis.advice.id for name, diagnosis in diagnoses.items()}


@pytest.mark.parametrize(
    ("code", "mistake_ids"),
    [
        ("class Model:\n    def predict(self): pass", {"predict": "nested-definition"}),
        ("def addBias(X): pass", {"add_bias": "misspelt-name"}),
        ("predictt = lambda X: X", {"predict": "misspelt-name"}),
        ("def train(X): pass", {}),
        ("def predict(X): pass", {}),
    ],
)
def test_nested_and_misspelled_definitions_are_diagnosed(code, mistake_ids):
    assert get_mistake_ids(SourceFile("hw.py", [code])) == mistake_ids


def test_loaded_function_is_not_diagnosed():
    source = SourceFile("hw.py", ["def Predict(X):\n    def predict(): pass"])
    assert get_mistake_ids(source, loaded_names=["predict"]) == {}


def test_definition_in_markdown_cell_is_diagnosed_and_located():
    source = SourceFile(
        "hw.ipynb", ["", ""], is_notebook=True, non_code_cells={1: "Answer:\ndef predict(X): pass"}
    )
    assert get_mistake_ids(source) == {"predict": "defined-in-text-cell"}
    locations = find_text_cell_definitions([source], {"predict"})
    assert locations == {"predict": "hw.ipynb, cell 2, line 2"}


def test_misspelled_definition_in_a_live_notebook_is_located_by_its_cell():
    source = SourceFile("kernel", ["def Predict(X): pass"], cell_names={0: "cell [4]"})
    diagnoses = diagnose_missing_functions([source], ["predict"], LoadResult({}))
    assert diagnoses["predict"].detail == "cell [4] defines Predict."


def test_method_beside_a_stub_of_the_same_name_is_not_diagnosed():
    source = SourceFile("model.py", ["class Model:\n    def predict(self, X): pass"])
    load_result = LoadResult({}, stubs={"predict": SourceSpan(1, 0, 1, 1)})
    assert diagnose_missing_functions([source], ["predict"], load_result) == {}
