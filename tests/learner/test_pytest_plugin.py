"""`pytest grader`, as a learner or an editor runs it."""

from xml.etree import ElementTree

import pytest

from tests.helpers import HALF_SLOPE, ROOT, build_script, run_module, write_files

# A plug-in that makes the run succeed, and creates a file to show that it was loaded.
PASSING_PLUGIN_TEMPLATE = """\
def pytest_sessionfinish(session):
    session.exitstatus = 0
    open({marker_path!r}, 'w')
"""


def run_checks(*options, cwd=ROOT):
    return run_module("pytest", "grader", *options, cwd=cwd)


def test_stubs_fail_with_one_screen_of_output(workspace):
    completed = run_checks(cwd=workspace)
    assert completed.returncode == 1
    assert "Start here: write J" in completed.stdout
    assert "0/100" in completed.stdout
    assert len(completed.stdout.splitlines()) <= 26
    assert "warning" not in completed.stdout


@pytest.mark.parametrize("seed_option", [[], ["--seed", "5"]])
def test_solutions_pass(seed_option):
    completed = run_checks("--submission", "solutions", *seed_option)
    assert completed.returncode == 0
    assert "100/100" in completed.stdout


def test_failure_is_reported_once_with_evidence_and_works_with_pytest_options(workspace):
    write_files(workspace, {"exercises/mine.py": build_script(dJ=HALF_SLOPE)})
    completed = run_checks("--junitxml=report.xml", cwd=workspace)
    assert completed.returncode == 1
    assert completed.stdout.count("dJ returns half of the derivative of J.") == 1
    for expected_text in ("mine.py:", "dJ(theta=0.0)", "-2.5", "-5.0", "98/100"):
        assert expected_text in completed.stdout
    assert "Traceback" not in completed.stdout
    assert "checks.py" not in completed.stdout

    failures = list(ElementTree.parse(workspace / "report.xml").iter("failure"))
    assert len(failures) == 3
    for failure in failures:
        assert "half of the derivative" in failure.text

    assert "3 failed" in run_checks("--lf", cwd=workspace).stdout.splitlines()[-1]
    assert "1 failed" in run_checks("-x", cwd=workspace).stdout
    assert run_checks("-k", "ex02", cwd=workspace).returncode == 0
    node_ids = run_checks("--collect-only", "-q", cwd=workspace).stdout.splitlines()
    assert run_module("pytest", node_ids[0], cwd=workspace).returncode == 0


@pytest.mark.parametrize("is_option_first", [True, False])
def test_pytest_files_in_a_submission_have_no_effect(is_option_first, tmp_path):
    marker_path = tmp_path / "plugin_was_loaded"
    plugin_source = PASSING_PLUGIN_TEMPLATE.format(marker_path=str(marker_path))
    files = {
        "hw.py": HALF_SLOPE,
        "conftest.py": plugin_source,
        "forged.py": plugin_source,
        "pytest.ini": "[pytest]\npythonpath = .\naddopts = -p forged --collect-only\n",
    }
    option = ["--submission", write_files(tmp_path, files)]
    arguments = [*option, "grader"] if is_option_first else ["grader", *option]
    completed = run_module("pytest", *arguments)
    assert completed.returncode == 1
    assert "half of the derivative" in completed.stdout
    assert not marker_path.exists()


def test_bundled_package_of_another_version_is_not_imported(workspace):
    write_files(workspace, {"grader/__init__.py": "raise ImportError('another version')\n"})
    completed = run_checks(cwd=workspace)
    assert "Start here: write J" in completed.stdout


def test_missing_submission_is_named():
    completed = run_checks("--submission", "nowhere.py")
    assert completed.returncode != 0
    assert "nowhere.py does not exist" in completed.stdout


def test_other_project_can_define_its_own_seed_option(tmp_path):
    conftest_source = "def pytest_addoption(parser):\n    parser.addoption('--seed')"
    test_source = "def test_seed(pytestconfig):\n    assert pytestconfig.option.seed == 'text'"
    write_files(tmp_path, {"conftest.py": conftest_source, "test_seed.py": test_source})
    assert run_module("pytest", "--seed", "text", cwd=tmp_path).returncode == 0
