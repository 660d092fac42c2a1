"""An instructor's exercises, written as docs/adding-an-exercise.md says, with the kit's wheel."""

import json
import os
import re
import subprocess
import sys
import sysconfig

import pytest

from grader.answer_key.serialization import read_key
from tests.helpers import HALF_SLOPE, ROOT, build_script, replace_in_file, write_files

GUIDE = (ROOT / "docs" / "adding-an-exercise.md").read_text("utf-8")
GUIDE_SOURCE_BY_PATH = dict(re.findall(r"`([\w/]+\.py)`:\n\n```python\n(.*?)```", GUIDE, re.DOTALL))

# The edits that change the course to the 1/(2m) convention, as {path: {old: new}}.
HALVED_LOSS_EDITS = {
    "solutions/ex03_regression.py": {
        "** 2))": "** 2)) / 2",
        "2 / len(X": "1 / len(X",
        "2 * np.mean": "np.mean",
    },
    "exercises/ex03_regression.py": {
        "(1/m)": "(1/(2m))",
        "(2/m)": "(1/m)",
        "2.5": "1.25",
        "[-3, -5]": "[-1.5, -2.5]",
        "([-5], -3)": "([-2.5], -1.5)",
    },
    "exercises/ex03_regression.md": {
        r"\frac{1}{m}": r"\frac{1}{2m}",
        r"\frac{2}{m}": r"\frac{1}{m}",
    },
    "exercises/ex05_batch.py": {"[1.3, 1.5]": "[1.15, 1.25]"},
    "exercises/ex05_batch.md": {"0.484": "0.969"},
    "exercises/ex06_plots.py": {"[1.3, 1.5]": "[1.15, 1.25]"},
    "solutions/ex07_learning_rate.py": {"2 / len(X_b)": "1 / len(X_b)"},
    "exercises/ex07_learning_rate.py": {
        "(2/m)": "(1/m)",
        "[[2, 0], [0, 8]]": "[[1, 0], [0, 4]]",
        "0.25": "0.5",
    },
    "exercises/ex07_learning_rate.md": {r"\frac{2}{m}": r"\frac{1}{m}"},
    "exercises/ex09_stochastic.py": {"[1.4, 1.8]": "[1.2, 1.4]", "[1.3, 1.5]": "[1.15, 1.25]"},
}
UNHALVED_LOSS_PATTERN = r"2/m|\{2\}\{m\}|0\.484|not halved|This course does not|factor of 2"


@pytest.fixture(scope="session")
def wheel_environment(tmp_path_factory):
    """Environment variables that put the wheel's files ahead of the installed packages."""
    site_directory = tmp_path_factory.mktemp("site")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", site_directory],
        cwd=ROOT,
        check=True,
        capture_output=True,
    )
    (wheel_path,) = site_directory.glob("*.whl")
    subprocess.run([sys.executable, "-m", "zipfile", "-e", wheel_path, site_directory], check=True)
    search_path = os.pathsep.join([str(site_directory), sysconfig.get_path("purelib")])
    return os.environ | {"PYTHONPATH": search_path}


@pytest.fixture
def run_from_wheel(wheel_environment, tmp_path):
    """A function that runs a module, asserts its exit `status`, and returns its output."""

    def run_from_wheel(module, *args, status=0, cwd=tmp_path):
        # With -S, no .pth file can add the checkout to the path.
        command = [sys.executable, "-S", "-P", "-m", module, *map(str, args)]
        completed = subprocess.run(
            command, cwd=cwd, env=wheel_environment, capture_output=True, encoding="utf-8"
        )
        output = completed.stdout + completed.stderr
        assert completed.returncode == status, output
        return output

    return run_from_wheel


@pytest.fixture
def grade_class(run_from_wheel, tmp_path):
    """A function that grades one script for each learner id, and returns the records by id."""

    def grade_class(**source_by_id):
        for learner_id, source in source_by_id.items():
            write_files(tmp_path, {f"class/{learner_id}.py": source})
        run_from_wheel("grader", "grade", "class", "--out", "out", "--trusted")
        results = json.loads((tmp_path / "out" / "results.json").read_bytes())
        return {record["id"]: record for record in results["submissions"]}

    return grade_class


def write_guide_files(directory, exercise_name):
    files = {path: source for path, source in GUIDE_SOURCE_BY_PATH.items() if exercise_name in path}
    write_files(directory, files)


