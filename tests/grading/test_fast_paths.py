"""An optimization never changes a score."""

import ast
from typing import NamedTuple

import pytest
from msgspec.structs import replace

from grader.analysis.size_limits import NO_LIMIT
from grader.grading.pipeline import SubmissionGrader
from grader.models.answer_key import Limits
from tests.helpers import (
    CORE_FUNCTION_NAMES,
    SOLUTIONS,
    Answer,
    build_script,
    build_submission,
    get_failed_functions,
    read_answers,
    read_labelled_answers,
)

UNLABELLED_SETS = ["right", "right_varied", "wrong", "unseen", "subtle"]
UNLABELLED_SETS += ["right_configured", "right_common", "subtle_limits", "subtle_common"]
LABELLED_SETS = ["slips", "blind", "varied"]
PLOT_STRIDE = 5  # A plot on real matplotlib takes ten times as long as another answer.


class Variant(NamedTuple):
    use_fast_paths: bool
    is_annotated: bool


def read_answer_set(set_name):
    if set_name in UNLABELLED_SETS:
        return read_answers(set_name)
    return [
        Answer(answer.function, answer.label, answer.source)
        for answer in read_labelled_answers(set_name)
    ]


def set_annotations(source, is_annotated):
    """Return `source` with an annotation on every parameter and result, or with none."""
    try:
        tree = ast.parse(source)
    except SyntaxError:
        return source
    annotation = ast.Name("object") if is_annotated else None
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and not node.decorator_list:
            node.returns = annotation
            for parameter in node.args.args:
                parameter.annotation = annotation
    return ast.unparse(tree)


def compute_score(answer_key, sandbox, answer, variant, should_search):
    source = "import math\n" + set_annotations(answer.source, variant.is_annotated)
    submission = build_submission(hw=build_script(**{answer.function: source}))
    grader = SubmissionGrader(
        answer_key, submission, sandbox, use_fast_paths=variant.use_fast_paths
    )
    return grader.grade_function(answer_key.get_function(answer.function), should_search).score


@pytest.mark.parametrize("set_name", UNLABELLED_SETS + LABELLED_SETS)
def test_scores_are_equal_with_and_without_fast_paths(set_name, answer_key, sandbox):
    """benchmarks/fast_paths.py adds every plot, all four variants and the repair search."""
    short_timeout_key = replace(answer_key, limits=Limits(cpu_seconds=0.5))
    long_timeout_key = replace(answer_key, limits=Limits(cpu_seconds=5))
    differences = {}
    for index, answer in enumerate(read_answer_set(set_name)):
        if answer.function.startswith("plot_") and index % PLOT_STRIDE:
            continue
        is_annotated = index % 2 == 0
        variants = [Variant(True, is_annotated), Variant(False, not is_annotated)]
        scores = [
            compute_score(short_timeout_key, sandbox, answer, variant, should_search=False)
            for variant in variants
        ]
        if len(set(scores)) > 1:  # On a slow machine, one variant may exceed the short timeout.
            scores = [
                compute_score(long_timeout_key, sandbox, answer, variant, should_search=False)
                for variant in variants
            ]
        if len(set(scores)) > 1:
            differences[str(answer)] = scores
    assert differences == {}


# Top-level code, and an expression for dJ to read. The code changes the expression from OTHER to
# VALUE through a statement that binds none of dJ's names.
CONFIGURATIONS = {
    "method": ("C = {'c': OTHER}\nC.update(c=VALUE)", "C['c']"),
    "alias": ("C = [OTHER]\nD = C\nE = [D]\nE[0].insert(0, VALUE)", "C[0]"),
    "global": ("C = OTHER\ndef f():\n    global C\n    C = VALUE\ndef g():\n    f()\ng()", "C"),
    "class": ("class C:\n    c = OTHER\ndef f(k):\n    k.c = VALUE\nf(C)", "C.c"),
    "default": ("def f(x=None, c=[OTHER]):\n    c += x or []\n    return c[-1]\nf([VALUE])", "f()"),
    "attribute": ("def f(): pass\nf.c = OTHER\ndef g():\n    f.c = VALUE\ng()", "f.c"),
    "walrus": ("C = OTHER\nprint([(C := v) for v in [VALUE]])", "C"),
    "globals": ("C = OTHER\nglobals()['c'.upper()] = VALUE", "C"),
    "exec": ("C = [OTHER]\nexec('C.append(VALUE)')", "C[-1]"),
    "environment": ("import os\nos.environ.update(C='VALUE')", "float(os.getenv('C', OTHER))"),
    "match": ("C = OTHER\nmatch VALUE:\n    case C:\n        pass", "C"),
    "in place": ("C = np.array([OTHER])\nnp.copyto(C, VALUE)", "C.item()"),
    "iterator": ("I = iter([OTHER, VALUE])\nnext(I)\nC = next(I)", "C"),
    "random": (
        "import random\nrandom.seed(1)\nC = VALUE if random.random() < 0.2 else OTHER",
        "C",
    ),
    "rcParams": ("plt.rc('lines', linewidth=VALUE)", "plt.rcParams['lines.linewidth']"),
}


