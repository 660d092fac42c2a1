"""Answers, submissions and files for the tests and the benchmarks."""

import json
import os
import re
import subprocess
import sys
import tarfile
import zipfile
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from grader.answer_key.cache import load_public_key
from grader.models.submission import SourceFile, Submission

ROOT = Path(__file__).resolve().parent.parent
IMPORTS = "import numpy as np\nimport matplotlib.pyplot as plt\nfrom matplotlib.axes import Axes\n"
SOLUTIONS = {name: reference.source for name, reference in load_public_key(ROOT).references.items()}
FUNCTION_NAMES = list(SOLUTIONS)
EXERCISE_NAMES = [path.stem for path in sorted((ROOT / "checks").glob("ex*.py"))]
CORE_FUNCTION_NAMES = FUNCTION_NAMES[: FUNCTION_NAMES.index("batch_gradient_descent") + 1]
HALF_SLOPE = "def dJ(theta):\n    return theta - 2.5"


class Answer(NamedTuple):
    """One implementation of the course's function called `function`."""

    function: str
    label: str
    source: str

    def __str__(self):
        return f"{self.function}-{self.label}"


class LabelledAnswer(NamedTuple):
    """A wrong answer, with its faults and a corrected version."""

    label: str
    function: str
    fault_count: str  # "one" or "more".
    faulty_lines: list[int]
    cause: str
    source: str
    fixed_source: str

    def __str__(self):
        return self.label


def read_answers(set_name):
    """Return the answers in a file of tests/answers/ whose headings are "### FUNCTION LABEL"."""
    fields = re.split(r"^### (\w+) (\S+)\n", _read_answer_file(set_name), flags=re.MULTILINE)
    return [Answer(*fields[index : index + 3]) for index in range(1, len(fields), 3)]


def read_labelled_answers(set_name):
    """Return the answers in a file of tests/answers/ whose headings start with "@@"."""
    answers = []
    for entry in re.split(r"^@@ ", _read_answer_file(set_name), flags=re.MULTILINE)[1:]:
        heading, code = entry.split("\n", 1)
        label, function, fault_count, line_numbers, cause = heading.split(" | ", 4)
        source, fixed_source = code.split("\n--\n")
        answers.append(
            LabelledAnswer(
                label=label,
                function=function,
                fault_count=fault_count,
                faulty_lines=list(map(int, line_numbers.split())),
                cause=cause,
                source=source,
                fixed_source=fixed_source,
            )
        )
    return answers


def _read_answer_file(set_name):
    return (ROOT / "tests" / "answers" / f"{set_name}.txt").read_text(encoding="utf-8")


def build_script(names=FUNCTION_NAMES, **source_by_name):
    """Return a file with each function in `names`, from `source_by_name` or else the solutions."""
    definitions = [source_by_name.get(name, SOLUTIONS[name]) for name in names]
    return "\n\n".join([IMPORTS, *definitions]) + "\n"


def build_submission(**text_by_stem):
    """Return a submission with a script STEM.py for each keyword."""
    return Submission([SourceFile(f"{stem}.py", [text]) for stem, text in text_by_stem.items()])


def build_answer_submission(answer):
    """Return a submission that starts with `answer`, so that its lines keep their numbers."""
    earlier_names = FUNCTION_NAMES[: FUNCTION_NAMES.index(answer.function)]
    return build_submission(hw=f"{answer.source}\nimport math\n{build_script(earlier_names)}")


def load_course_key(course_name):
    """Return the key of a course in tests/courses/, which has exercises without NumPy."""
    return load_public_key(ROOT / "tests" / "courses" / course_name)


def build_notebook_json(*sources, **metadata):
    """Return a notebook with a code cell for each of `sources`."""
    cells = [
        {"cell_type": "code", "metadata": {}, "outputs": [], "source": source} for source in sources
    ]
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 2})


def build_executed_notebook_json(sources, execution_counts):
    notebook = json.loads(build_notebook_json(*sources))
    for cell, count in zip(notebook["cells"], execution_counts, strict=True):
        cell["execution_count"] = count
    return json.dumps(notebook)


def write_files(directory, content_by_path):
    """Write each text or bytes to its path under `directory`, and return `directory`."""
    for relative_path, content in content_by_path.items():
        path = directory / relative_path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return directory


def write_zip(path, content_by_path):
    """Write a zip archive to `path`, and return `path`."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in content_by_path.items():
            archive.writestr(name, content)
    return path


def replace_in_file(path, *old_and_new_texts):
    """Replace each old text, which must be in the file, with the new text that follows it."""
    text = path.read_text("utf-8")
    for old, new in zip(old_and_new_texts[::2], old_and_new_texts[1::2], strict=True):
        assert old in text, (path.name, old)
        text = text.replace(old, new)
    path.write_text(text, "utf-8")


def extract_release_archive(version, directory):
    """Extract the files that release `version` stored into `directory`."""
    with tarfile.open(ROOT / "tests" / "stored" / f"{version}.tar.xz") as archive:
        archive.extractall(directory, filter="data")


def run_module(module, *args, cwd=ROOT, **options):
    """Run `python -m module args`, and return the CompletedProcess with its output as text."""
    command = [sys.executable, "-m", module, *map(str, args)]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", **options)


def get_failed_functions(submission_result):
    """Return the names of the functions that lost points."""
    return [
        name
        for name, result in submission_result.functions.items()
        if result.score < result.max_score
    ]


def assert_matches_golden_file(name, actual):
    """Compare `actual` with tests/golden/`name`. With GOLDEN=write, replace that file first."""
    path = ROOT / "tests" / "golden" / name
    if os.environ.get("GOLDEN") == "write":
        path.write_text(actual, "utf-8")
    expected = path.read_text("utf-8")
    assert list(unified_diff(expected.splitlines(), actual.splitlines()))[:40] == []
