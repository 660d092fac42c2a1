"""Grading of functions whose stub has starter code, on the course in tests/courses/starter/."""

import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from grader.answer_key.cache import get_cache_path
from grader.authoring.builder import build_answer_key
from grader.course import Course
from grader.errors import UserError
from grader.grading.pipeline import SubmissionGrader
from grader.learner.debug import find_case_to_debug
from grader.learner.session import include_unchanged_code
from grader.models.answer_key import BuildRequest, Limits
from grader.packaging.handout_verification import find_leaks
from grader.packaging.starter_verification import require_no_renamed_solution
from grader.scoring import BreakdownState, build_score_breakdown
from tests.authoring.helpers import isolate_course
from tests.helpers import ROOT, build_submission, replace_in_file, write_files

COURSE_DIRECTORY = ROOT / "tests" / "courses" / "starter"
STUB = (COURSE_DIRECTORY / "exercises" / "ex30_starter.py").read_text("utf-8")
SOLUTION = (COURSE_DIRECTORY / "solutions" / "ex30_starter.py").read_text("utf-8")
RIDGE_PLACEHOLDER = "HERE ###\n    raise NotImplementedError"
VELOCITY_PLACEHOLDER = "new_velocity = None"
CHECKS = (COURSE_DIRECTORY / "checks" / "ex30_starter.py").read_text("utf-8")


@pytest.fixture(scope="module")
def build_key(tmp_path_factory, sandbox):
    def build_key(stub, **request_fields):
        directory = tmp_path_factory.mktemp("course")
        sources = {"exercises": stub, "solutions": SOLUTION, "checks": CHECKS}
        write_files(directory, {f"{name}/ex90_fit.py": text for name, text in sources.items()})
        request = BuildRequest(
            0, "", str(directory), Limits(), should_validate=False, previous_key=None
        )
        with isolate_course(directory, sandbox):
            return build_answer_key(Course(directory), replace(request, **request_fields))

    return build_key


@pytest.fixture(scope="module")
def starter_key(build_key):
    return build_key(STUB)


@pytest.fixture
def grade_source(starter_key, sandbox):
    def grade_source(name, key=starter_key, **text_by_stem):
        grader = SubmissionGrader(key, build_submission(**text_by_stem), sandbox)
        return grader.grade_function(key.get_function(name))

    return grade_source


def complete_ridge_cost(statement):
    return STUB.replace(RIDGE_PLACEHOLDER, f"HERE ###\n    {statement}")


def list_marked_lines(result):
    return [
        listing.text.split("\n")[line_number - listing.first_line].strip()
        for listing in result.listings
        for line_number, _, _ in listing.highlights
    ]


def test_key_records_the_passed_checks_and_the_distance(starter_key):
    (starter,) = starter_key.get_function("count_in_range").starters
    assert (starter.is_bug_fix, starter.passed_check_ids, starter.edit_count) == (
        True,
        ["inside"],
        2,
    )


def test_stubs_of_the_kit_have_no_starter(answer_key):
    assert not any(function.starters for function in answer_key.functions)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("ridge_cost", "is not written yet."),
        ("total_cost", "is not written yet."),
        ("count_in_range", "has not been changed yet."),
    ],
)
def test_reformatted_starter_is_not_started(name, message, grade_source):
    text = STUB.replace("count = 0", "count: int = (0)  # So far.").replace("Return", "Compute")
    result = grade_source(name, hw=text)
    assert (result.status, result.score, result.message) == ("not_started", 0, f"{name} {message}")
    assert result.listings == []


def test_untouched_starter_never_beats_a_written_version(grade_source):
    assert grade_source("count_in_range", ex90_fit=STUB, old_copy=SOLUTION).score == 4
    assert grade_source("count_in_range", hw=SOLUTION + STUB).score == 4


def test_untouched_dependency_is_replaced(grade_source):
    text = STUB + "def total_cost(e, w):\n    return 2 * ridge_cost(e, w, 1)"
    result = grade_source("total_cost", hw=text)
    assert (result.score, result.replaced_dependencies) == (2, ["ridge_cost"])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ridge_cost", complete_ridge_cost("")),
        ("count_in_range", STUB.replace("count = 0", "print(low)\n    unused = 1\n    count = 0")),
        ("count_in_range", STUB.replace("value ", "item ")),
    ],
    ids=["deleted raise", "print and unused line", "renamed variable"],
)
def test_cosmetic_change_earns_nothing(name, text, grade_source):
    result = grade_source(name, hw=text)
    assert (result.status, result.score) == ("failed", 0)
    assert result.unjudged_reasons == ["the starter code already passes this"]