@pytest.mark.parametrize("name", CONFIGURATIONS)
@pytest.mark.parametrize(("value", "other", "status"), [(2.5, 3.0, "passed"), (3.0, 2.5, "failed")])
def test_top_level_code_counts_for_better_and_worse(
    name, value, other, status, answer_key, sandbox
):
    setup, expression = CONFIGURATIONS[name]
    code = f"{setup}\ndef dJ(theta):\n    return 2 * (theta - {expression})"
    code = code.replace("VALUE", str(value)).replace("OTHER", str(other))
    grader = SubmissionGrader(
        answer_key, build_submission(hw=build_script(["dJ"], dJ=code)), sandbox
    )
    assert grader.grade_without_search(answer_key.get_function("dJ")).status == status


def test_unrelated_experiments_are_not_run(core_key, sandbox):
    experiments = "".join(f"t{n} = [dJ(0) for _ in range(10**9)]\n" for n in range(9))
    grader = SubmissionGrader(
        core_key, build_submission(hw=build_script(CORE_FUNCTION_NAMES) + experiments), sandbox
    )
    assert grader.grade_submission().notes == []


def test_configuration_counts_beside_slow_experiments(core_key, sandbox):
    derivative = "C = {'c': 2.5}\nC.update(c=3)\ndef dJ(theta):\n    return 2 * (theta - C['c'])"
    slow_predict = "LOG = []\ndef predict(X, t):\n    LOG.append(1)\n    return X @ t\n"
    slow_predict += "LOG.append(sum(range(10**11)))\n" * 6
    result = SubmissionGrader(
        core_key,
        build_submission(hw=build_script(CORE_FUNCTION_NAMES, dJ=derivative, predict=slow_predict)),
        sandbox,
    ).grade_submission()
    assert get_failed_functions(result) == ["dJ"]
    assert len(result.notes) == 1


def test_no_solution_needs_the_large_cases(answer_key, sandbox):
    runner = SubmissionGrader(answer_key, build_submission(hw=build_script()), sandbox).runner
    with_large_cases = [function for function in answer_key.functions if function.max_exceeded_size]
    assert {runner.find_size_limit(function) for function in with_large_cases} == {NO_LIMIT}


@pytest.mark.parametrize(("suspected_limit", "flag_count"), [(400, 0), (2000, 1)])
def test_timeout_on_a_large_case_costs_nothing(suspected_limit, flag_count, grade_submission):
    source = (
        f"def mse(X, y, theta):\n    unused = {suspected_limit}\n"
        "    sum(range(2 ** (len(y) // 9 // 6)))\n    return np.mean((X @ theta - y) ** 2)"
    )
    result = grade_submission(build_script(CORE_FUNCTION_NAMES, mse=source))
    assert get_failed_functions(result) == []
    assert len(result.review_flags) == flag_count


@pytest.mark.parametrize("call", ["ax.set_xlabel('x')", "ax.set(xlabel='x')", "ax.minorticks_on()"])
def test_near_credit_does_not_depend_on_the_fake_matplotlib(call, answer_key, sandbox):
    source = SOLUTIONS["plot_theta_history"].replace("in grid", "in gird") + f"\n    {call}"
    answer = Answer("plot_theta_history", "", source)
    assert compute_score(answer_key, sandbox, answer, Variant(True, False), should_search=True) == 2


@pytest.mark.parametrize(
    ("setup", "drawing"),
    [
        ("plt.rcParams['lines.marker'] = 'o'", "for t in h: ax.plot(t, J(t))"),
        ("plt.rc('lines', marker='o')", "for t in h: ax.plot(t, J(t))"),
        ("", "for t in h: ax.plot(t, J(t), 'o'); plt.pause(0.01)"),
        ("", "ax.scatter(h, [J(t) for t in h]); plt.savefig('a.png'); plt.clf()"),
    ],
)
def test_right_plot_passes_on_real_matplotlib(setup, drawing, answer_key, sandbox):
    source = (
        f"{setup}\ndef plot_theta_history(h, ax):\n    grid = np.linspace(-1, 6, 400)\n"
        f"    ax.plot(grid, [J(t) for t in grid])\n    {drawing}"
    )
    answer = Answer("plot_theta_history", "", source)
    short_timeout_key = replace(answer_key, limits=Limits(cpu_seconds=0.6))
    assert (
        compute_score(short_timeout_key, sandbox, answer, Variant(True, False), should_search=False)
        == 4
    )


@pytest.mark.parametrize("use_fast_paths", [True, False])
def test_an_edit_that_sets_axis_units_does_not_affect_later_edits(
    use_fast_paths, answer_key, sandbox
):
    (answer,) = [answer for answer in read_answer_set("varied") if answer.label == "public-20"]
    assert (
        compute_score(
            answer_key, sandbox, answer, Variant(use_fast_paths, False), should_search=True
        )
        == 3
    )


def test_replaced_dependency_adds_no_size_limit(core_key, sandbox):
    script = build_script(dJ="def dJ(theta):\n    return 500")
    runner = SubmissionGrader(core_key, build_submission(hw=script), sandbox).runner
    function = core_key.get_function("gradient_descent")
    assert runner.find_size_limit(function) == 500
    assert runner.find_size_limit(function, replaced_names=["dJ"]) == NO_LIMIT
