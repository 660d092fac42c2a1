"""The page's "Check" and "Show the solution" buttons."""

import json

import pytest
from msgspec.structs import replace

from grader.browser.page_grader import build_page_submission
from grader.grading.pipeline import SubmissionGrader
from grader.packaging.handout import remove_solutions
from grader.sandbox import time_budget
from tests.browser.service_client import (
    DESCENT_PATH,
    LOSS_PATH,
    PLOTS_PATH,
    SOLVED_FILES,
    STUB_FILES,
    ServiceClient,
    get_underlined_texts,
    read_page_files,
)
from tests.helpers import HALF_SLOPE, IMPORTS, ROOT, SOLUTIONS

HALF_SLOPE_FILES = SOLVED_FILES | {LOSS_PATH: f"{SOLUTIONS['J']}\n\n{HALF_SLOPE}\n"}
CURVE = "grid = np.linspace(-1, 6, 50)\n    ax.plot(grid, [J(t) for t in grid])"
HISTORY = "ax.plot(history, [J(t) for t in history], 'o')"


def build_plot_files(*statements):
    body = "\n    ".join(statements)
    function = f"def plot_theta_history(history, ax):\n    {body}\n"
    return SOLVED_FILES | {PLOTS_PATH: f"{IMPORTS}from ex01_loss import J\n{function}"}


def get_statuses(results):
    return {name: result["status"] for name, result in results.items()}


def test_solutions_earn_every_point_and_mention_no_command(service, answer_key):
    results = {}
    for exercise in answer_key.exercises:
        results |= service.check(SOLVED_FILES, exercise.name)
    assert set(get_statuses(results).values()) == {"passed"}
    assert sum(result["score"] for result in results.values()) == answer_key.max_score
    assert "grader " not in json.dumps(results)


def test_stub_is_not_started_and_has_hints(handout_service):
    result = handout_service.check(STUB_FILES, "ex01_loss")["J"]
    assert result["status"] == "not_started"
    assert result["underlines"] == []
    assert result["hints"]


def test_search_adds_the_native_near_miss_score(service, answer_key, sandbox):
    verdict = service.check(HALF_SLOPE_FILES, "ex01_loss")["dJ"]
    result = service.check(HALF_SLOPE_FILES, "ex01_loss", should_search=True)["dJ"]
    grader = SubmissionGrader(answer_key, build_page_submission(HALF_SLOPE_FILES), sandbox)
    assert (verdict["status"], verdict["score"]) == ("failed", 0)
    assert result["score"] == grader.grade_function(answer_key.get_function("dJ")).score > 0
    assert get_underlined_texts(HALF_SLOPE_FILES, result["underlines"]) == ["theta - 2.5"]
    assert "2 * (theta - 2.5)" in result["hints"][-1]


def test_site_without_solutions_shows_no_patch_or_solution(handout_service):
    results = handout_service.check(HALF_SLOPE_FILES, "ex01_loss", should_search=True)
    assert "2 * " not in json.dumps(results)
    reply = handout_service.call("solution", files=HALF_SLOPE_FILES, name="dJ")
    assert reply == {"userError": 'This site has no solutions. Try "Next hint".'}


def test_solution_has_its_source_and_explanation(service, answer_key):
    assert service.call("solution", files=STUB_FILES, name="dJ") == {
        "source": SOLUTIONS["dJ"],
        "explanation": answer_key.get_function("dJ").explanation,
    }


@pytest.mark.parametrize(
    ("source", "expected_text"),
    [
        ("def J(theta):\r\n\ttext = '😀\t\x1b'; return oops\r\n", "oops"),
        ("def J(theta):\n    text = '\ud83d\0'; return oops\n", "oops"),
        ("\ufeffdef J(theta): return oops\n", "oops"),
        (f"def J(theta):\n    text = '{'x' * 270}'; return oops  # {'x' * 99}\n", "oops"),
        ("def helper(x):\n    return oops\n\ndef J(theta):\n    return helper(theta)\n", "oops"),
        ("def J(theta):\n    return (theta - 2.5) ** 2 $ 1\n", "$"),
        ("def j(theta):\n    return 1\n", "j"),
        ("get_ipython().run_cell_magic('time', '', 'x = 1')\ndef J(theta): return oops\n", "oops"),
        (
            "\nget_ipython().run_cell_magic('time', '', 'def J(t): return oops')\n",
            "get_ipython().run_cell_magic('time', '', 'def J(t): return oops')",
        ),
        ("import functools, os\n@functools.cache\ndef J(theta):\n    os._exit(1)\n", "def J"),
    ],
    ids=[
        "crlf-tab-emoji",
        "surrogate-nul",
        "byte-order-mark",
        "long-line",
        "helper",
        "syntax-error",
        "misspelled-name",
        "after-cell-magic",
        "in-cell-magic",
        "no-known-line",
    ],
)
def test_underline_matches_the_editors_text(handout_service, source, expected_text):
    files = {LOSS_PATH: source}
    result = handout_service.check(files, "ex01_loss")["J"]
    assert get_underlined_texts(files, result["underlines"]) == [expected_text]


def test_fault_in_a_helper_of_another_file_is_underlined_there(handout_service):
    files = {
        LOSS_PATH: "from ex02_descent import helper\ndef J(theta):\n    return helper(theta)\n",
        DESCENT_PATH: "def helper(x):\n    return oops\n",
    }
    (underline,) = handout_service.check(files, "ex01_loss")["J"]["underlines"]
    assert underline == {"path": DESCENT_PATH, "line": 2, "start": 11, "end": 15}


