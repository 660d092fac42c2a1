"""The course in examples/, through pytest, the workbook, `grade` and the Gradescope autograder."""

import json
import re
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from grader.question_text import parse_answers_file
from tests.examples_course.answers import (
    CORRECT_SOURCES,
    IMPORTS,
    MISTAKES,
    build_wrong_sources,
    join_sources,
)
from tests.helpers import ROOT, run_module, write_files

TOTAL_POINTS = 42
VARIABLE_POINTS = 4
QUESTION_POINTS = {"momentum_speed": 3, "loss_curves": 5}
CORRECT_SCRIPT = join_sources(CORRECT_SOURCES)
WRONG_SCRIPT = join_sources(build_wrong_sources())
KERNEL_TIMEOUT_SECONDS = 120


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    directory = tmp_path_factory.mktemp("examples") / "course"
    shutil.copytree(ROOT / "examples", directory)
    write_files(directory.parent, {"class/ana.py": CORRECT_SCRIPT, "class/bao.py": WRONG_SCRIPT})
    shutil.copytree(directory / "exercises", directory.parent / "class" / "cy")
    return directory


def run_grader(course, *args):
    completed = run_module("grader", *args, cwd=course)
    assert completed.returncode == 0, completed.stderr
    return completed.stdout


def get_marked_lines(result):
    """Return the lines of a function's result in results.json that have an underline."""
    return [
        listing["text"].split("\n")[line_number - listing["first"]].strip()
        for listing in result["code"]
        for line_number, _, _ in listing.get("marks", [])
    ]


def test_pytest_passes_correct_answers_and_fails_wrong_ones(course):
    correct = run_module("pytest", "grader", "--submission=../class/ana.py", cwd=course)
    assert f"{TOTAL_POINTS}/{TOTAL_POINTS}" in correct.stdout
    assert re.findall(r"(\w+) +written question,", correct.stdout) == list(QUESTION_POINTS)
    assert "exercises/answers.md" in correct.stdout
    assert correct.returncode == 0
    wrong = run_module("pytest", "grader", "--submission=../class/bao.py", cwd=course)
    names_to_fix = ", ".join(re.findall(r"(?m)^  ex1.* fix (.*)$", wrong.stdout))
    assert names_to_fix.split(", ") == list(MISTAKES)
    assert wrong.returncode == 1


def test_sgd_that_never_shuffles_fails_only_the_check_of_randomness(course, tmp_path):
    script = CORRECT_SCRIPT.replace("np.random.permutation(len(y))", "range(len(y))")
    write_files(tmp_path, {"hw.py": script})
    output = run_grader(course, "check", "shuffled_sgd", "--submission", tmp_path / "hw.py")
    assert "all returned the same result" in output
    assert 'Failed check: "uses random numbers"' in output


def test_grade_charges_each_mistake_once_and_marks_it(course):
    run_grader(course, "grade", "../class", "--out", "../out", "--trusted")
    results = json.loads((course.parent / "out" / "results.json").read_bytes())
    ana, bao, cy = sorted(results["submissions"], key=lambda record: record["id"])
    assert ana["score"] == TOTAL_POINTS
    assert ana["max_score"] == TOTAL_POINTS + sum(QUESTION_POINTS.values())
    assert ana["unmarked"] == list(QUESTION_POINTS)
    assert {result["status"] for result in cy["functions"].values()} == {"not_started"}
    assert cy["score"] == 0

    functions = bao["functions"]
    assert [name for name in functions if functions[name]["status"] != "passed"] == list(MISTAKES)
    assert functions["logistic_loss"]["mistake"] == "penalizes-bias"
    assert "every index once" in functions["shuffle_epochs"]["message"]
    assert functions["shuffled_sgd"]["score"] == 0
    assert functions["max_eta"]["score"] == 0
    for name in MISTAKES.keys() - {"logistic_loss"}:
        _, wrong_text = MISTAKES[name]
        assert any(wrong_text in line for line in get_marked_lines(functions[name])), name


def test_workbook_of_a_handout_checks_only_the_types_of_variables(course):
    run_grader(course, "handout", "../lab")
    answers_text = (course.parent / "lab" / "exercises" / "answers.md").read_text("utf-8")
    assert parse_answers_file(answers_text) == dict.fromkeys(QUESTION_POINTS, "")
    assert "exercises/answers.md" in (course.parent / "lab" / "README.md").read_text("utf-8")
    workbook_path = course.parent / "lab" / "exercises" / "workbook.ipynb"
    workbook = nbformat.read(workbook_path, 4)
    for cell in workbook.cells:
        definition = re.search(r"(?m)^(?:def |class )?(\w+)(?:\(|:| = \.\.\.)", cell.source)
        if cell.cell_type == "code" and definition:
            cell.source = CORRECT_SOURCES.get(definition[1], cell.source)
    wrong_sources = build_wrong_sources()
    added_sources = [wrong_sources["max_eta"], wrong_sources["momentum_descent"], "grader.check()"]
    workbook.cells += map(nbformat.v4.new_code_cell, added_sources)
    workbook.cells.insert(0, nbformat.v4.new_code_cell(IMPORTS))
    resources = {"metadata": {"path": workbook_path.parent}}
    NotebookClient(workbook, timeout=KERNEL_TIMEOUT_SECONDS, resources=resources).execute()

    outputs = [output for cell in workbook.cells for output in cell.get("outputs", [])]
    assert [output for output in outputs if output.output_type == "error"] == []
    correct_total, wrong_total = (
        "".join(output.get("text", "") for output in cell.outputs)
        for cell in workbook.cells
        if cell.source == "grader.check()"
    )
    checked_points = TOTAL_POINTS - VARIABLE_POINTS
    assert f"{checked_points}/{checked_points}" in correct_total
    assert re.findall(r"(\w+) +written question,", correct_total) == list(QUESTION_POINTS)
    assert re.findall(r"(?m)^  ex1.* fix (.*)$", wrong_total) == ["momentum_descent"]


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux.")
def test_gradescope_hides_the_values_of_variables_until_the_due_date(course, tmp_path):
    run_grader(course, "gradescope", tmp_path / "autograder.zip")
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        archive.extractall(tmp_path / "source")
    write_files(tmp_path, {"venv/bin/python": f'#!/bin/sh\nexec "{sys.executable}" "$@"\n'})
    (tmp_path / "venv" / "bin" / "python").chmod(0o755)

    def grade_script(script):
        write_files(tmp_path, {"submission/hw.py": script})
        subprocess.run(["bash", tmp_path / "source" / "run_autograder"], check=True)
        return json.loads((tmp_path / "results" / "results.json").read_bytes())

    report = grade_script(CORRECT_SCRIPT)
    assert report["score"] == sum(test["max_score"] for test in report["tests"]) == TOTAL_POINTS
    assert re.findall(r"(\w+) is a written question", report["output"]) == list(QUESTION_POINTS)
    tests = {test["name"]: test for test in grade_script(WRONG_SCRIPT)["tests"]}
    assert [name for name in tests if tests[name]["status"] == "failed"] == list(MISTAKES)
    assert tests["max_eta"]["visibility"] == "after_due_date"
    assert tests["max_eta: type"]["status"] == "passed"