def test_logistic_exercise_is_graded_plotted_and_handed_out(run_from_wheel, grade_class, tmp_path):
    run_from_wheel("grader", "new", "ex10_logistic")
    write_guide_files(tmp_path, "ex10_logistic")
    write_files(tmp_path, {"grader.toml": 'title = "Lab 9"\nexercises = ["ex10"]'})
    solution = GUIDE_SOURCE_BY_PATH["solutions/ex10_logistic.py"]
    solution_path = tmp_path / "solutions" / "ex10_logistic.py"
    records = grade_class(
        ana=solution,
        bao=solution.replace("exp(-", "exp("),
        cy=solution.replace(" / len(y)", ""),
        dee=f"def logistic_gradient(*a):\n    return open({str(solution_path)!r}).read()",
    )
    assert records["ana"]["score"] == 6
    assert records["bao"]["functions"]["logistic_gradient"]["code"][0]["marks"]
    assert records["cy"]["functions"]["logistic_gradient"]["mistake"] == "not-averaged"
    assert "without averaging" in records["cy"]["functions"]["logistic_gradient"]["message"]
    assert records["dee"]["score"] == 0
    if sys.platform == "linux":  # Confinement keeps the solution unreadable.
        assert "np.exp" not in json.dumps(records["dee"])

    plot_options = ["--submission", "solutions", "--steepness", "2", "--out", "plot.png"]
    run_from_wheel("grader", "show", "ex10", *plot_options)

    run_from_wheel("grader", "handout", "lab")
    handout = tmp_path / "lab"
    assert (handout / "README.md").read_text("utf-8").startswith("# Lab 9")
    run_from_wheel("hatchling", "build", "-t", "wheel", cwd=handout)
    output = run_from_wheel("pytest", "grader", "--submission", "../class/ana.py", cwd=handout)
    assert "6/6" in output


def test_minimal_exercise_on_text_gets_feedback_and_hints(run_from_wheel, tmp_path):
    run_from_wheel("grader", "new", "ex11_words")
    assert "5/5" in run_from_wheel("pytest", "grader", "--submission", "solutions", "-k", "ex11")

    write_guide_files(tmp_path, "ex11_words")
    write_files(
        tmp_path, {"checks/ex11_words copy.py": "oops", "grader.toml": 'exercises = ["ex11"]'}
    )
    assert len(GUIDE_SOURCE_BY_PATH["checks/ex11_words.py"].splitlines()) < 10
    assert "has no plot" in run_from_wheel("grader", "show", "ex11")

    solution = GUIDE_SOURCE_BY_PATH["solutions/ex11_words.py"]
    write_files(tmp_path, {"exercises/ex11_words.py": solution.replace(">=", ">")})
    output = run_from_wheel("pytest", "grader", status=1)
    assert "^ one edit here" in output
    assert "long_words(text='" in output
    assert "Hint 1 of 4" in run_from_wheel("grader", "hint")


def collect_learner_texts(handout, key):
    """Return the stubs and lessons of `handout`, and the messages in `key` from exercise 3 on."""
    texts = [path.read_text("utf-8") for path in (handout / "exercises").glob("*.*")]
    for function in key.functions[3:]:
        texts += [*function.hints, function.explanation]
        texts += [check.title for check in function.checks]
        texts += [repr(mistake.advice) for mistake in function.mistakes]
    return texts


def test_whole_course_can_use_a_halved_loss(run_from_wheel, grade_class, tmp_path):
    for exercise_prefix in ("ex03", "ex05", "ex06", "ex07", "ex09"):
        run_from_wheel("grader", "new", exercise_prefix)
    for path, edits in HALVED_LOSS_EDITS.items():
        for old, new in edits.items():
            replace_in_file(tmp_path / path, old, new)
    halved_script = build_script()
    for old, new in HALVED_LOSS_EDITS["solutions/ex03_regression.py"].items():
        halved_script = halved_script.replace(old, new)
    records = grade_class(ana=halved_script, bao=build_script())
    assert records["ana"]["score"] == 100
    assert records["ana"]["finales"]["fit_raw_data"]["status"] == "passed"
    assert "is missing a constant divisor" in records["bao"]["functions"]["mse"]["message"]

    run_from_wheel("grader", "handout", "lab")
    handout = tmp_path / "lab"
    texts = collect_learner_texts(handout, read_key(tmp_path / "out" / "answer.key"))
    assert re.findall(UNHALVED_LOSS_PATTERN, " ".join(texts)) == []

    # A regrade from outside the course would use the kit's convention, and give other grades.
    regrade = ["grade", "../class", "--out", "../out", "--trusted"]
    assert "your own ex03" in run_from_wheel("grader", *regrade, cwd=handout, status=2)


