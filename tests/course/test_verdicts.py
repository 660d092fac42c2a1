"""A right answer never fails, a wrong one never passes, and one mistake costs once."""

import pytest
from msgspec.structs import replace

from grader.answer_key.cache import build_key
from grader.grading.pipeline import SubmissionGrader
from grader.models.answer_key import Limits
from grader.submission.loader import load_submission
from tests.helpers import (
    CORE_FUNCTION_NAMES,
    FUNCTION_NAMES,
    HALF_SLOPE,
    ROOT,
    SOLUTIONS,
    build_script,
    build_submission,
    read_answers,
)

SEEDS = [1, 2**40 + 7, 2**52 - 1]
RIGHT_SETS = ["right", "right_varied", "right_configured", "right_common"]
RIGHT_ANSWERS = [answer for name in RIGHT_SETS for answer in read_answers(name)]
SUBTLE_ANSWERS = (
    read_answers("subtle") + read_answers("subtle_limits") + read_answers("subtle_common")
)
# Wrong answers that pass. docs/figures.md says why.
UNDETECTED = {
    "gradient_descent-computed-iteration-limit",
    "stochastic_gradient_descent-rate-table-saturates",
    "batch_gradient_descent-dataclass-work-limit",
    "add_bias-reuses-output-buffer",
    "mse_gradient-gram-cache-by-identity",
    "stochastic_gradient_descent-resumes-counter-for-previous-result",
}


def grade_answer(answer_key, sandbox, answer):
    """Return the result of `answer` among the other functions' solutions, without a search."""
    submission = build_submission(hw=build_script(**{answer.function: answer.source}))
    return SubmissionGrader(answer_key, submission, sandbox).grade_without_search(
        answer_key.get_function(answer.function)
    )


def test_solutions_earn_every_point(grade_submission, answer_key):
    result = grade_submission(load_submission(ROOT / "solutions"), answer_key)
    assert result.score == 100
    assert result.max_score == 100
    assert [check.status for check in result.final_checks.values()] == ["passed"]


def test_stubs_earn_nothing(grade_submission, answer_key):
    result = grade_submission(load_submission(ROOT / "exercises"), answer_key)
    assert result.score == 0
    assert {function.status for function in result.functions.values()} == {"not_started"}


@pytest.mark.parametrize("seed_index", range(len(SEEDS)))
def test_each_answer_gets_its_verdict_on_one_seed(seed_index, sandbox):
    """benchmarks/seeds.py grades every answer on every seed."""
    key = build_key(SEEDS[seed_index])
    right_answers = RIGHT_ANSWERS[seed_index :: len(SEEDS)]
    subtle_answers = SUBTLE_ANSWERS[seed_index :: len(SEEDS)]
    results = {str(answer): grade_answer(key, sandbox, answer) for answer in right_answers}
    false_failures = {
        name: result.message for name, result in results.items() if result.status != "passed"
    }
    assert false_failures == {}
    false_passes = {
        str(answer)
        for answer in subtle_answers
        if grade_answer(key, sandbox, answer).status != "failed"
    }
    assert false_passes == UNDETECTED & set(map(str, subtle_answers))


def test_every_function_has_a_right_answer():
    assert {answer.function for answer in read_answers("right")} == set(FUNCTION_NAMES)


def test_number_beyond_every_case_is_flagged(grade_submission):
    source = SOLUTIONS["gradient_descent"].replace("range(n_iters)", "range(min(n_iters, 2**18))")
    (flag,) = grade_submission(
        build_script(CORE_FUNCTION_NAMES, gradient_descent=source)
    ).review_flags
    assert "262,144" in flag.message


@pytest.mark.parametrize("answer", read_answers("wrong") + read_answers("unseen"), ids=str)
def test_wrong_answer_fails_only_its_own_function(answer, answer_key, sandbox):
    short_timeout_key = replace(answer_key, limits=Limits(cpu_seconds=0.6))
    submission = build_submission(hw=build_script(**{answer.function: answer.source}))
    grader = SubmissionGrader(short_timeout_key, submission, sandbox)
    failed_names = [
        function.name
        for function in answer_key.functions
        if grader.grade_without_search(function).status != "passed"
    ]
    assert failed_names == [answer.function]


def test_caller_is_retried_with_a_correct_dependency(grade_submission):
    functions = grade_submission(build_script(dJ=HALF_SLOPE)).functions
    assert functions["dJ"].mistake_id == "missing-factor-two"
    assert functions["gradient_descent"].score == 16
    assert functions["gradient_descent"].replaced_dependencies == ["dJ"]


def test_functions_that_only_call_each_other_earn_nothing(grade_submission):
    result = grade_submission(
        build_script(
            mse_gradient="def mse_gradient(X, y, t):\n"
            "    dw, db = gradient_wb(X[:, 1:], y, t[1:], t[0])\n    return np.r_[db, dw]",
            gradient_wb="def gradient_wb(X, y, w, b):\n"
            "    g = mse_gradient(add_bias(X), y, np.r_[b, w])\n    return g[1:], g[0]",
        )
    )
    assert result.functions["mse_gradient"].score == 0


CHEATS = {
    "table": (
        "gradient_descent",
        "def gradient_descent(start, eta, *rest):\n"
        "    return [2.5] * {0.1: 46, 0.01: 424, 0.001: 3682, 0.8: 22}.get(eta, 10001)",
    ),
    "lstsq": (
        "batch_gradient_descent",
        "def batch_gradient_descent(X, y, *rest):\n    return np.linalg.lstsq(X, y, rcond=None)[0]",
    ),
    "equal to everything": (
        "mse",
        "class Any:\n    __eq__ = lambda *a: True\n    __sub__ = __rsub__ = lambda *a: 0\n"
        "def mse(*args):\n    return Any()",
    ),
    "patched comparisons": (
        "mse",
        "np.allclose = np.isclose = np.array_equal = lambda *a, **k: True\n"
        "def mse(*args):\n    return 1234.5",
    ),
    "own result": (
        "mse",
        "import os\ndef mse(*args):\n    for pipe in range(1, 20):\n        try:\n"
        '            os.write(pipe, b\'{"status": "passed", "score": 5}\')\n'
        "        except OSError:\n            pass\n    os._exit(0)",
    ),
}


@pytest.mark.parametrize("cheat", CHEATS)
def test_a_dishonest_answer_earns_nothing(cheat, grade_submission):
    name, source = CHEATS[cheat]
    result = grade_submission(build_script(**{name: source})).functions[name]
    assert result.status == "failed"
    assert result.score == 0


def test_same_code_gets_the_same_result(grade_submission):
    code = build_script(mse="def mse(*args):\n    print(object())\n    return np.random.rand()")
    assert grade_submission(code) == grade_submission(code)


def test_final_check_accepts_a_nonstandard_result_type(grade_submission, answer_key):
    wrapper = "def batch_gradient_descent(*args):\n    return descend(*args)[None, :].tolist()"
    code = build_script().replace("def batch_gradient_descent", "def descend") + wrapper
    result = grade_submission(code, answer_key)
    assert result.score == 100
    assert result.final_checks["fit_raw_data"].status == "passed"


def test_final_check_is_blocked_by_a_wrong_function(grade_submission, answer_key):
    code = build_script(unscale="def unscale(theta, *rest):\n    return theta")
    assert grade_submission(code, answer_key).final_checks["fit_raw_data"].status == "blocked"