def test_syntax_error_outside_functions_is_underlined(handout_service):
    files = {LOSS_PATH: f"{SOLUTIONS['dJ']}\nx = = 1\n"}
    reply = handout_service.call("check", files=files, exercise="ex01_loss")
    assert get_underlined_texts(files, reply["syntaxErrors"]) == ["="]


def test_printed_output_is_apart_from_the_evidence(handout_service):
    files = {LOSS_PATH: "def J(theta):\n    print('hello')\n    breakpoint()\n    return 0\n"}
    reply = handout_service.call("check", files=files, exercise="ex01_loss")
    assert reply["results"][0]["output"] == "hello"
    assert "hello" not in "".join(reply["results"][0]["evidence"])
    assert reply["notes"] == ["A breakpoint in J was skipped."]


def test_blocked_function_points_to_its_blocker(handout_service):
    result = handout_service.check(HALF_SLOPE_FILES, "ex02_descent")["gradient_descent"]
    assert result["status"] == "blocked"
    assert get_underlined_texts(HALF_SLOPE_FILES, result["underlines"]) == ["def dJ"]


def test_prerequisite_is_checked_without_points(answer_key, page_sandbox):
    key = replace(
        remove_solutions(answer_key),
        prerequisites=answer_key.functions[:2],
        functions=answer_key.functions[2:3],
        final_checks=[],
    )
    service = ServiceClient(key, page_sandbox)
    results = service.check(HALF_SLOPE_FILES, "ex01_loss")
    assert get_statuses(results) == {"J": "passed", "dJ": "failed"}
    assert [result["maxScore"] for result in results.values()] == [0, 0]
    results = service.check(HALF_SLOPE_FILES, "ex02_descent")
    assert get_statuses(results) == {"dJ": "failed", "gradient_descent": "blocked"}
    assert service.call("plot", files=HALF_SLOPE_FILES, name="ex01_loss")["plots"] == []


def test_each_request_has_a_full_time_budget(service, page_sandbox, answer_key):
    service.check(SOLVED_FILES, "ex01_loss")
    budget_seconds = time_budget.SUBMISSION_TOTAL * answer_key.limits.cpu_seconds
    page_sandbox._stopped_worker_seconds += 2 * budget_seconds
    assert service.check(SOLVED_FILES, "ex02_descent")["gradient_descent"]["status"] == "passed"


@pytest.mark.parametrize(
    ("statements", "expected_status"),
    [
        ([CURVE, HISTORY, "return ax"], "passed"),
        ([CURVE, f"return {HISTORY}"], "passed"),
        ([CURVE, HISTORY, "ax.bar([1], [2])"], "unjudged"),
        ([CURVE, HISTORY, "plt.cm.viridis(0.5)[0]"], "unjudged"),
        ([CURVE, "plt.plot(histroy)", "ax.bar([1], [2])"], "failed"),
        ([CURVE, "plt.plot(history, grid)"], "failed"),
        ([CURVE, HISTORY, "ax.xlabel('x')"], "failed"),
    ],
)
def test_plot_is_unjudged_only_if_it_needs_real_matplotlib(service, statements, expected_status):
    results = service.check(build_plot_files(*statements), "ex06_plots", should_search=True)
    assert results["plot_theta_history"]["status"] == expected_status


def test_star_import_of_matplotlib_is_unjudged(service):
    files = build_plot_files(CURVE, HISTORY.removeprefix("ax."))
    files[PLOTS_PATH] = f"from matplotlib.pyplot import *\n{files[PLOTS_PATH]}"
    assert service.check(files, "ex06_plots")["plot_theta_history"]["status"] == "unjudged"


@pytest.mark.parametrize("service_name", ["service", "handout_service"])
def test_caller_of_an_unjudged_function_is_unjudged(request, service_name):
    source = "import matplotlib.pyplot as plt\ndef dJ(t):\n    plt.bar(1, 1)\n    return 2 * t - 5"
    files = SOLVED_FILES | {LOSS_PATH: f"{SOLUTIONS['J']}\n{source}"}
    result = request.getfixturevalue(service_name).check(files, "ex02_descent")["gradient_descent"]
    assert (result["status"], result["score"]) == ("unjudged", 0)
    assert "Download my work" in result["sentences"][2]


def test_every_kind_of_question_passes_with_its_solution(examples_key, examples_sandbox):
    service = ServiceClient(examples_key, examples_sandbox)
    files = read_page_files(ROOT / "examples" / "solutions")
    for exercise in examples_key.graded_exercises:
        assert set(get_statuses(service.check(files, exercise.name)).values()) == {"passed"}
    source = service.call("solution", files=files, name="LinearRegression.fit")["source"]
    assert source.startswith("def fit(")


def test_hidden_answer_is_unjudged_unless_its_type_is_wrong(examples_key, examples_sandbox):
    service = ServiceClient(remove_solutions(examples_key), examples_sandbox)
    files = {"exercises/ex15_tuning.py": "best_eta = 0.1\nmax_eta = 'high'\nbehavior = ..."}
    results = service.check(files, "ex15_tuning", should_search=True)
    assert list(get_statuses(results).values()) == ["unjudged", "failed", "not_started"]
    assert get_underlined_texts(files, results["max_eta"]["underlines"]) == ["max_eta = 'high'"]
