"""Any notebook is either graded or named in a read error."""

import json

from hypothesis import given
from hypothesis import strategies as st

from grader.submission.loader import load_submission
from tests.helpers import build_notebook_json, write_files
from tests.strategies import corrupt_content

VALID_NOTEBOOK = build_notebook_json(
    "%%time\ndef J(t):\n    return (t - 2.5) ** 2 - 1", "!ls\nx = '''a\nb'''"
)
JSON_KEYS = st.sampled_from(["cells", "source", "cell_type", "worksheets"])
JSON_VALUES = st.recursive(
    st.none() | st.integers(-1, 5) | st.sampled_from(["code", "J = 1", "\ud800"]),
    lambda children: st.lists(children, max_size=3) | st.dictionaries(JSON_KEYS, children),
)
MALFORMED_NOTEBOOKS = st.builds(
    lambda cells, version: json.dumps({"cells": cells, "metadata": {}, "nbformat": version}),
    JSON_VALUES,
    st.integers(1, 5),
)


@given(corrupt_content(VALID_NOTEBOOK) | MALFORMED_NOTEBOOKS)
def test_any_notebook_is_graded_or_named_in_an_error(tmp_path_factory, grade_submission, content):
    directory = write_files(tmp_path_factory.getbasetemp() / "notebook", {"hw.ipynb": content})
    submission = load_submission(directory / "hw.ipynb")
    assert submission.sources or "hw.ipynb" in submission.read_errors[0]
    assert grade_submission(submission).score <= 4