def test_fixing_one_of_two_bugs_earns_its_share_and_credit_by_distance(grade_source, starter_key):
    result = grade_source("count_in_range", hw=STUB.replace("> low", ">= low"))
    rows = build_score_breakdown(starter_key.get_function("count_in_range"), result)
    assert [(row.state, row.earned_points, row.max_points) for row in rows] == [
        (BreakdownState.NOT_COUNTED, 0, 0),
        (BreakdownState.PASSED, 1, 1),
        (BreakdownState.FAILED, 0, 3),
        (BreakdownState.NEAR_MISS_CREDIT, 1, 0),
    ]


def test_breaking_a_check_that_the_starter_passes_costs_its_weight(grade_source):
    text = complete_ridge_cost("cost += max(penalty, 1) * np.sum(weights**2)")
    assert grade_source("ridge_cost", hw=text).score == 3.2


@pytest.mark.parametrize(
    "statement",
    ["new_velocity = np.ones(7)", "new_velocity = np.sin(velocity) * np.cos(gradient)"],
    ids=["given line raises", "given line computes the result"],
)
def test_learners_line_is_marked_instead_of_a_given_line(statement, grade_source):
    result = grade_source("momentum_step", hw=STUB.replace(VELOCITY_PLACEHOLDER, statement))
    assert list_marked_lines(result) == [statement]
    assert not any("new_theta" in frame for frame in result.evidence.traceback)


def test_answer_in_a_misnamed_variable_is_a_near_miss(grade_source):
    statement = "v = DECAY * velocity + gradient"
    result = grade_source("momentum_step", hw=STUB.replace(VELOCITY_PLACEHOLDER, statement))
    assert (result.score, list_marked_lines(result)) == (2, [statement])


def test_given_line_that_the_learner_changed_is_marked(grade_source):
    result = grade_source("momentum_step", hw=SOLUTION.replace("theta - 0.1", "theta + 0.1"))
    assert list_marked_lines(result) == ["new_theta = theta + 0.1 * new_velocity"]


def test_given_lines_are_not_leaks(starter_key):
    leaks = find_leaks(COURSE_DIRECTORY, starter_key)
    assert {Path(leak.split()[0]).parts[0] for leak in leaks} == {"solutions"}


def test_unchanged_code_can_be_debugged(starter_key, sandbox):
    grader = SubmissionGrader(starter_key, build_submission(hw=STUB), sandbox)
    _, case = find_case_to_debug(include_unchanged_code(grader), "count_in_range")
    assert case in starter_key.get_function("count_in_range").checks[1].cases


def test_attempts_and_solutions_in_a_stub_are_not_starters(build_key):
    stub = SOLUTION.replace("DECAY * velocity +", "DECAY * velocity -")
    stub = stub.replace("    return cost", "    raise NotImplementedError\n    return cost")
    key = build_key(stub, stubs_may_have_attempts=True)
    assert not any(function.starters for function in key.functions)


def test_solution_with_spare_placeholders_is_not_a_starter(build_key):
    stub = SOLUTION.replace("    count = 0", "    return None\n    count = 0")
    stub = stub.replace("    return cost", "    cost = None\n    return cost")
    stub = stub.replace("    total = 0", "    raise Exception('TODO')\n    total = 0")
    assert not any(function.starters for function in build_key(stub).functions)


def test_regrade_uses_the_starter_that_the_learner_had(grade_source, build_key, starter_key):
    new_stub = SOLUTION.replace("<= high", "< high")
    key = build_key(new_stub, previous_key=starter_key)
    assert grade_source("count_in_range", key, hw=new_stub).status == "not_started"
    assert grade_source("count_in_range", key, hw=STUB).status == "not_started"
    assert grade_source("count_in_range", key, hw=STUB.replace("< high", "<= high")).score == 3


def test_stub_body_changes_only_the_fingerprint_that_includes_stubs(tmp_path):
    course = Course(shutil.copytree(COURSE_DIRECTORY, tmp_path / "course"))
    cache_path, fingerprint = get_cache_path(course), course.compute_fingerprint()
    replace_in_file(course.get_file_path("exercises", "ex30_starter"), "> low", ">= low")
    assert get_cache_path(course) == cache_path
    assert course.compute_fingerprint() != fingerprint


def test_solution_under_another_name_is_not_handed_out(starter_key, tmp_path):
    stub = STUB + SOLUTION.replace("def momentum_step", "def old_step")
    write_files(tmp_path, {"exercises/ex90_fit.py": stub, "checks/ex90_fit.py": ""})
    with pytest.raises(UserError, match=r"ex90_fit.py:\d+: old_step contains the whole solution"):
        require_no_renamed_solution(Course(tmp_path), starter_key)