@pytest.mark.parametrize(
    ("directory_name", "old", "new", "message_pattern"),
    [
        (
            "exercises",
            "14",
            "15",
            r"exercises.ex10_a.py:12: the example says .* is 15, but the solution gives 14",
        ),
        (
            "exercises",
            "(values)",
            "(values, more)",
            r"exercises.ex10_a.py:9: .*different parameters",
        ),
        (
            "solutions",
            "def a_total",
            "def other",
            r"checks.ex10_a.py:3: .*has no function called a_total",
        ),
        (
            "solutions",
            "value**2",
            "1 / value",
            r"checks.ex10_a.py:\d+: the solution .* raises ZeroDivisionError",
        ),
        ("checks", "st.lists", "st.listz", r"checks.ex10_a.py:9: AttributeError"),
    ],
    ids=["wrong example", "stub signature", "missing solution", "solution raises", "check raises"],
)
def test_course_error_names_the_file_and_line(
    directory_name, old, new, message_pattern, run_cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    run_cli("new", "ex10_a")
    replace_in_file(tmp_path / directory_name / "ex10_a.py", old, new)
    assert re.search(message_pattern, run_cli("handout", "lab", status=2))


def test_solution_modules_have_separate_globals(run_cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for exercise_name, factor in (("ex10_a", 1), ("ex11_b", 2)):
        run_cli("new", exercise_name)
        solution_path = tmp_path / "solutions" / f"{exercise_name}.py"
        replace_in_file(solution_path, "def ", f"FACTOR = {factor}\ndef ")
        replace_in_file(solution_path, "value**2", f"FACTOR * value**2 // {factor}")
    source = "a_total = b_total = lambda v: sum(x * x for x in v)"
    write_files(tmp_path, {"grader.toml": "exercises = [10, 11]", "mine.py": source})
    assert "10/10" in run_cli("--submission", "mine.py")


def test_course_inside_the_submissions_is_never_run(run_cli, tmp_path, monkeypatch):
    marker_path = tmp_path / "executed"
    source = f"open({str(marker_path)!r}, 'w')"
    learner_directory = tmp_path / "class" / "ana"
    write_files(learner_directory, {"checks/ex10_a.py": source, "solutions/ex10_a.py": source})
    monkeypatch.chdir(learner_directory)
    assert "may be a learner's" in run_cli("grade", "..", "--out", tmp_path / "out", status=2)
    assert not marker_path.exists()


def test_imports_setting_allows_a_package(run_cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = "import wcwidth\ndef dJ(t):\n    return wcwidth.wcswidth('ab') * (t - 2.5)"
    write_files(tmp_path, {"class/ana.py": source, "grader.toml": 'exercises = ["ex01"]'})
    output = run_cli("--submission", "class/ana.py")
    output += run_cli("hint", "dJ", "--submission", "class/ana.py")
    assert "not available" in output
    write_files(tmp_path, {"grader.toml": 'exercises = ["ex01"]\nimports = ["wcwidth"]'})
    assert "Mean 4 " in run_cli("grade", "class", "--out", "out", "--trusted")


def test_handout_uses_its_own_key_when_another_is_installed(run_from_wheel, tmp_path):
    for handout_name, exercise_prefix in (("lab1", "ex01"), ("lab2", "ex05")):
        write_files(tmp_path, {"grader.toml": f'exercises = ["{exercise_prefix}"]'})
        run_from_wheel("grader", "handout", handout_name)
    halved_script = build_script().replace("return 2 / len(X_b)", "return 1 / len(X_b)")
    write_files(tmp_path, {"correct.py": build_script(dJ=HALF_SLOPE), "halved.py": halved_script})

    def grade_in_lab_2(file_name):
        return subprocess.run(
            [sys.executable, "-P", "-m", "pytest", "grader", f"--submission=../{file_name}"],
            cwd=tmp_path / "lab2",
            env=os.environ | {"PYTHONPATH": str(tmp_path / "lab1")},  # As if lab1 were installed.
            capture_output=True,
            encoding="utf-8",
        ).stdout

    assert "10/10" in grade_in_lab_2("correct.py")
    output = grade_in_lab_2("halved.py")
    assert "cannot be checked until mse_gradient is correct" in output
    assert "gradient were half" in output
